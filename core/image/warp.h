#ifndef MX_IMAGE_WARP_H
#define MX_IMAGE_WARP_H

#include "image/affine.h"
#include "image/plane.h"

/* The warp of image_kernels.h, for a team (base/team.h). */
MX_PORTABLE_API void mx_warp(mx_plane from, mx_affine out_to_from, mx_simd simd, mx_plane out);

#endif
