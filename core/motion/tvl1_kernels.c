#define MX_UNFUSED
#include "motion/tvl1_kernels.h"

#include "base/scalar.h"
#include "base/simd.h"

/* On a level too large for the cache, several iterations go down the picture together, as many as
 * keep the rows between them in it. */
enum { CACHED_PIXELS = 1 << 14, FEWEST_A_SWEEP = 4 };

static inline float *at(const mx_tvl1_level *level, mx_tvl1_field field, ptrdiff_t offset) {
    return level->fields[field] + offset;
}

static inline mx_vec columns_from(int x) { return vec_add(vec_iota(), vec_splat((float)x)); }

/* ---- Warping ---- */

typedef struct {
    mx_vec first; /* the index of the first of four samples */
    mx_vec weights[4];
} cubic;

/* Lagrange's cubic holds between all four samples, so at an edge they simply stop moving. */
static inline cubic cubic_at(mx_vec position, int side) {
    mx_vec one = vec_splat(1);
    position = vec_clamp(position, vec_zero(), vec_splat((float)side - 1));
    mx_vec first =
        vec_clamp(vec_sub(vec_floor(position), one), vec_zero(), vec_splat((float)side - 4));
    mx_vec t0 = vec_sub(position, first), t1 = vec_sub(t0, one);
    mx_vec t2 = vec_sub(t1, one), t3 = vec_sub(t2, one);
    mx_vec outer = vec_mul(vec_mul(t1, t2), vec_splat(1.0F / 6));
    mx_vec inner = vec_mul(vec_mul(t0, t3), vec_splat(0.5F));
    return (cubic){first,
                   {vec_fms(outer, t3, vec_zero()), vec_mul(inner, t2),
                    vec_fms(inner, t1, vec_zero()), vec_mul(outer, t0)}};
}

static inline mx_vec interpolate_row(const float *row, const int32_t *offsets,
                                     const mx_vec *weights) {
    mx_vec four[4];
    vec_gather_quads(row, offsets, four);
    return vec_add(vec_fma(four[0], weights[0], vec_mul(four[1], weights[1])),
                   vec_fma(four[2], weights[2], vec_mul(four[3], weights[3])));
}

/* The sixteen samples around each of a vector of points. */
typedef struct {
    cubic across, down;
    int32_t offsets[MX_LANES];
} stencil;

static inline void place_stencil(const mx_tvl1_level *level, int x, int y, stencil *placed) {
    ptrdiff_t i = (ptrdiff_t)y * level->stride + x;
    mx_vec u = vec_load(at(level, MX_TVL1_U, i)), v = vec_load(at(level, MX_TVL1_V, i));
    placed->across = cubic_at(vec_add(columns_from(x), u), level->width);
    placed->down = cubic_at(vec_add(vec_splat((float)y), v), level->height);
    vec_store_offsets(placed->offsets, placed->across.first, placed->down.first, level->stride);
}

static inline mx_vec apply_stencil(const mx_tvl1_level *level, const stencil *placed) {
    mx_vec sum = vec_zero();
    for (ptrdiff_t k = 0; k < 4; k++) {
        const float *row = at(level, MX_TVL1_SECOND, k * level->stride);
        sum = vec_fma(interpolate_row(row, placed->offsets, placed->across.weights),
                      placed->down.weights[k], sum);
    }
    return sum;
}

/* A run of stencils is placed before any is applied, so that no read waits for its address. */
static void warp(const mx_tvl1_level *shared) {
    enum { RUN = 64 };
    const mx_tvl1_level copy = *shared, *level = &copy;
    stencil run[RUN / MX_LANES];
    for (int y = 0; y < level->height; y++) {
        float *out = at(level, MX_TVL1_WARPED, (ptrdiff_t)y * level->stride);
        for (int first = 0; first < level->width; first += RUN) {
            int end = mx_min_int(first + RUN, level->width);
            for (int x = first, i = 0; x < end; x += MX_LANES, i++)
                place_stencil(level, x, y, &run[i]);
            for (int x = first, i = 0; x < end; x += MX_LANES, i++)
                vec_store(out + x, apply_stencil(level, &run[i]));
        }
    }
}

