#include "learn/trees.h"

#include "base/memory.h"
#include "base/random.h"
#include "support/test.h"

enum { FEATURES = 7, CLASSES = 3, TREES = 12, ROWS = 37, MOST_NODES = 2 << MX_MAX_TREE_DEPTH };

/* The reference: trees that end where they end, walked with branches. */
typedef struct {
    bool is_leaf;
    float value;
    mx_tree_split split;
} plain_node;

static plain_node plain[TREES][MOST_NODES];

/* Whole numbers, so that values often equal thresholds. */
static float small_number(mx_random *random) { return (float)(mx_random_below(random, 7) - 3); }

static void grow(mx_trees *trees, int tree, mx_random *random) {
    bool reached[MOST_NODES] = {true};
    for (int node = 0; node < 2 * mx_trees_leaves_each(trees) - 1; node++) {
        if (!reached[node]) continue;
        plain_node *own = &plain[tree][node];
        own->is_leaf = node >= mx_trees_nodes_each(trees) || mx_random_chance(random, 0.15F);
        own->value = mx_random_normal(random);
        own->split.feature = mx_random_below(random, FEATURES);
        own->split.threshold = small_number(random);
        own->split.missing_goes_left = mx_random_chance(random, 0.5F);
        if (own->is_leaf) {
            mx_trees_set_leaf(trees, tree, node, own->value);
        } else {
            mx_trees_set_split(trees, tree, node, own->split);
            reached[2 * node + 1] = reached[2 * node + 2] = true;
        }
    }
}

static float plain_margin(const float *row, int label) {
    float sum = 0;
    for (int tree = label; tree < TREES; tree += CLASSES) {
        int node = 0;
        while (!plain[tree][node].is_leaf) {
            mx_tree_split split = plain[tree][node].split;
            float value = row[split.feature];
            bool left = isnan(value) ? split.missing_goes_left : value < split.threshold;
            node = 2 * node + (left ? 1 : 2);
        }
        sum += plain[tree][node].value;
    }
    return sum;
}

static void check_margins(const mx_trees *trees, mx_simd simd, float rows[ROWS][FEATURES]) {
    mx_error ignored;
    float *scratch = mx_allocate(mx_trees_scratch_floats(trees), sizeof(float), &ignored);
    float together[ROWS][CLASSES], alone[CLASSES];
    mx_trees_margins(trees, simd, (const float *)rows, ROWS, scratch, (float *)together);
    for (int row = 0; row < ROWS; row++) {
        mx_trees_margins(trees, simd, rows[row], 1, scratch, alone);
        for (int label = 0; label < CLASSES; label++) {
            assert_near(together[row][label], plain_margin(rows[row], label), 0);
            assert_near(alone[label], together[row][label], 0);
        }
    }
    mx_free(scratch);
}

TEST(margins_match_a_plain_walk_at_every_depth) {
    for (int depth = 1; depth <= MX_MAX_TREE_DEPTH; depth++) {
        mx_random random = mx_random_stream(1, (uint64_t)depth);
        mx_trees trees;
        assert_ok(
            mx_trees_allocate(&trees, (mx_trees_shape){TREES, depth, FEATURES, CLASSES}, &error));
        for (int tree = 0; tree < TREES; tree++) grow(&trees, tree, &random);
        assert_ok(mx_trees_check(&trees, &error));
        float rows[ROWS][FEATURES];
        for (int row = 0; row < ROWS; row++)
            for (int i = 0; i < FEATURES; i++)
                rows[row][i] = mx_random_chance(&random, 0.2F) ? NAN : small_number(&random);
        FOR_EACH_SIMD(simd) check_margins(&trees, simd, rows);
        mx_trees_free(&trees);
    }
}

TEST(impossible_trees_are_refused) {
    mx_trees trees;
    assert_fails(mx_trees_allocate(&trees, (mx_trees_shape){3, 9, 4, 3}, &error), MX_ERROR_INPUT,
                 "depth");
    assert_fails(mx_trees_allocate(&trees, (mx_trees_shape){4, 2, 4, 3}, &error), MX_ERROR_INPUT,
                 "equally many");
    assert_ok(mx_trees_allocate(&trees, (mx_trees_shape){3, 2, 4, 3}, &error));
    mx_trees_set_leaf(&trees, 2, 1, NAN);
    assert_fails(mx_trees_check(&trees, &error), MX_ERROR_INPUT, "tree 2 has a leaf");
    mx_trees_set_split(&trees, 1, 0, (mx_tree_split){.feature = 4, .missing_goes_left = true});
    assert_fails(mx_trees_check(&trees, &error), MX_ERROR_INPUT, "tree 1 tests a feature");
    mx_trees_free(&trees);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(margins_match_a_plain_walk_at_every_depth),
        cmocka_unit_test(impossible_trees_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
