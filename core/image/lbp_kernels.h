/* Local binary patterns (Ojala et al. 2002) of eight neighbours on a circle, with the codes of
 * scikit-image's local_binary_pattern(picture, 8, radius). */
#ifndef MX_IMAGE_LBP_KERNELS_H
#define MX_IMAGE_LBP_KERNELS_H

#include "base/dispatch.h"
#include "image/plane.h"

enum { MX_LBP_CODES = 256 };

typedef struct {
    /* Bit i of a code is set if the neighbour i eighths of a turn from the right, anticlockwise, is
     * at least as bright as the centre. Pixels within `radius` of an edge have no code, so `codes`
     * is that much smaller than `picture` on each side. */
    void (*codes)(const mx_plane *picture, int radius, const mx_plane *codes);
} mx_lbp_kernels;

MX_DECLARE_KERNELS(mx_lbp_kernels);

#endif
