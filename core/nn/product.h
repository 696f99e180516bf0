/* The matrix product behind convolutions, for convolution_kernels.c:
 *
 *     c[c_rows[i] + n] += sum over j of a[a_rows[i] + a_steps[j]] * b[j][n]
 *
 * Offsets take the place of copying windows into a matrix. */
#ifndef MX_NN_PRODUCT_H
#define MX_NN_PRODUCT_H

#include "base/scalar.h"
#include "nn/vectors.h"

/* A tile's sums stay in registers. Twelve of them keep two multiply-add units busy; without a fused
 * multiply-add, products need registers too, and eight sums are all that fit in sixteen. */
#if defined(MX_BUILD_VECTOR) && (defined(MX_HAS_AVX2) || defined(MX_HAS_NEON))
enum { TILE_ROWS = 6 };
#else
enum { TILE_ROWS = 4 };
#endif
enum { TILE_VECTORS = 2, TILE_COLUMNS = TILE_VECTORS * MX_LANES };

/* Constant arguments must reach the loops of a tile, or its sums end up in memory. */
#ifdef __GNUC__
#define SPECIALISED static inline __attribute__((always_inline))
#else
#define SPECIALISED static inline
#endif

typedef struct {
    int rows, depth, columns; /* the ranges of i, j and n; `columns` is in whole vectors */
    const float *a, *b;
    float *c;
    const int *a_rows, *c_rows;
    const int *a_steps;   /* NULL for 0, 1, 2, .. */
    int b_panel, c_panel; /* floats from one panel of columns to the next */

    /* With a bias, sums start from it and the residual instead of from c. */
    const float *bias, *residual;
    const int *residual_rows;
    int residual_columns;
    mx_activation activation;
    const float *slopes;
} product;

typedef struct {
    int rows[TILE_ROWS];
    int column, vectors;
    float *c;
    mx_vec sums[TILE_ROWS][TILE_VECTORS];
} tile;

SPECIALISED void start_tile(const product *job, tile *part) {
    for (int v = 0; v < part->vectors; v++) {
        int lane = v * MX_LANES, column = part->column + lane;
        if (!job->bias) {
            for (int r = 0; r < TILE_ROWS; r++)
                part->sums[r][v] = vec_load(part->c + job->c_rows[part->rows[r]] + lane);
            continue;
        }
        mx_vec bias = vec_load(job->bias + column);
        for (int r = 0; r < TILE_ROWS; r++) part->sums[r][v] = bias;
        if (column >= job->residual_columns) continue;
        for (int r = 0; r < TILE_ROWS; r++)
            part->sums[r][v] =
                vec_add(bias, vec_load(job->residual + job->residual_rows[part->rows[r]] + column));
    }
}

SPECIALISED void add_step(tile *part, const float *const *a, ptrdiff_t step, const float *b) {
    mx_vec weights[TILE_VECTORS];
    for (int v = 0; v < part->vectors; v++) weights[v] = vec_load(b + (ptrdiff_t)v * MX_LANES);
    for (int r = 0; r < TILE_ROWS; r++) {
        mx_vec value = vec_splat(a[r][step]);
        for (int v = 0; v < part->vectors; v++)
            part->sums[r][v] = vec_fma(value, weights[v], part->sums[r][v]);
    }
}

SPECIALISED void store_tile(const product *job, const tile *part, mx_activation activation) {
    const float *slopes = activation == MX_PRELU ? job->slopes + part->column : job->b;
    float *c[TILE_ROWS];
    for (int r = 0; r < TILE_ROWS; r++) c[r] = part->c + job->c_rows[part->rows[r]];
    for (int r = 0; r < TILE_ROWS; r++)
        for (ptrdiff_t v = 0; v < part->vectors; v++)
            vec_store(c[r] + v * MX_LANES,
                      vec_activate(part->sums[r][v], activation, slopes + v * MX_LANES));
}

/* A tile that hangs over the last row repeats it, and stores the same values twice. */
SPECIALISED void multiply_tile(const product *job, int row, int column, int vectors, bool whole) {
    ptrdiff_t panel = column / MX_PANEL, lane = column % MX_PANEL;
    tile part = {.column = column, .vectors = vectors, .c = job->c + panel * job->c_panel + lane};
    const float *a[TILE_ROWS], *b = job->b + panel * job->b_panel + lane;
    for (int r = 0; r < TILE_ROWS; r++)
        part.rows[r] = whole ? row + r : mx_min_int(row + r, job->rows - 1);
    start_tile(job, &part);
    for (int r = 0; r < TILE_ROWS; r++) a[r] = job->a + job->a_rows[part.rows[r]];

    if (job->a_steps)
        for (ptrdiff_t j = 0; j < job->depth; j++)
            add_step(&part, a, job->a_steps[j], b + j * MX_PANEL);
    else
        for (ptrdiff_t j = 0; j < job->depth; j++) add_step(&part, a, j, b + j * MX_PANEL);

    if (job->activation == MX_LINEAR)
        store_tile(job, &part, MX_LINEAR);
    else if (job->activation == MX_RELU)
        store_tile(job, &part, MX_RELU);
    else
        store_tile(job, &part, MX_PRELU);
}

static void multiply(const product *job) {
    for (int column = 0; column < job->columns; column += TILE_COLUMNS) {
        int row = 0;
        if (job->columns - column < TILE_COLUMNS) {
            for (; row < job->rows; row += TILE_ROWS) multiply_tile(job, row, column, 1, false);
            return;
        }
        for (; row + TILE_ROWS <= job->rows; row += TILE_ROWS)
            multiply_tile(job, row, column, TILE_VECTORS, true);
        if (row < job->rows) multiply_tile(job, row, column, TILE_VECTORS, false);
    }
}

#endif
