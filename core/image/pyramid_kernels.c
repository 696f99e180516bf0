#define MX_UNFUSED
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

/* A row's last vector overlaps the one before it, which is much faster than a partial one. Only a
 * row that is narrower than a vector needs that. */
static inline int last_start(int width, int step) { return mx_max_int(width - step, 0); }

static void reduce(const mx_plane *fine, float gain, const mx_plane *coarse, float *scratch) {
    const int fine_width = fine->width, fine_last = last_start(fine_width, MX_LANES);
    const int width = coarse->width, last = last_start(width, MX_LANES);
    float *line = scratch + MX_MAX_LANES;
    mx_vec scale = vec_splat(gain / 256);
    for (int y = 0; y < coarse->height; y++) {
        const float *rows[5];
        for (int k = 0; k < 5; k++) rows[k] = clamped_row(fine, 2 * y + k - 2);
        vec_store(line + fine_last, reduce_columns(rows, fine_last, fine_width));
        for (int x = 0; x < fine_last; x += MX_LANES)
            vec_store(line + x, reduce_columns(rows, x, MX_LANES));
        repeat_ends(line, fine_width);

        float *out = mx_plane_row(coarse, y);
        for (int next = 0; next < width; next += MX_LANES) {
            ptrdiff_t x = mx_min_int(next, last);
            vec_store_some(out + x, vec_mul(reduce_line(line + 2 * x), scale), width);
        }
    }
}

/* One coarse row gives two fine ones. */
typedef struct {
    float *on, *between;
} line_pair;

static inline void expand_columns(const float *const *rows, int x, int count, mx_vec scale,
                                  line_pair lines) {
    mx_vec above = vec_load_some(rows[0] + x, count), middle = vec_load_some(rows[1] + x, count);
    mx_vec below = vec_load_some(rows[2] + x, count);
    vec_store(lines.on + x, vec_mul(taps_161(above, middle, below), scale));
    vec_store(lines.between + x, vec_mul(taps_44(middle, below), scale));
}

static inline void expand_vectors(const float *at, int count, float *out) {
    mx_vec middle = vec_load(at), right = vec_load(at + 1);
    mx_vec on = taps_161(vec_load(at - 1), middle, right), between = taps_44(middle, right);
    vec_store_some(out, vec_zip_low(on, between), count);
    if (count > MX_LANES)
        vec_store_some(out + MX_LANES, vec_zip_high(on, between), count - MX_LANES);
}

static inline void expand_line(const float *line, int width, float *out) {
    int x = 0;
    for (; x + 2 * MX_LANES <= width; x += 2 * MX_LANES)
        expand_vectors(line + x / 2, 2 * MX_LANES, out + x);
    if (x == width) return;
    x = mx_round_up(last_start(width, 2 * MX_LANES), 2);
    expand_vectors(line + x / 2, width - x, out + x);
}

static void expand(const mx_plane *coarse, float gain, const mx_plane *fine, float *scratch) {
    const int width = coarse->width, last = last_start(width, MX_LANES);
    float *first_line = scratch + MX_MAX_LANES;
    line_pair lines = {first_line, first_line + mx_round_up(width, MX_MAX_LANES) + MX_MAX_LANES};
    mx_vec scale = vec_splat(gain / 64);
    for (int y = 0; y < coarse->height; y++) {
        const float *rows[3];
        for (int k = 0; k < 3; k++) rows[k] = clamped_row(coarse, y + k - 1);
        expand_columns(rows, last, width, scale, lines);
        for (int x = 0; x < last; x += MX_LANES) expand_columns(rows, x, MX_LANES, scale, lines);
        repeat_ends(lines.on, width);
        repeat_ends(lines.between, width);
        expand_line(lines.on, fine->width, mx_plane_row(fine, 2 * y));
        if (2 * y + 1 < fine->height)
            expand_line(lines.between, fine->width, mx_plane_row(fine, 2 * y + 1));
    }
}

const mx_pyramid_kernels MX_KERNELS(mx_pyramid_kernels) = {.reduce = reduce, .expand = expand};
