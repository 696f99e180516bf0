/* A lane is a row. Rather than follow each row's path, which needs gathers, every node picks
 * between its two subtrees for all rows at once. */
#include "learn/trees_kernels.h"

#include "base/simd.h"

typedef struct {
    const int32_t *tests;
    const float *thresholds, *leaves;
    const float *columns;
} tree_view;

static inline mx_vec pick(const tree_view *tree, int node, mx_vec left, mx_vec right) {
    mx_vec values = vec_load(tree->columns + (ptrdiff_t)tree->tests[node] * MX_TREE_BLOCK_ROWS);
    return vec_select(vec_less(values, vec_splat(tree->thresholds[node])), left, right);
}

static inline mx_vec pick_leaf(const tree_view *tree, int node, int leaf) {
    return pick(tree, node, vec_splat(tree->leaves[leaf]), vec_splat(tree->leaves[leaf + 1]));
}

/* The usual depth, held in registers. */
static inline mx_vec evaluate_depth_3(const tree_view *tree) {
    return pick(tree, 0, pick(tree, 1, pick_leaf(tree, 3, 0), pick_leaf(tree, 4, 2)),
                pick(tree, 2, pick_leaf(tree, 5, 4), pick_leaf(tree, 6, 6)));
}

static mx_vec evaluate(const tree_view *tree, int depth) {
    mx_vec level[1 << (MX_MAX_TREE_DEPTH - 1)];
    int width = 1 << (depth - 1);
    level[0] = pick_leaf(tree, width - 1, 0);
    for (int i = 1; i < width; i++) level[i] = pick_leaf(tree, width - 1 + i, 2 * i);
    for (width /= 2; width > 0; width /= 2)
        for (int i = 0, left = 0; i < width; i++, left += 2)
            level[i] = pick(tree, width - 1 + i, level[left], level[left + 1]);
    return level[0];
}

static void add_block(const mx_trees *trees, const float *columns, float *margins) {
    const mx_trees_shape shape = trees->shape;
    const int nodes = mx_trees_nodes_each(trees);
    tree_view tree = {trees->tests, trees->thresholds, trees->leaves, columns};
    for (int round = 0; round < shape.count / shape.class_count; round++) {
        float *sums = margins;
        for (int label = 0; label < shape.class_count; label++, sums += MX_TREE_BLOCK_ROWS) {
            for (int row = 0; row < MX_TREE_BLOCK_ROWS; row += MX_LANES) {
                tree.columns = columns + row;
                mx_vec leaf =
                    shape.depth == 3 ? evaluate_depth_3(&tree) : evaluate(&tree, shape.depth);
                vec_store(sums + row, vec_add(vec_load(sums + row), leaf));
            }
            tree.tests += nodes;
            tree.thresholds += nodes;
            tree.leaves += nodes + 1;
        }
    }
}

const mx_trees_kernels MX_KERNELS(mx_trees_kernels) = {.add_block = add_block};
