#include "learn/svm_kernels.h"

#include "base/scalar.h"
#include "base/simd.h"

/* The pairs of rows that are compared at once share their loads, and their sums do not wait on each
 * other. A row alone meets four others; several meet three by three. */
enum { ALONE_OTHERS = 4, SQUARE_SIDE = 3 };

/* Some rows from `first` on. Past the last one, it repeats. */
typedef struct {
    int first, count;
    const float *values[ALONE_OTHERS];
} group;

SPECIALISED group group_of(mx_rows rows, int first, int count) {
    group made = {first, count, {0}};
    for (int i = 0; i < count; i++)
        made.values[i] =
            rows.values + (ptrdiff_t)mx_min_int(first + i, rows.count - 1) * rows.width;
    return made;
}

static inline mx_vec add_term(bool distance, mx_vec a, mx_vec b, mx_vec sum) {
    if (distance) a = b = vec_sub(a, b);
    return vec_fma(a, b, sum);
}

SPECIALISED void compare_groups(bool distance, group a, group b, mx_rows others, float *results) {
    const int whole = others.width / MX_LANES * MX_LANES, rest = others.width - whole;
    mx_vec sums[SQUARE_SIDE][ALONE_OTHERS];
    for (int i = 0; i < a.count; i++)
        for (int j = 0; j < b.count; j++)
            sums[i][j] = rest == 0 ? vec_zero()
                                   : add_term(distance, vec_load_some(a.values[i] + whole, rest),
                                              vec_load_some(b.values[j] + whole, rest), vec_zero());
    for (int at = 0; at < whole; at += MX_LANES)
        for (int j = 0; j < b.count; j++)
            for (int i = 0; i < a.count; i++)
                sums[i][j] = add_term(distance, vec_load(a.values[i] + at),
                                      vec_load(b.values[j] + at), sums[i][j]);
    for (ptrdiff_t i = 0; i < a.count; i++)
        for (int j = 0; j < b.count; j++)
            if (b.first + j < others.count)
                results[(a.first + i) * others.count + b.first + j] = vec_sum(sums[i][j]);
}

SPECIALISED void compare(bool distance, mx_rows rows, mx_rows others, float *results) {
    int row = 0;
    for (; row + SQUARE_SIDE <= rows.count; row += SQUARE_SIDE)
        for (int other = 0; other < others.count; other += SQUARE_SIDE)
            compare_groups(distance, group_of(rows, row, SQUARE_SIDE),
                           group_of(others, other, SQUARE_SIDE), others, results);
    for (; row < rows.count; row++)
        for (int other = 0; other < others.count; other += ALONE_OTHERS)
            compare_groups(distance, group_of(rows, row, 1), group_of(others, other, ALONE_OTHERS),
                           others, results);
}

static void dots(mx_rows rows, mx_rows others, float *results) {
    compare(false, rows, others, results);
}

static void squared_distances(mx_rows rows, mx_rows others, float *results) {
    compare(true, rows, others, results);
}

const mx_svm_kernels MX_KERNELS(mx_svm_kernels) = {dots, squared_distances};
