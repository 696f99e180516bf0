#include "train/boost.h"

#include "base/memory.h"
#include "base/random.h"
#include "support/test.h"

#if MX_HAS_XGBOOST

enum { ROWS = 403, FEATURES = 9, MOST_CLASSES = 4 };
static float features[2 * ROWS * FEATURES], weights[ROWS], margins[2 * ROWS * MOST_CLASSES];
static int labels[2 * ROWS];

/* Features span many magnitudes. Whether some are missing gives the label away, in either
 * direction. The second half of the rows is not trained on. */
static void draw_rows(int class_count) {
    mx_random random = mx_random_stream(5, (uint64_t)class_count);
    for (int row = 0; row < 2 * ROWS; row++) {
        labels[row] = mx_random_below(&random, class_count);
        weights[row % ROWS] = mx_random_uniform(&random, 0.5F, 2);
        for (int i = 0; i < FEATURES; i++) {
            bool tells = i % class_count == labels[row];
            float value = (mx_random_normal(&random) + (float)tells) * powf(100, (float)i - 4);
            bool missing = mx_random_chance(&random, tells == (i % 2) ? 0.3F : 0.05F);
            features[row * FEATURES + i] = missing ? NAN : value;
        }
    }
}

static void assert_same_margins(const mx_booster *booster, const mx_trees *trees) {
    DMatrixHandle matrix;
    const bst_ulong *shape;
    bst_ulong rank;
    const float *expected;
    const char *as_margins = "{\"type\": 1, \"training\": false, \"iteration_begin\": 0,"
                             " \"iteration_end\": 0, \"strict_shape\": true}";
    assert_int_equal(XGDMatrixCreateFromMat(features, (bst_ulong)2 * ROWS, FEATURES, NAN, &matrix),
                     0);
    assert_int_equal(XGBoosterPredictFromDMatrix(mx_booster_handle(booster), matrix, as_margins,
                                                 &shape, &rank, &expected),
                     0);
    mx_error ignored;
    float *scratch = mx_allocate(mx_trees_scratch_floats(trees), sizeof(float), &ignored);
    FOR_EACH_SIMD(simd) {
        mx_trees_margins(trees, simd, features, 2 * ROWS, scratch, margins);
        for (int i = 0; i < 2 * ROWS * trees->shape.class_count; i++)
            assert_near(margins[i], expected[i], 1e-5);
    }
    mx_free(scratch);
    XGDMatrixFree(matrix);
}

TEST(our_trees_predict_as_xgboost_does) {
    const int cases[][2] = {{1, 2}, {3, 3}, {5, 2}, {8, 4}}; /* depth, classes */
    for (int i = 0; i < MX_COUNT(cases); i++) {
        draw_rows(cases[i][1]);
        mx_boost_rows rows = {features, labels, weights, ROWS, FEATURES, cases[i][1]};
        mx_boost_settings settings = {.depth = cases[i][0], .rounds = 25, .rate = 0.3F};
        mx_booster *booster;
        mx_trees trees;
        assert_ok(mx_booster_open(&rows, settings, &booster, &error));
        for (int round = 0; round < settings.rounds; round++)
            assert_ok(mx_booster_grow(booster, &error));
        assert_ok(mx_booster_export(booster, &trees, &error));
        assert_same_margins(booster, &trees);

        int missing_left = 0;
        for (int node = 0; node < trees.shape.count * mx_trees_nodes_each(&trees); node++)
            missing_left += trees.tests[node] >= FEATURES;
        assert_true(missing_left > 0);
        mx_trees_free(&trees);
        mx_booster_close(booster);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(our_trees_predict_as_xgboost_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

TEST(a_build_without_xgboost_says_so) {
    assert_fails(mx_boost_check(&error), MX_ERROR_UNAVAILABLE, "--head softmax");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_build_without_xgboost_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
