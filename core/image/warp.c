#include "image/warp.h"

#include "image/image_kernels.h"

void mx_warp(mx_plane from, mx_affine out_to_from, mx_simd simd, mx_plane out) {
    MX_PICK_KERNELS(mx_image_kernels, simd)->warp(&from, out_to_from, &out);
}