/* ---- The data term ---- */

/* Positive from `margin` pixels inside one end of a side to as far inside the other. */
static inline mx_vec room(mx_vec position, int side, float margin) {
    mx_vec middle = vec_splat(((float)side - 1) / 2);
    return vec_sub(vec_sub(middle, vec_splat(margin)), vec_abs(vec_sub(position, middle)));
}

/* Four times the mean of both images' central differences. */
static inline mx_vec differences(const float *first, const float *warped, ptrdiff_t step) {
    return vec_add(vec_sub(vec_load(first + step), vec_load(first - step)),
                   vec_sub(vec_load(warped + step), vec_load(warped - step)));
}

static void linearise(const mx_tvl1_level *shared, float softening) {
    const mx_tvl1_level copy = *shared, *level = &copy;
    for (int y = 0; y < level->height; y++) {
        mx_vec row = vec_splat((float)y), row_room = room(row, level->height, 0.5F);
        for (int x = 0; x < level->width; x += MX_LANES) {
            ptrdiff_t i = (ptrdiff_t)y * level->stride + x;
            mx_vec u = vec_load(at(level, MX_TVL1_U, i)), v = vec_load(at(level, MX_TVL1_V, i));
            mx_vec column = columns_from(x);
            mx_vec room_before = vec_min(room(column, level->width, 0.5F), row_room);
            mx_vec room_after = vec_min(room(vec_add(column, u), level->width, 0),
                                        room(vec_add(row, v), level->height, 0));
            mx_mask inside = vec_less(vec_zero(), vec_min(room_before, room_after));
            mx_vec scale = vec_select(inside, vec_splat(0.25F), vec_zero());

            const float *first = at(level, MX_TVL1_FIRST, i);
            const float *warped = at(level, MX_TVL1_WARPED, i);
            mx_vec gx = vec_mul(differences(first, warped, 1), scale);
            mx_vec gy = vec_mul(differences(first, warped, level->stride), scale);
            mx_vec change = vec_sub(vec_load(warped), vec_load(first));
            mx_vec square = vec_fma(gx, gx, vec_fma(gy, gy, vec_splat(softening)));
            vec_store(at(level, MX_TVL1_GRADIENT_X, i), gx);
            vec_store(at(level, MX_TVL1_GRADIENT_Y, i), gy);
            vec_store(at(level, MX_TVL1_RESIDUAL, i), vec_fms(gx, u, vec_fms(gy, v, change)));
            vec_store(at(level, MX_TVL1_INVERSE_SQUARE, i), vec_div(vec_splat(1), square));
        }
    }
}

/* ---- Iterations ---- */

static inline mx_vec divergence(const float *dual_x, const float *dual_y, int stride) {
    return vec_add(vec_sub(vec_load(dual_x), vec_load(dual_x - 1)),
                   vec_sub(vec_load(dual_y), vec_load(dual_y - stride)));
}

