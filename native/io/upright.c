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
