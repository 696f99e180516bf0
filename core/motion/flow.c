#include "motion/flow.h"

#include "base/memory.h"
#include "base/scalar.h"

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

/* Baker et al. (2011) space the hues by how many shades the eye tells apart between them. */
static const struct {
    float place;
    float rgb[3];
} WHEEL[] = {{0, {1, 0, 0}},  {15, {1, 1, 0}}, {21, {0, 1, 0}}, {25, {0, 1, 1}},
             {36, {0, 0, 1}}, {49, {1, 0, 1}}, {55, {1, 0, 0}}};

static void paint_pixel(float u, float v, float full_px, uint8_t *rgba) {
    float turns = atan2f(v, u) / (float)(2 * MX_PI);
    float place = mx_clamp(turns - floorf(turns), 0, 1) * WHEEL[MX_COUNT(WHEEL) - 1].place;
    int next = 1;
    while (next < MX_COUNT(WHEEL) - 1 && WHEEL[next].place < place) next++;
    float share = (place - WHEEL[next - 1].place) / (WHEEL[next].place - WHEEL[next - 1].place);
    float saturation = mx_clamp(sqrtf(u * u + v * v) / full_px, 0, 1);
    for (int c = 0; c < 3; c++) {
        float hue = WHEEL[next - 1].rgb[c] * (1 - share) + WHEEL[next].rgb[c] * share;
        rgba[c] = (uint8_t)lrintf(255 * (1 - saturation * (1 - hue)));
    }
    rgba[3] = 255;
}

void mx_flow_paint(const mx_flow *flow, float full_px, uint8_t *rgba) {
    for (int y = 0; y < flow->u.height; y++) {
        const float *u = mx_plane_row(&flow->u, y), *v = mx_plane_row(&flow->v, y);
        for (int x = 0; x < flow->u.width; x++, rgba += 4) paint_pixel(u[x], v[x], full_px, rgba);
    }
}
