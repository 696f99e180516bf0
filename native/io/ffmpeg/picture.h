/* A decoded picture as an mx_frame: in place where the core takes its format, or else converted. */
#ifndef MX_IO_FFMPEG_PICTURE_H
#define MX_IO_FFMPEG_PICTURE_H

#include "base/error.h"

#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

/* Starts as all zeros. */
typedef struct {
    struct SwsContext *scaler;
    AVFrame *converted;
    int width, height; /* of the first picture, which later ones of its shape are scaled to */
    float pixel_aspect;
} mx_picture_converter;

/* For every picture, so that a frame's size does not depend on which others are converted. */
void mx_picture_note_size(mx_picture_converter *converter, AVStream *stream, AVFrame *picture);
/* The frame lasts until `picture` or the converter changes. */
bool mx_picture_to_frame(mx_picture_converter *converter, AVStream *stream, AVFrame *picture,
                         mx_frame *frame, mx_error *error);
void mx_picture_converter_free(mx_picture_converter *converter);

#endif
