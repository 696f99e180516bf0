#include "motion/flow.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "motion/flow_image_kernels.h"

#include <math.h>

bool mx_flow_check_size(mx_size size, mx_error *error) {
    if (!mx_frame_check_size(size.width, size.height, error)) return false;
    return mx_min_int(size.width, size.height) >= MX_FLOW_MIN_SIDE ||
           mx_fail(error, MX_ERROR_LIMIT,
                   "flow needs pictures of at least %d x %d pixels, but these are %d x %d",
                   MX_FLOW_MIN_SIDE, MX_FLOW_MIN_SIDE, size.width, size.height);
}

bool mx_flow_allocate(mx_flow *flow, int width, int height, mx_error *error) {
    *flow = (mx_flow){0};
    if (mx_plane_allocate(&flow->u, width, height, error) &&
        mx_plane_allocate(&flow->v, width, height, error))
        return true;
    mx_flow_free(flow);
    return false;
}

void mx_flow_free(mx_flow *flow) {
    mx_plane_free(&flow->u);
    mx_plane_free(&flow->v);
}

float mx_flow_longest(const mx_flow *flow) {
    float longest_square = 0;
    for (int y = 0; y < flow->u.height; y++) {
        const float *u = mx_plane_row(&flow->u, y), *v = mx_plane_row(&flow->v, y);
        for (int x = 0; x < flow->u.width; x++) {
            float square = u[x] * u[x] + v[x] * v[x];
            if (square > longest_square) longest_square = square;
        }
    }
    return sqrtf(longest_square);
}

void mx_flow_paint(const mx_flow *flow, float full_px, uint8_t *rgba) {
    MX_PICK_KERNELS(mx_flow_image_kernels, mx_best_simd())->paint(flow, full_px, rgba);
}
