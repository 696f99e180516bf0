/* Boosted decision trees, evaluated as XGBoost does: a value below the threshold goes left, and a
 * missing one (NaN) goes the way that its node names.
 *
 * Every tree is stored complete, at the ensemble's depth, so a walk has no branches. Node n has the
 * children 2n + 1 and 2n + 2. */
#ifndef MX_LEARN_TREES_H
#define MX_LEARN_TREES_H

#include "base/error.h"

enum { MX_MAX_TREE_DEPTH = 8, MX_MAX_TREE_FEATURES = 1 << 16 };

typedef struct {
    int count; /* tree t adds to the margin of class t % class_count */
    int depth, feature_count, class_count;
} mx_trees_shape;

typedef struct {
    mx_trees_shape shape;
    int32_t *tests;    /* per node: its feature, plus feature_count if missing values go left */
    float *thresholds; /* per node */
    float *leaves;
} mx_trees;

static inline int mx_trees_leaves_each(const mx_trees *trees) { return 1 << trees->shape.depth; }
static inline int mx_trees_nodes_each(const mx_trees *trees) {
    return mx_trees_leaves_each(trees) - 1;
}

/* Trees that all give 0. Refuses an impossible shape. */
bool mx_trees_allocate(mx_trees *trees, mx_trees_shape shape, mx_error *error);
void mx_trees_free(mx_trees *trees);
/* Refuses tests of features that do not exist and numbers that are not finite. */
bool mx_trees_check(const mx_trees *trees, mx_error *error);

typedef struct {
    int feature;
    float threshold;
    bool missing_goes_left;
} mx_tree_split;

void mx_trees_set_split(mx_trees *trees, int tree, int node, mx_tree_split split);
/* Ends a tree at `node`, which may lie above the last level. */
void mx_trees_set_leaf(mx_trees *trees, int tree, int node, float value);

/* How many floats of scratch memory mx_trees_margins needs. */
size_t mx_trees_scratch_floats(const mx_trees *trees);
/* Fills class_count margins for each row of feature_count values. A row's margins are the same,
 * bit for bit, alone or in a batch and on every instruction set. */
void mx_trees_margins(const mx_trees *trees, mx_simd simd, const float *rows, int row_count,
                      float *scratch, float *margins);

#endif
