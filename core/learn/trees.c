#include "learn/trees.h"

#include "base/memory.h"
#include "learn/trees_kernels.h"

#include <math.h>
#include <string.h>

/* Deeper than this, testing every node costs more than walking each row's own path. */
enum { DEEPEST_BLOCK_TREE = 5 };

bool mx_trees_allocate(mx_trees *trees, mx_trees_shape shape, mx_error *error) {
    *trees = (mx_trees){0};
    if (shape.depth < 1 || shape.depth > MX_MAX_TREE_DEPTH)
        return mx_fail(error, MX_ERROR_INPUT, "expected trees of depth 1 to %d, got %d",
                       MX_MAX_TREE_DEPTH, shape.depth);
    if (shape.feature_count < 1 || shape.feature_count > MX_MAX_TREE_FEATURES)
        return mx_fail(error, MX_ERROR_INPUT, "expected trees over 1 to %d features, got %d",
                       MX_MAX_TREE_FEATURES, shape.feature_count);
    if (shape.class_count < 1 || shape.count < 1 || shape.count % shape.class_count != 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected equally many trees for each of %d classes, got %d trees",
                       shape.class_count, shape.count);
    trees->shape = shape;
    size_t count = (size_t)shape.count, nodes = (size_t)mx_trees_nodes_each(trees);
    trees->tests = mx_allocate(count, nodes * sizeof(int32_t), error);
    trees->thresholds = mx_allocate(count, nodes * sizeof(float), error);
    trees->leaves = mx_allocate(count, (nodes + 1) * sizeof(float), error);
    if (trees->tests && trees->thresholds && trees->leaves) return true;
    mx_trees_free(trees);
    return false;
}

void mx_trees_free(mx_trees *trees) {
    mx_free(trees->tests);
    mx_free(trees->thresholds);
    mx_free(trees->leaves);
    *trees = (mx_trees){0};
}

bool mx_trees_check(const mx_trees *trees, mx_error *error) {
    const int nodes = mx_trees_nodes_each(trees), features = trees->shape.feature_count;
    for (int i = 0; i < trees->shape.count * nodes; i++) {
        if (trees->tests[i] < 0 || trees->tests[i] >= 2 * features)
            return mx_fail(error, MX_ERROR_INPUT,
                           "tree %d tests a feature that is not among the %d", i / nodes, features);
        if (!isfinite(trees->thresholds[i]))
            return mx_fail(error, MX_ERROR_INPUT, "tree %d has a threshold that is not finite",
                           i / nodes);
    }
    for (int i = 0; i < trees->shape.count * (nodes + 1); i++)
        if (!isfinite(trees->leaves[i]))
            return mx_fail(error, MX_ERROR_INPUT, "tree %d has a leaf that is not finite",
                           i / (nodes + 1));
    return true;
}

void mx_trees_set_split(mx_trees *trees, int tree, int node, mx_tree_split split) {
    int at = tree * mx_trees_nodes_each(trees) + node;
    trees->tests[at] = split.feature + (split.missing_goes_left ? trees->shape.feature_count : 0);
    trees->thresholds[at] = split.threshold;
}

void mx_trees_set_leaf(mx_trees *trees, int tree, int node, float value) {
    const int nodes = mx_trees_nodes_each(trees);
    int first = node, last = node;
    while (first < nodes) {
        first = 2 * first + 1;
        last = 2 * last + 2;
    }
    for (int at = first; at <= last; at++) trees->leaves[tree * (nodes + 1) + at - nodes] = value;
}

size_t mx_trees_scratch_floats(const mx_trees *trees) {
    return (size_t)(2 * trees->shape.feature_count + trees->shape.class_count) * MX_TREE_BLOCK_ROWS;
}

/* Writes the value for each test, `step` floats apart. NaN is below no threshold, so it goes right
 * as it is, and left as minus infinity. */
static void spread_row(const float *row, int feature_count, ptrdiff_t step, float *values) {
    for (int i = 0; i < feature_count; i++) {
        values[i * step] = row[i];
        values[(feature_count + i) * step] = isnan(row[i]) ? -INFINITY : row[i];
    }
}

static inline void walk(const mx_trees *trees, int depth, const float *values, float *margins) {
    const int nodes = (1 << depth) - 1, class_count = trees->shape.class_count;
    for (int label = 0; label < class_count; label++) {
        float sum = 0;
        for (ptrdiff_t tree = label; tree < trees->shape.count; tree += class_count) {
            const int32_t *tests = trees->tests + tree * nodes;
            const float *thresholds = trees->thresholds + tree * nodes;
            ptrdiff_t node = 0;
            for (int level = 0; level < depth; level++)
                node = 2 * node + 2 - (values[tests[node]] < thresholds[node]);
            sum += trees->leaves[tree * (nodes + 1) + node - nodes];
        }
        margins[label] = sum;
    }
}

static void evaluate_row(const mx_trees *trees, const float *row, float *scratch, float *margins) {
    spread_row(row, trees->shape.feature_count, 1, scratch);
    /* A constant lets the compiler unroll the usual depth. */
    if (trees->shape.depth == 3)
        walk(trees, 3, scratch, margins);
    else
        walk(trees, trees->shape.depth, scratch, margins);
}

static void evaluate_block(const mx_trees *trees, mx_simd simd, const float *rows, float *scratch,
                           float *margins) {
    const ptrdiff_t features = trees->shape.feature_count, classes = trees->shape.class_count;
    float *sums = scratch + 2 * features * MX_TREE_BLOCK_ROWS;
    for (int row = 0; row < MX_TREE_BLOCK_ROWS; row++)
        spread_row(rows + row * features, (int)features, MX_TREE_BLOCK_ROWS, scratch + row);
    memset(sums, 0, (size_t)classes * MX_TREE_BLOCK_ROWS * sizeof *sums);
    MX_PICK_KERNELS(mx_trees_kernels, simd)->add_block(trees, scratch, sums);
    for (int row = 0; row < MX_TREE_BLOCK_ROWS; row++)
        for (int label = 0; label < classes; label++)
            margins[row * classes + label] = sums[label * MX_TREE_BLOCK_ROWS + row];
}

void mx_trees_margins(const mx_trees *trees, mx_simd simd, const float *rows, int row_count,
                      float *scratch, float *margins) {
    const ptrdiff_t features = trees->shape.feature_count, classes = trees->shape.class_count;
    int row = 0;
    if (trees->shape.depth <= DEEPEST_BLOCK_TREE)
        for (; row + MX_TREE_BLOCK_ROWS <= row_count; row += MX_TREE_BLOCK_ROWS)
            evaluate_block(trees, simd, rows + row * features, scratch, margins + row * classes);
    for (; row < row_count; row++)
        evaluate_row(trees, rows + row * features, scratch, margins + row * classes);
}
