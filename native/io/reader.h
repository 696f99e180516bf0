/* Frames from a video, a folder of images, or Y4M (a file, or "-" for standard input). Errors name
 * the input. Readers share nothing, so each thread may have its own. */
#ifndef MX_IO_READER_H
#define MX_IO_READER_H

#include "base/error.h"

/* All zeros reads every frame, on one thread. */
typedef struct {
    double fps;   /* replaces the input's own timing; a folder of over two frames needs it */
    bool untimed; /* the caller ignores timestamps, so a folder needs no `fps` */
    const char *how_to_give_fps; /* for messages; NULL for the command line's way */
    const char *landmarks;       /* a CSV file whose rows are attached to the frames, or NULL */
    bool allow_one_picture;      /* a photograph is a clip of one frame, not an error */
    int threads;                 /* for the video decoder */

    /* Only the frames numbered from `first` to `last`, both of which must exist. A folder's
     * numbers are those in its file names; other inputs count from 0. */
    bool has_first, has_last;
    int64_t first, last;
    bool ends_only; /* of those frames, only the first and the last; needs `has_last` */
} mx_reader_settings;

typedef struct mx_reader mx_reader;

bool mx_reader_open(const char *path, const mx_reader_settings *settings, mx_reader **reader,
                    mx_error *error);
void mx_reader_close(mx_reader *reader);
/* Goes on to another stretch of its input, with the rate and the landmarks that it was opened with.
 * The stretch must start past mx_reader_frame_number, and no call before may have failed. */
void mx_reader_skip_to(mx_reader *reader, const mx_reader_settings *stretch);

/* Gives the next frame, which has passed mx_frame_check and lasts until the next call, or NULL at
 * the end. The first is at 0 ms. Input that is cut off or damaged is an error, not an end:
 *
 *     const mx_frame *frame;
 *     while ((ok = mx_reader_next(reader, &frame, error)) && frame) .. */
bool mx_reader_next(mx_reader *reader, const mx_frame **frame, mx_error *error);
/* The same in two steps, for a caller that may not need the pixels: the frame first has only its
 * time and its landmarks. */
bool mx_reader_advance(mx_reader *reader, const mx_frame **frame, mx_error *error);
bool mx_reader_load(mx_reader *reader, mx_error *error);
/* The number of the frame last given, as `first` and `last` count; -1 before any. */
int64_t mx_reader_frame_number(const mx_reader *reader);
/* About how many frames it will give, for a progress bar; 0 if unknown. */
int64_t mx_reader_estimate_count(const mx_reader *reader);
/* The usual frames a second, or 0 if unknown. Timestamps are the truth. */
double mx_reader_fps(const mx_reader *reader);

#endif
