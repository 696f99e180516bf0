/* Sums of rows that skip zero factors. After a ReLU at least half of all values, and of their
 * gradients, tend to be zero. A row costs a load for each multiply-add, which processors do at
 * nearly the pace of a dense product while the rows stay in the first-level cache. */
#ifndef MX_NN_SELECTED_H
#define MX_NN_SELECTED_H

#include "nn/vectors.h"

/* The factors that one set of bits selects from. */
enum { SELECTABLE = 64 };

typedef struct {
    const float *factors, *rows;
    ptrdiff_t factor_step, row_step;
    ptrdiff_t panel_step; /* floats from each MX_PANEL values of a row to the next */
} selection;

static inline uint64_t nonzero_bits(mx_vec values) {
    return vec_mask_bits(vec_less(vec_zero(), vec_abs(values)));
}

/* Hides how an address was made. Else GCC keeps a partial sum for each vector of a row, and runs
 * out of registers. */
static inline const float *opaque(const float *address) {
    __asm__("" : "+r"(address));
    return address;
}

/* sums += factor i times row i, for each bit i that is set. */
SPECIALISED void add_selected(selection from, uint64_t bits, int vectors, mx_vec *sums) {
    for (; bits != 0; bits &= bits - 1) {
        ptrdiff_t i = __builtin_ctzll(bits);
        mx_vec factor = vec_splat(from.factors[i * from.factor_step]);
        const float *row = opaque(from.rows + i * from.row_step);
        for (int v = 0; v < vectors; v++) {
            int lane = v * MX_LANES % MX_PANEL;
            if (v > 0 && lane == 0) row += from.panel_step;
            sums[v] = vec_fma(factor, vec_load(row + lane), sums[v]);
        }
    }
}

#endif
