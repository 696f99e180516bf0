/* The command line's reader for Node (src/node/folder.ts). Each instance of the module reads one
 * input, and is then dropped. */
#include "io/reader.h"

#include "export.h"

static mx_error error;
static mx_reader *reader;
static const mx_frame *frame;

MX_EXPORT(int, error_status, void) { return (int)error.status; }
MX_EXPORT(const char *, error_message, void) { return error.message; }

MX_EXPORT(bool, open_reader, const char *path, double fps) {
    return mx_reader_open(path, &(mx_reader_settings){.fps = fps, .how_to_give_fps = "as fps"},
                          &reader, &error);
}

MX_EXPORT(void, close_reader, void) { mx_reader_close(reader); }
MX_EXPORT(double, estimate_count, void) { return (double)mx_reader_estimate_count(reader); }
MX_EXPORT(bool, advance, void) { return mx_reader_advance(reader, &frame, &error); }
MX_EXPORT(bool, load, void) { return mx_reader_load(reader, &error); }

/* The frame as a record of doubles, or NULL after the last. */
MX_EXPORT(const double *, frame_record, void) {
    static double record[15];
    if (!frame) return NULL;
    double *at = record;
    *at++ = frame->format;
    *at++ = frame->width;
    *at++ = frame->height;
    *at++ = frame->limited_range;
    *at++ = frame->matrix;
    *at++ = frame->rotation;
    *at++ = frame->mirrored;
    *at++ = frame->pixel_aspect;
    *at++ = frame->ms;
    for (int plane = 0; plane < 3; plane++) {
        *at++ = (double)(uintptr_t)frame->planes[plane];
        *at++ = frame->strides[plane];
    }
    return record;
}
