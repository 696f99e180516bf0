/* A block's part of a matrix product, in shared memory and on the tensor cores. Each of four warps
 * has 32 of its rows and all its columns. */
#ifndef MX_CUDA_KERNELS_TILES_H
#define MX_CUDA_KERNELS_TILES_H

#include "cuda/kernels/tensors.h"

enum {
    WARP_ROWS = 32,
    TILE_THREADS = MX_TILE_ROWS,
    TILE_DEPTH = 32, /* terms of each sum that a stage holds */
    DEPTH_CHUNKS = TILE_DEPTH / MX_CHUNK,
    STAGES = 3, /* one is multiplied while two arrive */
    FRAGMENT = 16,
};

/* A factor's part of a stage. Each line holds 32 terms of one row or column of the product; or, if
 * it is transposed, one term of all of them. Lines are an odd number of chunks apart, so that the
 * eight of a square fall in different banks. */
typedef struct {
    mx_chunk *chunks;
    int extent; /* rows or columns of the product */
    bool is_transposed;
} panel;

#define PANEL_CHUNKS(extent) ((extent) * (DEPTH_CHUNKS + 1))
#define STAGE_CHUNKS(columns) PANEL_CHUNKS(MX_TILE_ROWS + (columns))

/* Callers add the part that is constant last, so that it costs no register and no instruction. */
MX_INLINE int panel_offset(panel factor, int line, int chunk) {
    const int pitch = (factor.is_transposed ? factor.extent / MX_CHUNK : DEPTH_CHUNKS) + 1;
    return line * pitch + chunk;
}

/* Which chunks of a panel a thread copies. Its nth is `part` of line `line + 32 n`; or, transposed,
 * `part + 4 n` of line `line`. */
typedef struct {
    int line, part;
} duty;

/* Eight lanes store at once, to two lines. Those that are four apart share no bank. */
MX_INLINE duty duty_of(int lane) {
    const int quad = lane / DEPTH_CHUNKS;
    const duty own = {8 * mx_warp_number() + quad / 2 + 4 * (quad % 2), lane % DEPTH_CHUNKS};
    return own;
}

MX_INLINE mx_chunk *duty_chunk(panel factor, duty own, int nth) {
    mx_chunk *first = factor.chunks + panel_offset(factor, own.line, own.part);
    return first +
           (factor.is_transposed ? DEPTH_CHUNKS * nth : panel_offset(factor, TILE_DEPTH * nth, 0));
}

/* Of a line in the square at these multiples of eight. */
MX_INLINE int square_offset(panel factor, int place, int term, int line) {
    return factor.is_transposed ? panel_offset(factor, 8 * term + line, place)
                                : panel_offset(factor, 8 * place + line, term);
}

/* Sixteen terms of sixteen columns, or of the warp's rows, in the order that mx_multiply_add takes
 * them. */
MX_INLINE void load_fragment(panel factor, int first, int first_term, bool is_right_factor,
                             mx_square squares[4]) {
    const void *lines[MX_LANE_COPIES];
    MX_EACH_LANE(lane) {
        const int odd = lane / 8 % 2, late = lane / 16, line = lane % 8;
        const int own =
            is_right_factor
                ? square_offset(factor, late, odd, line)
                : square_offset(factor, WARP_ROWS / 8 * mx_warp_number() + odd, late, line);
        lines[MX_OWN(lane)] =
            factor.chunks + own + square_offset(factor, first / 8, first_term / 8, 0);
    }
    mx_load_squares(squares, lines, factor.is_transposed);
}

typedef struct {
    mx_sums of[WARP_ROWS / FRAGMENT][MX_WIDE_TILE / 8];
} warp_sums;

MX_INLINE void multiply_stage(panel left, panel right, warp_sums *sums) {
    MX_UNROLL
    for (int term = 0; term < TILE_DEPTH; term += FRAGMENT) {
        mx_square upper[4], lower[4], columns[4];
        load_fragment(left, 0, term, false, upper);
        load_fragment(left, FRAGMENT, term, false, lower);
        MX_UNROLL
        for (int first = 0; first < right.extent; first += FRAGMENT) {
            load_fragment(right, first, term, true, columns);
            mx_multiply_add(&sums->of[0][first / 8], upper, columns);
            mx_multiply_add(&sums->of[0][first / 8 + 1], upper, columns + 2);
            mx_multiply_add(&sums->of[1][first / 8], lower, columns);
            mx_multiply_add(&sums->of[1][first / 8 + 1], lower, columns + 2);
        }
    }
}

/* The finished sums pass through the stages' memory, to leave it as whole chunks. */
MX_INLINE octet *finished_chunk(mx_chunk *stages, int columns, int row, int chunk) {
    return (octet *)stages + (row * (columns / MX_CHUNK + 1) + chunk);
}

typedef struct MX_ALIGNED(8) {
    float first, second;
} float_pair;

MX_INLINE void put_down_sums(const warp_sums *sums, mx_chunk *stages, int columns) {
    MX_EACH_LANE(lane) {
        MX_UNROLL
        for (int square = 0; square < WARP_ROWS / 8; square++) {
            const int row = WARP_ROWS * mx_warp_number() + 8 * square + lane / 4;
            MX_UNROLL
            for (int chunk = 0; chunk < columns / MX_CHUNK; chunk++) {
                const float *own = sums->of[square / 2][chunk].of[square % 2][MX_OWN(lane)];
                const float_pair pair = {own[0], own[1]};
                ((float_pair *)finished_chunk(stages, columns, row, chunk))[lane % 4] = pair;
            }
        }
    }
}

#endif
