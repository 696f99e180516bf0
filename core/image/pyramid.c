#include "image/pyramid.h"

#include "base/memory.h"
#include "base/scalar.h"

int mx_pyramid_levels(int width, int height, int min_side) {
    int side = mx_min_int(width, height), levels = 1;
    while (levels < MX_MAX_PYRAMID_LEVELS && mx_pyramid_side(side, levels) >= min_side) levels++;
    return levels;
}

bool mx_pyramid_allocate(mx_pyramid *pyramid, int width, mx_simd simd, mx_error *error) {
    pyramid->kernels = MX_PICK_KERNELS(mx_pyramid_kernels, simd);
    pyramid->scratch = mx_allocate(mx_pyramid_scratch_floats(width), sizeof(float), error);
    return pyramid->scratch != NULL;
}

void mx_pyramid_free(mx_pyramid *pyramid) {
    mx_free(pyramid->scratch);
    *pyramid = (mx_pyramid){0};
}

void mx_pyramid_reduce(const mx_pyramid *pyramid, const mx_plane *fine, float gain,
                       const mx_plane *coarse) {
    pyramid->kernels->reduce(fine, gain, coarse, pyramid->scratch);
}

void mx_pyramid_expand(const mx_pyramid *pyramid, const mx_plane *coarse, float gain,
                       const mx_plane *fine) {
    pyramid->kernels->expand(coarse, gain, NULL, fine, pyramid->scratch);
}

void mx_pyramid_expand_onto(const mx_pyramid *pyramid, const mx_plane *coarse, float gain,
                            mx_pyramid_base base, const mx_plane *fine) {
    pyramid->kernels->expand(coarse, gain, &base, fine, pyramid->scratch);
}
