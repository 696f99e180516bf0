#include "image/pyramid_kernels.h"

#include "base/scalar.h"
#include "base/simd.h"

static const float *clamped_row(const mx_plane *plane, int y) {
    return mx_plane_row(plane, mx_clamp_int(y, 0, plane->height - 1));
}

static void repeat_ends(float *line, int count) {
    line[-2] = line[-1] = line[0];
    line[count + 1] = line[count] = line[count - 1];
}

static inline mx_vec taps_14641(mx_vec a, mx_vec b, mx_vec c, mx_vec d, mx_vec e) {
    return vec_fma(c, vec_splat(6), vec_fma(vec_add(b, d), vec_splat(4), vec_add(a, e)));
}

/* What the same filter makes of a signal with zeros between its samples: on one, and between. */
static inline mx_vec taps_161(mx_vec a, mx_vec b, mx_vec c) {
    return vec_fma(b, vec_splat(6), vec_add(a, c));
}
static inline mx_vec taps_44(mx_vec a, mx_vec b) { return vec_mul(vec_add(a, b), vec_splat(4)); }

static inline mx_vec reduce_columns(const float *const *rows, int x, int count) {
    return taps_14641(vec_load_some(rows[0] + x, count), vec_load_some(rows[1] + x, count),
                      vec_load_some(rows[2] + x, count), vec_load_some(rows[3] + x, count),
                      vec_load_some(rows[4] + x, count));
}

static inline mx_vec reduce_line(const float *at) {
    const float *next = at + MX_LANES;
    mx_vec low = vec_load(at - 2), high = vec_load(next - 2);
    mx_vec middle_low = vec_load(at), middle_high = vec_load(next);
    return taps_14641(vec_evens(low, high), vec_odds(low, high), vec_evens(middle_low, middle_high),
                      vec_odds(middle_low, middle_high),
                      vec_evens(vec_load(at + 2), vec_load(next + 2)));
}

static void reduce(const mx_plane *fine, float gain, const mx_plane *coarse, float *scratch) {
    const int fine_width = fine->width, width = coarse->width;
    float *line = scratch + MX_MAX_LANES;
    mx_vec scale = vec_splat(gain / 256);
    for (int y = 0; y < coarse->height; y++) {
        const float *rows[5];
        for (int k = 0; k < 5; k++) rows[k] = clamped_row(fine, 2 * y + k - 2);
        int x = 0;
        for (; x + MX_LANES <= fine_width; x += MX_LANES)
            vec_store(line + x, reduce_columns(rows, x, MX_LANES));
        if (x < fine_width) vec_store(line + x, reduce_columns(rows, x, fine_width - x));
        repeat_ends(line, fine_width);

        float *out = mx_plane_row(coarse, y);
        for (x = 0; x < width; x += MX_LANES)
            vec_store_some(out + x, vec_mul(reduce_line(line + (ptrdiff_t)2 * x), scale),
                           width - x);
    }
}

static void expand_columns(const mx_plane *coarse, int fine_y, float gain, float *line) {
    const int width = coarse->width, y = fine_y / 2;
    const float *above = clamped_row(coarse, y - 1), *middle = mx_plane_row(coarse, y);
    const float *below = clamped_row(coarse, y + 1);
    for (int x = 0; x < width; x += MX_LANES) {
        mx_vec b = vec_load_some(middle + x, width - x), c = vec_load_some(below + x, width - x);
        mx_vec sum =
            fine_y % 2 ? taps_44(b, c) : taps_161(vec_load_some(above + x, width - x), b, c);
        vec_store(line + x, vec_mul(sum, vec_splat(gain / 64)));
    }
    repeat_ends(line, width);
}

static void expand(const mx_plane *coarse, float gain, const mx_plane *fine, float *scratch) {
    const int width = fine->width;
    float *line = scratch + MX_MAX_LANES;
    for (int y = 0; y < fine->height; y++) {
        expand_columns(coarse, y, gain, line);
        float *out = mx_plane_row(fine, y);
        for (int x = 0; x < width; x += 2 * MX_LANES) {
            const float *at = line + x / 2;
            mx_vec middle = vec_load(at), right = vec_load(at + 1);
            mx_vec on = taps_161(vec_load(at - 1), middle, right), between = taps_44(middle, right);
            vec_store_some(out + x, vec_zip_low(on, between), width - x);
            if (x + MX_LANES < width)
                vec_store_some(out + x + MX_LANES, vec_zip_high(on, between), width - x - MX_LANES);
        }
    }
}

const mx_pyramid_kernels MX_KERNELS(mx_pyramid_kernels) = {.reduce = reduce, .expand = expand};
