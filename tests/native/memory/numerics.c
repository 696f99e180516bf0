/* The parts of the core that callers use apart from a model or an analyzer. */
#include "support/failing_memory.h"

#include "learn/bootstrap.h"
#include "learn/pso.h"
#include "learn/splits.h"
#include "learn/spotting.h"
#include "motion/evm.h"
#include "motion/farneback.h"
#include "motion/tvl1.h"

enum { WIDTH = 40, HEIGHT = 33, ROWS = 12, FEATURES = 5 };

static bool open_motion(const void *context, mx_error *error) {
    (void)context;
    const mx_tvl1_settings for_tvl1 = mx_default_tvl1_settings(WIDTH, HEIGHT);
    const mx_farneback_settings for_farneback = mx_default_farneback_settings();
    const mx_evm_settings for_evm = mx_default_evm_settings(WIDTH, HEIGHT, 3);
    mx_flow flow = {0};
    mx_tvl1 *tvl1 = NULL;
    mx_farneback *farneback = NULL;
    mx_evm *evm = NULL;
    bool ok = mx_flow_allocate(&flow, WIDTH, HEIGHT, error) &&
              mx_tvl1_open(&for_tvl1, &tvl1, error) &&
              mx_farneback_open(&for_farneback, (mx_size){WIDTH, HEIGHT}, mx_best_simd(),
                                &farneback, error) &&
              mx_evm_open(&for_evm, &evm, error);
    mx_evm_close(evm);
    mx_farneback_close(farneback);
    mx_tvl1_close(tvl1);
    mx_flow_free(&flow);
    return ok;
}

TEST(flow_and_magnification) { fail_each_allocation(open_motion, NULL); }

static bool select_features(const void *context, mx_error *error) {
    (void)context;
    float values[ROWS * FEATURES], weights[ROWS];
    int labels[ROWS], groups[ROWS];
    for (int i = 0; i < ROWS * FEATURES; i++) values[i] = (float)(i % 7) / 7;
    for (int i = 0; i < ROWS; i++) weights[i] = 1, labels[i] = i % 2, groups[i] = i / 2;
    const mx_knn_rows rows = {{values, ROWS, FEATURES}, labels, groups, weights};
    const mx_parallel serial = {0};
    mx_selection selection = {0};
    bool ok = mx_fit_scaling(rows.features, mx_best_simd(), &selection, error) &&
              mx_pso_select(&(mx_swarm_search){{3, 2}, 1, &serial}, &rows, mx_best_simd(),
                            &selection, error);
    mx_selection_free(&selection);
    return ok;
}

TEST(scaling_and_selection) { fail_each_allocation(select_features, NULL); }

static bool evaluate(const void *context, mx_error *error) {
    (void)context;
    const int subjects[] = {0, 1, 2, 2};
    int folds[MX_COUNT(subjects)];
    mx_verdict verdicts[] = {{0, 0, 0}, {1, 1, 0}, {2, 1, 1}};
    mx_span truth = {.onset = 2, .offset = 9}, found = truth;
    return mx_split_by_subject(subjects, MX_COUNT(subjects), 2, 1, folds, error) &&
           mx_bootstrap(verdicts, MX_COUNT(verdicts), 2, &(mx_intervals){0}, error) &&
           mx_spotting_match((mx_spans){&truth, 1}, (mx_spans){&found, 1}, error);
}

TEST(splits_intervals_and_matching) { fail_each_allocation(evaluate, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flow_and_magnification),
        cmocka_unit_test(scaling_and_selection),
        cmocka_unit_test(splits_intervals_and_matching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
