#include "learn/selection_kernels.h"

#include "base/simd.h"

static void find_ranges(mx_rows rows, float *lows, float *highs) {
    memcpy(lows, rows.values, (size_t)rows.width * sizeof *lows);
    memcpy(highs, rows.values, (size_t)rows.width * sizeof *highs);
    for (ptrdiff_t row = 1; row < rows.count; row++) {
        for (int at = 0; at < rows.width; at += MX_LANES) {
            const int rest = rows.width - at;
            const mx_vec values = vec_load_some(rows.values + row * rows.width + at, rest);
            vec_store_some(lows + at, vec_min(vec_load_some(lows + at, rest), values), rest);
            vec_store_some(highs + at, vec_max(vec_load_some(highs + at, rest), values), rest);
        }
    }
}

const mx_selection_kernels MX_KERNELS(mx_selection_kernels) = {find_ranges};
