#include "motion/flow.h"

#include <math.h>

/* Along a line of `count` values that lie `step` apart, of which `at` is number `index`. */
MX_PORTABLE float slope(const float *at, int index, int count, ptrdiff_t step) {
    bool before = index > 0, after = index < count - 1;
    return (at[after ? step : 0] - at[before ? -step : 0]) * (before && after ? 0.5F : 1);
}

MX_PORTABLE_API void mx_flow_strain(const mx_flow *flow, const mx_plane *strain) {
    int width = strain->width, height = strain->height;
    MX_TOGETHER_2D(y, x, height, width) {
        const float *u = mx_plane_row(&flow->u, y), *v = mx_plane_row(&flow->v, y);
        float ux = slope(u + x, x, width, 1), uy = slope(u + x, y, height, flow->u.stride);
        float vx = slope(v + x, x, width, 1), vy = slope(v + x, y, height, flow->v.stride);
        mx_plane_row(strain, y)[x] = sqrtf(ux * ux + vy * vy + (uy + vx) * (uy + vx) / 2);
    }
}
