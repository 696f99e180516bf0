#include "learn/knn_kernels.h"

#include "base/simd_integer.h"

enum { BLOCK = MX_KNN_BLOCK_ROWS, QUERIES = MX_KNN_TILE_QUERIES, TILE_VECTORS = 2 };

/* A panel is [block][pair][row], with a pair's two levels in the halves of a number. */
static inline uint32_t *panel_at(uint32_t *panel, ptrdiff_t row, int pair_count) {
    return panel + row / BLOCK * BLOCK * pair_count + row % BLOCK;
}

static inline void pair_block(const uint8_t *restrict low, const uint8_t *restrict high,
                              uint32_t *restrict to) {
    for (int i = 0; i < BLOCK; i++) to[i] = low[i] | (uint32_t)high[i] << 16;
}

static void fill_panel(const mx_knn_table *table, mx_knn_change change, uint32_t *panel) {
    const ptrdiff_t stride = table->stride;
    for (ptrdiff_t pair = 0; pair < change.pair_count; pair++) {
        const uint8_t *low = table->levels + change.features[2 * pair] * stride;
        const uint8_t *high = table->levels + change.features[2 * pair + 1] * stride;
        for (ptrdiff_t row = 0; row < stride; row += BLOCK)
            pair_block(low + row, high + row, panel + row * change.pair_count + pair * BLOCK);
    }
}

static inline void apply(mx_knn_change change, mx_ivec sum, uint32_t *to) {
    ivec_store(to, change.removes ? ivec_sub(ivec_load(to), sum) : ivec_add(ivec_load(to), sum));
}

static void change_squares(mx_knn_change change, const uint32_t *rows, uint32_t *squares) {
    mx_ivec sum = ivec_splat(0);
    for (int pair = 0; pair < change.pair_count; pair++, rows += BLOCK)
        sum = ivec_add(sum, ivec_dot_halves(ivec_load(rows), ivec_load(rows)));
    apply(change, sum, squares);
}

static inline void change_tile(mx_knn_change change, const uint32_t *queries, const uint32_t *rows,
                               uint32_t *products, ptrdiff_t stride) {
    mx_ivec sums[QUERIES][TILE_VECTORS];
    for (int i = 0; i < QUERIES; i++) sums[i][0] = sums[i][1] = ivec_splat(0);
    for (int pair = 0; pair < change.pair_count; pair++, queries += BLOCK, rows += BLOCK) {
        const mx_ivec left = ivec_load(rows), right = ivec_load(rows + MX_LANES);
        for (int i = 0; i < QUERIES; i++) {
            const mx_ivec query = ivec_splat(queries[i]);
            sums[i][0] = ivec_add(sums[i][0], ivec_dot_halves(query, left));
            sums[i][1] = ivec_add(sums[i][1], ivec_dot_halves(query, right));
        }
    }
    for (int i = 0; i < QUERIES; i++) {
        apply(change, sums[i][0], products + i * stride);
        apply(change, sums[i][1], products + i * stride + MX_LANES);
    }
}

static void change_sums(const mx_knn_table *table, mx_knn_change change, uint32_t *panel,
                        mx_knn_sums sums) {
    const ptrdiff_t stride = table->stride;
    fill_panel(table, change, panel);
    for (int row = 0; row < stride; row += MX_LANES)
        change_squares(change, panel_at(panel, row, change.pair_count), sums.squares + row);
    for (int row = 0; row < stride; row += TILE_VECTORS * MX_LANES) {
        const int end = row + TILE_VECTORS * MX_LANES;
        for (int query = 0; query < table->query_count && table->first_candidates[query] < end;
             query += QUERIES)
            change_tile(change, panel_at(panel, query, change.pair_count),
                        panel_at(panel, row, change.pair_count),
                        sums.products + query * stride + row, stride);
    }
}

const mx_knn_kernels MX_KERNELS(mx_knn_kernels) = {change_sums};