/* The paper's three cases of thresholding are one clamp. */
static inline void primal_step(const mx_tvl1_level *level, ptrdiff_t i, mx_tvl1_steps steps) {
    mx_vec u = vec_load(at(level, MX_TVL1_U, i)), v = vec_load(at(level, MX_TVL1_V, i));
    mx_vec gx = vec_load(at(level, MX_TVL1_GRADIENT_X, i));
    mx_vec gy = vec_load(at(level, MX_TVL1_GRADIENT_Y, i));
    mx_vec error = vec_fma(gx, u, vec_fma(gy, v, vec_load(at(level, MX_TVL1_RESIDUAL, i))));
    mx_vec step = vec_clamp(vec_mul(error, vec_load(at(level, MX_TVL1_INVERSE_SQUARE, i))),
                            vec_splat(-steps.data_step), vec_splat(steps.data_step));
    mx_vec pull_u =
        divergence(at(level, MX_TVL1_DUAL_UX, i), at(level, MX_TVL1_DUAL_UY, i), level->stride);
    mx_vec pull_v =
        divergence(at(level, MX_TVL1_DUAL_VX, i), at(level, MX_TVL1_DUAL_VY, i), level->stride);
    mx_vec coupling = vec_splat(steps.coupling);
    vec_store(at(level, MX_TVL1_U, i), vec_fms(step, gx, vec_fma(pull_u, coupling, u)));
    vec_store(at(level, MX_TVL1_V, i), vec_fms(step, gy, vec_fma(pull_v, coupling, v)));
}

/* The dual step is p = (p + d) / (1 + |d|), where d is a step along the flow's gradient. Done in
 * one piece, it leaves the processor waiting for the root and then for the division. So a row is
 * first grown, which leaves each |d| in a row of WARPED, and then shrunk. */
typedef struct {
    float *x, *y, *length;
} dual_row;

static inline dual_row dual_row_at(const mx_tvl1_level *level, int channel, ptrdiff_t start) {
    return (dual_row){at(level, MX_TVL1_DUAL_UX + 2 * channel, start),
                      at(level, MX_TVL1_DUAL_UY + 2 * channel, start),
                      at(level, MX_TVL1_WARPED, (ptrdiff_t)channel * level->stride)};
}

/* A step of zero keeps the dual at zero across the picture's right and bottom edges. */
static inline void grow(dual_row dual, const float *flow, ptrdiff_t x, int stride,
                        const mx_vec step[2]) {
    mx_vec here = vec_load(flow + x);
    mx_vec dx = vec_mul(vec_sub(vec_load(flow + x + 1), here), step[0]);
    mx_vec dy = vec_mul(vec_sub(vec_load(flow + x + stride), here), step[1]);
    vec_store(dual.length + x, vec_sqrt(vec_fma(dx, dx, vec_mul(dy, dy))));
    vec_store(dual.x + x, vec_add(vec_load(dual.x + x), dx));
    vec_store(dual.y + x, vec_add(vec_load(dual.y + x), dy));
}

static inline void shrink(dual_row dual, ptrdiff_t x) {
    mx_vec share = vec_div(vec_splat(1), vec_add(vec_splat(1), vec_load(dual.length + x)));
    vec_store(dual.x + x, vec_mul(vec_load(dual.x + x), share));
    vec_store(dual.y + x, vec_mul(vec_load(dual.y + x), share));
}

static inline void grow_row(const mx_tvl1_level *level, mx_vec step, mx_vec last_step, int y) {
    const ptrdiff_t start = (ptrdiff_t)y * level->stride,
                    last = (level->width - 1) / MX_LANES * MX_LANES;
    const dual_row of_u = dual_row_at(level, 0, start), of_v = dual_row_at(level, 1, start);
    const float *u = at(level, MX_TVL1_U, start), *v = at(level, MX_TVL1_V, start);
    mx_vec steps[2] = {step, y < level->height - 1 ? step : vec_zero()};
    for (ptrdiff_t x = 0; x < last; x += MX_LANES) {
        grow(of_u, u, x, level->stride, steps);
        grow(of_v, v, x, level->stride, steps);
    }
    steps[0] = last_step;
    grow(of_u, u, last, level->stride, steps);
    grow(of_v, v, last, level->stride, steps);
}

/* A row's dual step needs the primal step of the row below. A further row of lag keeps each load
 * well behind its store. */
enum { DUAL_LAG = 2, ITERATION_LAG = DUAL_LAG + 1 };

/* The primal step of row `y`, with the dual step of a row above: one waits on the divider while the
 * other multiplies. */
