/* Whole frames of one size as upright planes, for commands that work on every pixel. */
#ifndef MX_IO_UPRIGHT_H
#define MX_IO_UPRIGHT_H

#include "image/sampler.h"

/* Refuses a frame whose upright size is not that of the planes, which the first frame set. */
bool mx_upright_planes(mx_sampler *sampler, const mx_frame *frame, mx_channels channels,
                       const mx_plane *planes, mx_error *error);

/* Interleaves red, green and blue planes, whose values are from 0 to 255, as opaque RGBA. */
void mx_pack_rgba(const mx_plane *planes, uint8_t *restrict rgba);

static inline mx_frame mx_rgba_frame(const uint8_t *rgba, int width, int height) {
    return (mx_frame){.format = MX_PIXELS_RGBA,
                      .width = width,
                      .height = height,
                      .planes = {rgba},
                      .strides = {4 * width}};
}

#endif
