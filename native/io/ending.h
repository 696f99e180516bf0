/* Demuxers read some containers up to a cut without complaint, so every target asks here first. */
#ifndef MX_IO_ENDING_H
#define MX_IO_ENDING_H

#include "base/error.h"

typedef struct {
    int64_t size;
    /* Asked only for a few bytes at a time, that lie within `size`. */
    bool (*read)(void *context, int64_t at, uint8_t *bytes, int count);
    void *context;
    bool stops_at_segment_end; /* its demuxer would read only the first of two Matroska files */
} mx_video_bytes;

/* Refuses an MP4, MOV, Matroska, WebM, AVI, GIF, FLV, Ogg or MPEG-TS file that lacks the end that
 * its format has. Also refuses Matroska files that were joined, unless the demuxer can read them
 * all. Anything else passes. */
bool mx_check_ending(const mx_video_bytes *file, mx_error *error);

#endif
