/* A convolution as a matrix product, in tiles whose sums stay in registers. */
#ifndef MX_NN_TILES_H
#define MX_NN_TILES_H

#include "nn/strip.h"

/* The rows of tiles of one, two and three vectors. Two multiply-add units need more than eight sums
 * to stay busy; AVX2 has sixteen registers, and wasm engines leave fewer. */
#if MX_LANES > 8
enum { SINGLE_ROWS = 10, PAIR_ROWS = 6, TRIPLE_ROWS = 4 };
#elif MX_LANES == 8 || (defined(MX_BUILD_VECTOR) && defined(MX_HAS_NEON))
enum { SINGLE_ROWS = 6, PAIR_ROWS = 6, TRIPLE_ROWS = 3 };
#elif defined(__wasm_relaxed_simd__)
enum { SINGLE_ROWS = 4, PAIR_ROWS = 5, TRIPLE_ROWS = 3 };
#else
enum { SINGLE_ROWS = 4, PAIR_ROWS = 4, TRIPLE_ROWS = 3 };
#endif
enum { MOST_VECTORS = 4 };

/* Its size is a constant wherever it is used. */
typedef struct {
    int rows, vectors;
    ptrdiff_t row, column;
    mx_vec sums[MX_MOST_TILE_ROWS][MOST_VECTORS];
} tile;

SPECIALISED void start_tile(const strip *job, tile *part) {
    const int *pixels = job->residual_pixels + part->row;
    for (int v = 0; v < part->vectors; v++) {
        ptrdiff_t column = part->column + (ptrdiff_t)v * MX_LANES;
        mx_vec bias = vec_load(job->bias + column);
        for (int r = 0; r < part->rows; r++) part->sums[r][v] = bias;
        if (column >= job->residual_width) continue;
        for (int r = 0; r < part->rows; r++)
            part->sums[r][v] = vec_add(bias, vec_load(job->residual + column + pixels[r]));
    }
}

SPECIALISED void add_tap(tile *part, const float *const *windows, ptrdiff_t tap, const float *row,
                         ptrdiff_t panel_step) {
    mx_vec weights[MOST_VECTORS];
    for (ptrdiff_t v = 0; v < part->vectors; v++)
        weights[v] = vec_load(row + v * MX_LANES / MX_PANEL * panel_step + v * MX_LANES % MX_PANEL);
    for (int r = 0; r < part->rows; r++) {
        mx_vec value = vec_splat(windows[r][tap]);
        for (int v = 0; v < part->vectors; v++)
            part->sums[r][v] = vec_fma(value, weights[v], part->sums[r][v]);
    }
}

SPECIALISED void add_taps(const strip *job, tile *part) {
    ptrdiff_t lane = part->column % MX_PANEL, panel_step = job->depth * MX_PANEL;
    const float *windows[MX_MOST_TILE_ROWS];
    const float *row = job->kernel + (part->column - lane) * job->depth + lane;
    const float *end = row + panel_step;
    if (job->layer->depthwise) {
        /* One address serves all rows, where wasm would add to each. */
        for (const float *in = job->in + part->row * MX_STRIP_STEP; row != end; row += MX_PANEL) {
            for (ptrdiff_t r = 0; r < part->rows; r++) windows[r] = in + r * MX_STRIP_STEP;
            add_tap(part, windows, 0, row, panel_step);
            in++;
        }
        return;
    }
    for (int r = 0; r < part->rows; r++) windows[r] = job->in + job->windows[part->row + r];
    for (const int *tap = job->taps; row != end; row += MX_PANEL)
        add_tap(part, windows, *tap++, row, panel_step);
}

/* Rows that hang over the layer's last pixel land on it, before its own. */
SPECIALISED void store_tile(const strip *job, const tile *part, mx_activation activation) {
    mx_vec slopes[MOST_VECTORS];
    for (ptrdiff_t v = 0; v < part->vectors; v++)
        slopes[v] = vec_slopes(activation, job->slopes, part->column + v * MX_LANES);
    for (int r = MX_MOST_TILE_ROWS - 1; r >= 0; r--) {
        if (r >= part->rows) continue;
        float *out = job->out + part->column + job->out_pixels[part->row + r];
        for (ptrdiff_t v = 0; v < part->vectors; v++)
            vec_store(out + v * MX_LANES, vec_activate(part->sums[r][v], activation, slopes[v]));
    }
}

SPECIALISED void multiply_columns(const strip *job, ptrdiff_t column, int rows, int vectors) {
    mx_activation activation = job->layer->activation;
    for (ptrdiff_t row = 0; row < job->pixels; row += rows) {
        tile part = {.rows = rows, .vectors = vectors, .row = row, .column = column};
        start_tile(job, &part);
        add_taps(job, &part);
        if (activation == MX_LINEAR)
            store_tile(job, &part, MX_LINEAR);
        else if (activation == MX_RELU)
            store_tile(job, &part, MX_RELU);
        else
            store_tile(job, &part, MX_PRELU);
    }
}

/* Four lanes always come in pairs of vectors. */
SEPARATE void multiply(strip job) {
    for (ptrdiff_t column = 0, vectors; column < job.width; column += vectors * MX_LANES) {
        ptrdiff_t left = (job.width - column) / MX_LANES;
        if (job.pixels == 1 && left >= 4) {
            multiply_columns(&job, column, 1, 4);
            vectors = 4;
        } else if (MX_LANES > 4 && left == 3) {
            multiply_columns(&job, column, TRIPLE_ROWS, 3);
            vectors = 3;
        } else if (MX_LANES > 4 && left == 1) {
            multiply_columns(&job, column, SINGLE_ROWS, 1);
            vectors = 1;
        } else {
            multiply_columns(&job, column, PAIR_ROWS, 2);
            vectors = 2;
        }
    }
}

#endif
