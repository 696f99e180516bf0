#include "learn/svm_kernels.h"

#include "base/scalar.h"
#include "base/simd.h"

/* Rows compared at once: they share each load of `row`, and their sums do not wait on each other.
 */
enum { BLOCK_ROWS = 4 };

static inline mx_vec add_term(bool distance, mx_vec a, mx_vec b, mx_vec sum) {
    if (distance) a = b = vec_sub(a, b);
    return vec_fma(a, b, sum);
}

static inline void compare(bool distance, const float *row, mx_rows others, float *results) {
    const int whole = others.width / MX_LANES * MX_LANES, rest = others.width - whole;
    for (int first = 0; first < others.count; first += BLOCK_ROWS) {
        const float *block[BLOCK_ROWS];
        mx_vec sums[BLOCK_ROWS];
        for (int i = 0; i < BLOCK_ROWS; i++) {
            ptrdiff_t other = mx_min_int(first + i, others.count - 1);
            block[i] = others.values + other * others.width;
            sums[i] = add_term(distance, vec_load_some(row + whole, rest),
                               vec_load_some(block[i] + whole, rest), vec_zero());
        }
        for (int at = 0; at < whole; at += MX_LANES) {
            mx_vec values = vec_load(row + at);
            for (int i = 0; i < BLOCK_ROWS; i++)
                sums[i] = add_term(distance, values, vec_load(block[i] + at), sums[i]);
        }
        for (int i = 0; i < BLOCK_ROWS; i++)
            if (first + i < others.count) results[first + i] = vec_sum(sums[i]);
    }
}

static void dots(const float *row, mx_rows others, float *results) {
    compare(false, row, others, results);
}

static void squared_distances(const float *row, mx_rows others, float *results) {
    compare(true, row, others, results);
}

const mx_svm_kernels MX_KERNELS(mx_svm_kernels) = {dots, squared_distances};
