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

static inline mx_vec reduce_columns(const float *const *rows, ptrdiff_t x, int count) {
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

/* Lines in scratch, with room around each. */
typedef struct {
    float *first;
    ptrdiff_t pitch;
    int count;
} band;

static band band_of(float *scratch, int width) {
    int pitch = mx_round_up(width, MX_MAX_LANES) + 2 * MX_MAX_LANES;
    return (band){scratch + MX_MAX_LANES, pitch, mx_max_int(MX_PYRAMID_BAND_FLOATS / pitch, 1)};
}

static inline void reduce_down(const mx_plane *fine, int y, float *line) {
    const int width = fine->width, last = last_start(width, MX_LANES);
    const float *rows[5];
    for (int k = 0; k < 5; k++) rows[k] = clamped_row(fine, 2 * y + k - 2);
    vec_store(line + last, reduce_columns(rows, last, width));
    for (ptrdiff_t x = 0; x < last; x += MX_LANES)
        vec_store(line + x, reduce_columns(rows, x, MX_LANES));
    repeat_ends(line, width);
}

static inline void reduce_across(const float *line, mx_vec scale, int width, float *out) {
    const ptrdiff_t last = last_start(width, MX_LANES);
    for (ptrdiff_t x = 0; x < last; x += MX_LANES)
        vec_store(out + x, vec_mul(reduce_line(line + 2 * x), scale));
    vec_store_some(out + last, vec_mul(reduce_line(line + 2 * last), scale), width);
}

static void reduce(const mx_plane *fine, float gain, const mx_plane *coarse, float *scratch) {
    const mx_plane from = *fine, to = *coarse;
    const band lines = band_of(scratch, from.width);
    for (int top = 0; top < to.height; top += lines.count) {
        int count = mx_min_int(lines.count, to.height - top);
        for (int k = 0; k < count; k++) reduce_down(&from, top + k, lines.first + k * lines.pitch);
        for (int k = 0; k < count; k++)
            reduce_across(lines.first + k * lines.pitch, vec_splat(gain / 256), to.width,
                          mx_plane_row(&to, top + k));
    }
}

/* One coarse row gives two fine ones. */
typedef struct {
    float *on, *between;
} line_pair;

static inline void expand_columns(const float *const *rows, ptrdiff_t x, int count, mx_vec scale,
                                  line_pair lines) {
    mx_vec above = vec_load_some(rows[0] + x, count), middle = vec_load_some(rows[1] + x, count);
    mx_vec below = vec_load_some(rows[2] + x, count);
    vec_store(lines.on + x, vec_mul(taps_161(above, middle, below), scale));
    vec_store(lines.between + x, vec_mul(taps_44(middle, below), scale));
}

static inline void expand_down(const mx_plane *coarse, int y, mx_vec scale, line_pair lines) {
    const int width = coarse->width, last = last_start(width, MX_LANES);
    const float *rows[3];
    for (int k = 0; k < 3; k++) rows[k] = clamped_row(coarse, y + k - 1);
    expand_columns(rows, last, width, scale, lines);
    for (ptrdiff_t x = 0; x < last; x += MX_LANES) expand_columns(rows, x, MX_LANES, scale, lines);
    repeat_ends(lines.on, width);
    repeat_ends(lines.between, width);
}

typedef struct {
    const float *values; /* NULL for none */
    mx_vec low, high;
} base_row;

typedef struct {
    mx_vec left, right;
} vector_pair;

/* `count` pixels from an even `x`. */
static inline vector_pair expand_at(const float *line, base_row base, ptrdiff_t x, int count) {
    const float *at = line + (x >> 1);
    mx_vec middle = vec_load(at), right = vec_load(at + 1);
    mx_vec on = taps_161(vec_load(at - 1), middle, right), between = taps_44(middle, right);
    vector_pair fine = {vec_zip_low(on, between), vec_zip_high(on, between)};
    if (!base.values) return fine;
    fine.left =
        vec_clamp(vec_add(fine.left, vec_load_some(base.values + x, count)), base.low, base.high);
    if (count > MX_LANES)
        fine.right = vec_clamp(
            vec_add(fine.right, vec_load_some(base.values + x + MX_LANES, count - MX_LANES)),
            base.low, base.high);
    return fine;
}

static inline void store_pair(float *out, vector_pair pair, int count) {
    vec_store_some(out, pair.left, count);
    if (count > MX_LANES) vec_store_some(out + MX_LANES, pair.right, count - MX_LANES);
}

/* The overlapping end is worked out first, as the base may be the output. */
static inline void expand_across(const float *line, base_row base, int width, float *out) {
    const int last = mx_round_up(last_start(width, 2 * MX_LANES), 2);
    vector_pair end = expand_at(line, base, last, width - last);
    for (ptrdiff_t x = 0; x < last; x += (ptrdiff_t)2 * MX_LANES)
        store_pair(out + x, expand_at(line, base, x, 2 * MX_LANES), 2 * MX_LANES);
    store_pair(out + last, end, width - last);
}

static void expand(const mx_plane *coarse, float gain, const mx_pyramid_base *base,
                   const mx_plane *fine, float *scratch) {
    const mx_plane from = *coarse, to = *fine;
    const band lines = band_of(scratch, from.width);
    const int pairs = (lines.count + 1) / 2;
    for (int top = 0; top < from.height; top += pairs) {
        float *line = lines.first;
        for (int y = top; y < mx_min_int(top + pairs, from.height); y++, line += 2 * lines.pitch)
            expand_down(&from, y, vec_splat(gain / 64), (line_pair){line, line + lines.pitch});
        line = lines.first;
        for (int y = 2 * top; y < mx_min_int(2 * (top + pairs), to.height);
             y++, line += lines.pitch) {
            base_row onto = {0};
            if (base)
                onto = (base_row){mx_plane_row(base->plane, y), vec_splat(base->low),
                                  vec_splat(base->high)};
            expand_across(line, onto, to.width, mx_plane_row(&to, y));
        }
    }
}

const mx_pyramid_kernels MX_KERNELS(mx_pyramid_kernels) = {.reduce = reduce, .expand = expand};
