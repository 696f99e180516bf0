/* One kind of input, behind the reader. The reader adds the input's name to errors. */
#ifndef MX_IO_SOURCE_H
#define MX_IO_SOURCE_H

#include "io/reader.h"

#include <stdio.h>

typedef struct {
    bool ended;
    int64_t number; /* rises */
    double ms;      /* rises, from any start */
    double tick;    /* frame intervals from any start, for timing at a rate that the user gives */
} mx_position;

typedef struct {
    void *state;
    /* Moves to the next frame, doing no more than a frame that is skipped needs. It finds
     * `number` and `tick` already counted on by one. */
    bool (*advance)(void *state, mx_position *position, mx_error *error);
    /* Gives that frame's pixels and geometry. */
    bool (*load)(void *state, mx_frame *frame, mx_error *error);
    void (*close)(void *state);

    bool needs_fps;                    /* it has no timing of its own */
    double fps;                        /* 0 if unknown */
    int64_t count;                     /* an estimate, or 0 */
    int64_t first_number, last_number; /* of a folder */
} mx_source;

/* Close the source even if it fails to open. A stream stays its caller's. */
bool mx_folder_source_open(const char *path, mx_source *source, mx_error *error);
bool mx_image_source_open(const char *path, mx_source *source, mx_error *error);
bool mx_y4m_source_open(FILE *stream, mx_source *source, mx_error *error);
bool mx_video_source_open(FILE *stream, int threads, mx_source *source, mx_error *error);
/* Under WASI: a video that the host decodes (wasm/command/hosted_source.c). */
bool mx_hosted_source_open(const char *path, mx_source *source, mx_error *error);

#define MX_ONE_PICTURE                                                                             \
    "this is a single picture, and a movement needs at least two: give a video, or a folder with " \
    "a neutral face and then the expression"

#endif
