#define MX_UNFUSED
#include "motion/flow_image_kernels.h"

#include "base/scalar.h"
#include "base/simd.h"

#include <float.h>

static inline mx_vec load_rescaled(const float *from, int count, mx_rescaling by) {
    return vec_mul(vec_sub(vec_load_some(from, count), vec_splat(by.origin)), vec_splat(by.gain));
}

/* `whole - turns` where `beyond`, else `turns`. */
static inline mx_vec reflect(mx_mask beyond, float whole, mx_vec turns) {
    return vec_select(beyond, vec_sub(vec_splat(whole), turns), turns);
}

/* atan2 by Abramowitz and Stegun's 4.4.47, good to 1e-5 radians. Unlike libm's, it gives the same
 * bits on every target. */
static inline mx_vec direction_turns(mx_vec u, mx_vec v) {
    mx_vec across = vec_abs(u), down = vec_abs(v);
    mx_vec ratio =
        vec_div(vec_min(across, down), vec_max(vec_max(across, down), vec_splat(FLT_MIN)));
    mx_vec square = vec_mul(ratio, ratio);
    mx_vec series = vec_fma(square, vec_splat(0.0208351F), vec_splat(-0.0851330F));
    series = vec_fma(square, series, vec_splat(0.1801410F));
    series = vec_fma(square, series, vec_splat(-0.3302995F));
    series = vec_fma(square, series, vec_splat(0.9998660F));
    mx_vec turns = vec_mul(vec_mul(series, ratio), vec_splat((float)(0.5 / MX_PI)));
    turns = reflect(vec_less(across, down), 0.25F, turns);
    turns = reflect(vec_less(u, vec_zero()), 0.5F, turns);
    return reflect(vec_less(v, vec_zero()), 1, turns);
}

static void to_polar(const mx_flow *flow, const mx_rescaling channels[2], const mx_plane *turns,
                     const mx_plane *lengths) {
    for (int y = 0; y < turns->height; y++) {
        for (int x = 0; x < turns->width; x += MX_LANES) {
            int count = turns->width - x;
            mx_vec u = load_rescaled(mx_plane_row(&flow->u, y) + x, count, channels[0]);
            mx_vec v = load_rescaled(mx_plane_row(&flow->v, y) + x, count, channels[1]);
            vec_store_some(mx_plane_row(turns, y) + x, direction_turns(u, v), count);
            vec_store_some(mx_plane_row(lengths, y) + x, vec_sqrt(vec_fma(u, u, vec_mul(v, v))),
                           count);
        }
    }
}

/* A primary is full within a sixth of a turn of its own hue, and gone at a third. */
static inline mx_vec primary_share(mx_vec turns, int primary) {
    mx_vec away = vec_abs(vec_sub(turns, vec_splat((float)primary / 3)));
    away = vec_min(away, vec_sub(vec_splat(1), away));
    return vec_clamp(vec_fms(away, vec_splat(6), vec_splat(2)), vec_zero(), vec_splat(1));
}

static void to_colours(const mx_plane rgb[3], mx_rescaling length_to_value) {
    for (int y = 0; y < rgb->height; y++) {
        for (int x = 0; x < rgb->width; x += MX_LANES) {
            int count = rgb->width - x;
            mx_vec turns = vec_load_some(mx_plane_row(&rgb[0], y) + x, count);
            mx_vec value = load_rescaled(mx_plane_row(&rgb[1], y) + x, count, length_to_value);
            value = vec_min(value, vec_splat(255));
            for (int c = 0; c < 3; c++)
                vec_store_some(mx_plane_row(&rgb[c], y) + x,
                               vec_mul(value, primary_share(turns, c)), count);
        }
    }
}

/* Baker et al. (2011) space the hues by how many shades the eye tells apart between them. */
enum { RED = 0, YELLOW = 15, GREEN = 21, CYAN = 25, BLUE = 36, MAGENTA = 49, WHEEL_SHADES = 55 };

/* From 0 at the shade `none` to 1 at the shade `full`, and level beyond. */
static inline mx_vec ramp(mx_vec shade, int none, int full) {
    mx_vec share =
        vec_mul(vec_sub(shade, vec_splat((float)none)), vec_splat(1 / (float)(full - none)));
    return vec_clamp(share, vec_zero(), vec_splat(1));
}

static inline void paint_vector(mx_vec u, mx_vec v, float full_px, float levels[3][MX_LANES]) {
    mx_vec shade = vec_mul(direction_turns(u, v), vec_splat(WHEEL_SHADES));
    const mx_vec hue[3] = {vec_max(ramp(shade, GREEN, YELLOW), ramp(shade, BLUE, MAGENTA)),
                           vec_min(ramp(shade, RED, YELLOW), ramp(shade, BLUE, CYAN)),
                           vec_min(ramp(shade, GREEN, CYAN), ramp(shade, WHEEL_SHADES, MAGENTA))};
    mx_vec length = vec_sqrt(vec_fma(u, u, vec_mul(v, v)));
    mx_vec saturation = vec_clamp(vec_div(length, vec_splat(full_px)), vec_zero(), vec_splat(1));
    for (int c = 0; c < 3; c++)
        vec_store(levels[c], vec_fma(vec_mix(vec_splat(1), hue[c], saturation), vec_splat(255),
                                     vec_splat(0.5F)));
}

static void paint(const mx_flow *flow, float full_px, uint8_t *rgba) {
    for (int y = 0; y < flow->u.height; y++) {
        const float *u = mx_plane_row(&flow->u, y), *v = mx_plane_row(&flow->v, y);
        for (int x = 0; x < flow->u.width; x += MX_LANES) {
            int count = mx_min_int(flow->u.width - x, MX_LANES);
            float levels[3][MX_LANES];
            paint_vector(vec_load_some(u + x, count), vec_load_some(v + x, count), full_px, levels);
            for (int i = 0; i < count; i++, rgba += 4) {
                for (int c = 0; c < 3; c++) rgba[c] = (uint8_t)levels[c][i];
                rgba[3] = 255;
            }
        }
    }
}

const mx_flow_image_kernels MX_KERNELS(mx_flow_image_kernels) = {
    .to_polar = to_polar, .to_colours = to_colours, .paint = paint};
