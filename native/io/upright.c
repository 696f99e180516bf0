#include "io/upright.h"

bool mx_upright_planes(mx_sampler *sampler, const mx_frame *frame, mx_channels channels,
                       const mx_plane *planes, mx_error *error) {
    mx_size size = mx_frame_upright_size(frame);
    if (size.width != planes->width || size.height != planes->height)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected %d x %d pixels, as the first picture has, but got %d x %d; bring "
                       "them to one size",
                       planes->width, planes->height, size.width, size.height);
    return mx_sampler_crop(sampler, frame, mx_affine_scaling(1, 1), channels, planes, error);
}

static uint8_t to_byte(float value) { return (uint8_t)((int)(2 * value + 1) >> 1); }

void mx_pack_rgba(const mx_plane *planes, uint8_t *restrict rgba) {
    const int width = planes->width;
    for (int y = 0; y < planes->height; y++) {
        const float *red = mx_plane_row(&planes[0], y), *green = mx_plane_row(&planes[1], y);
        const float *blue = mx_plane_row(&planes[2], y);
        for (int x = 0; x < width; x++, rgba += 4) {
            rgba[0] = to_byte(red[x]);
            rgba[1] = to_byte(green[x]);
            rgba[2] = to_byte(blue[x]);
            rgba[3] = 255;
        }
    }
}
