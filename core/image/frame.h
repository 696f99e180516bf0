/* The geometry of a frame as it was decoded. */
#ifndef MX_IMAGE_FRAME_H
#define MX_IMAGE_FRAME_H

#include "base/error.h"
#include "image/affine.h"

typedef struct {
    int width, height;
} mx_size;

/* Refuses a size past the limit. Call it before allocating for a size that a file claims. */
bool mx_frame_check_size(int64_t width, int64_t height, mx_error *error);
/* Refuses a frame whose size, planes, strides or geometry are impossible. */
bool mx_frame_check(const mx_frame *frame, mx_error *error);
mx_size mx_frame_upright_size(const mx_frame *frame);
/* From the upright picture to the stored one. */
mx_affine mx_frame_upright_to_stored(const mx_frame *frame);

#endif