static inline void step_rows(const mx_tvl1_level *level, mx_tvl1_steps steps, mx_vec last_step,
                             int y) {
    const ptrdiff_t start = (ptrdiff_t)y * level->stride;
    if (y < DUAL_LAG) {
        for (ptrdiff_t x = 0; x < level->width; x += MX_LANES) primal_step(level, start + x, steps);
        return;
    }
    grow_row(level, vec_splat(steps.dual_step), last_step, y - DUAL_LAG);
    const ptrdiff_t dual_start = start - (ptrdiff_t)DUAL_LAG * level->stride;
    const dual_row of_u = dual_row_at(level, 0, dual_start),
                   of_v = dual_row_at(level, 1, dual_start);
    const bool primal = y < level->height;
    for (ptrdiff_t x = 0; x < level->width; x += MX_LANES) {
        if (primal) primal_step(level, start + x, steps);
        shrink(of_u, x);
        shrink(of_v, x);
    }
}

static void iterate(const mx_tvl1_level *shared, mx_tvl1_steps steps, int iterations) {
    const mx_tvl1_level copy = *shared, *level = &copy;
    mx_vec last_columns = columns_from((level->width - 1) / MX_LANES * MX_LANES);
    mx_vec last_step = vec_select(vec_less(last_columns, vec_splat((float)level->width - 1)),
                                  vec_splat(steps.dual_step), vec_zero());
    int rows = level->height + DUAL_LAG, together = 1;
    if (level->width * level->height > CACHED_PIXELS)
        together = mx_max_int(CACHED_PIXELS / (ITERATION_LAG * level->width), FEWEST_A_SWEEP);
    for (int done = 0; done < iterations; done += together) {
        int count = mx_min_int(iterations - done, together);
        for (int front = 0; front < rows + (count - 1) * ITERATION_LAG; front++) {
            for (int k = 0, y = front; k < count && y >= 0; k++, y -= ITERATION_LAG)
                if (y < rows) step_rows(level, steps, last_step, y);
        }
    }
}

/* ---- Median ---- */

static inline mx_vec middle_of(mx_vec a, mx_vec b, mx_vec c) {
    return vec_max(vec_min(a, b), vec_min(vec_max(a, b), c));
}

typedef struct {
    mx_vec low, middle, high;
} sorted;

static inline sorted sort_three(const float *centre) {
    mx_vec a = vec_load(centre - 1), b = vec_load(centre), c = vec_load(centre + 1);
    return (sorted){vec_min(vec_min(a, b), c), middle_of(a, b, c), vec_max(vec_max(a, b), c)};
}

static void median(const mx_tvl1_level *level, mx_tvl1_field field) {
    const int width = level->width, height = level->height;
    const mx_plane flow = mx_tvl1_plane(level, field), copy = mx_tvl1_plane(level, MX_TVL1_WARPED);
    mx_plane_copy(&flow, &copy);
    for (int y = 0; y < height; y++) {
        float *row = mx_plane_row(&copy, y);
        row[-1] = row[0];
        row[width] = row[width - 1];
    }
    for (int y = 0; y < height; y++) {
        const float *above = mx_plane_row(&copy, mx_max_int(y - 1, 0));
        const float *below = mx_plane_row(&copy, mx_min_int(y + 1, height - 1));
        for (int x = 0; x < width; x += MX_LANES) {
            sorted a = sort_three(above + x), b = sort_three(mx_plane_row(&copy, y) + x);
            sorted c = sort_three(below + x);
            vec_store(mx_plane_row(&flow, y) + x,
                      middle_of(vec_max(vec_max(a.low, b.low), c.low),
                                middle_of(a.middle, b.middle, c.middle),
                                vec_min(vec_min(a.high, b.high), c.high)));
        }
    }
}

const mx_tvl1_kernels MX_KERNELS(mx_tvl1_kernels) = {
    .warp = warp,
    .linearise = linearise,
    .iterate = iterate,
    .median = median,
};
