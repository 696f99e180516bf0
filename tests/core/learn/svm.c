#include "learn/svm.h"

#include "base/memory.h"
#include "base/random.h"
#include "learn/calibration.h"
#include "support/svm_cases.h"
#include "support/test.h"

static double plain_kernel(mx_kernel kernel, const float *a, const float *b, int width) {
    double dot = 0, square = 0;
    for (int i = 0; i < width; i++) {
        dot += (double)a[i] * b[i];
        square += pow(a[i] - b[i], 2);
    }
    const double each[MX_KERNEL_COUNT] = {
        exp(-kernel.gamma * square), kernel.gamma * dot, pow(kernel.gamma * dot + 1, 2),
        pow(kernel.gamma * dot + 1, 3), 1 - square / (square + 1 / kernel.gamma)};
    return each[kernel.type];
}

TEST(kernels_follow_their_formulas_at_any_size) {
    enum { MOST_WIDTH = 35, MOST_COUNT = 9 };
    float row[MOST_WIDTH], others[MOST_COUNT * MOST_WIDTH];
    mx_random random = mx_random_stream(1, 0);
    for (int i = 0; i < MOST_WIDTH; i++) row[i] = mx_random_normal(&random);
    for (int i = 0; i < MOST_COUNT * MOST_WIDTH; i++) others[i] = mx_random_normal(&random);
    FOR_EACH_SIMD(simd) {
        for (int trial = 0; trial < 5 * MOST_WIDTH; trial++) {
            const int width = 1 + trial / 5, count = 1 + trial % MOST_COUNT;
            const mx_kernel kernel = {(mx_kernel_type)(trial % MX_KERNEL_COUNT), 1 / (float)width};
            float values[MOST_COUNT + 1] = {0};
            values[count] = -7;
            mx_kernel_values(kernel, simd, row, (mx_rows){others, count, width}, values);
            assert_near(values[count], -7, 0);
            for (ptrdiff_t i = 0; i < count; i++)
                assert_near(values[i], plain_kernel(kernel, row, others + i * width, width), 1e-4);
        }
    }
}

TEST(a_table_has_the_bits_of_each_row_alone) {
    enum { ROWS = 7, OTHERS = 5, WIDTH = 19 };
    float values[(ROWS + OTHERS) * WIDTH], table[ROWS][OTHERS], alone[OTHERS];
    mx_random random = mx_random_stream(2, 0);
    for (int i = 0; i < MX_COUNT(values); i++) values[i] = mx_random_normal(&random);
    const mx_rows rows = {values, ROWS, WIDTH},
                  others = {&values[(ptrdiff_t)ROWS * WIDTH], OTHERS, WIDTH};
    FOR_EACH_SIMD(simd) {
        for (mx_kernel_type type = 0; type < MX_KERNEL_COUNT; type++) {
            const mx_kernel kernel = {type, 0.05F};
            mx_kernel_table(kernel, simd, rows, others, (float *)table);
            for (ptrdiff_t row = 0; row < ROWS; row++) {
                mx_kernel_values(kernel, simd, values + row * WIDTH, others, alone);
                assert_memory_equal(table[row], alone, sizeof alone);
            }
        }
    }
}

/* The rows are moved by 3, and the centre moves them back. */
static mx_svm make_case(mx_kernel_type type) {
    const svm_case *recorded = &SVM_CASES[type];
    mx_svm svm;
    assert_ok(mx_svm_allocate(&svm, (mx_svm_shape){CASE_ROWS, CASE_WIDTH, CASE_CLASSES}, &error));
    svm.kernel = (mx_kernel){type, type == MX_KERNEL_LINEAR ? 1 : CASE_GAMMA};
    for (int i = 0; i < CASE_WIDTH; i++) svm.centre[i] = 3;
    for (int row = 0; row < CASE_ROWS; row++) {
        const int own = svm.classes[row] = row % CASE_CLASSES;
        for (int i = 0; i < CASE_WIDTH; i++) svm.vectors[row * CASE_WIDTH + i] = case_value(row, i);
        for (int rival = 0; rival < CASE_CLASSES - 1; rival++)
            svm.weights[row * CASE_CLASSES + rival + (rival >= own)] = recorded->alphas[row][rival];
    }
    svm.offsets[1] = -recorded->rho[0];
    svm.offsets[2] = -recorded->rho[1];
    svm.offsets[5] = -recorded->rho[2];
    return svm;
}

TEST(decisions_are_libsvms_with_every_kernel) {
    static const int pairs[CASE_PAIRS][2] = {{0, 1}, {0, 2}, {1, 2}};
    for (mx_kernel_type type = 0; type < MX_KERNEL_COUNT; type++) {
        mx_svm svm = make_case(type);
        float scratch[32], row[CASE_WIDTH];
        assert_true(mx_svm_scratch_floats(&svm) <= 32);
        for (int probe = 0; probe < CASE_PROBES; probe++) {
            for (int i = 0; i < CASE_WIDTH; i++) row[i] = 3 + case_value(CASE_ROWS + probe, i);
            FOR_EACH_SIMD(simd) {
                const float *decisions = mx_svm_decide(&svm, simd, row, scratch);
                for (int pair = 0; pair < CASE_PAIRS; pair++) {
                    const int first = pairs[pair][0], second = pairs[pair][1];
                    const float expected = SVM_CASES[type].decisions[probe][pair];
                    assert_near(decisions[first * CASE_CLASSES + second], expected, 1e-4);
                    assert_near(decisions[second * CASE_CLASSES + first], -expected, 1e-4);
                }
            }
        }
        mx_svm_free(&svm);
    }
}

TEST(pairs_that_agree_give_their_probabilities_back) {
    const float truth[4] = {0.1F, 0.6F, 0.05F, 0.25F}, row[1] = {0};
    mx_svm svm;
    assert_ok(mx_svm_allocate(&svm, (mx_svm_shape){1, 1, 4}, &error));
    svm.kernel.gamma = 1;
    for (int i = 0; i < 16; i++) svm.offsets[i] = logf(truth[i / 4]);
    float scratch[18], scores[4];
    /* The odds of a pair are exp(2 x its decision), so these are the squares' shares. */
    mx_svm_scores(&svm, mx_best_simd(), row, scratch, scores);
    mx_softmax(scores, 4, 2, scores);
    for (int i = 0; i < 4; i++) assert_near(scores[i], truth[i], 1e-6);

    svm.offsets[1] = 1e30F;
    mx_svm_scores(&svm, mx_best_simd(), row, scratch, scores);
    for (int i = 0; i < 4; i++) assert_true(isfinite(scores[i]));
    mx_svm_free(&svm);
}

TEST(an_impossible_machine_is_refused) {
    mx_svm svm;
    assert_fails(mx_svm_allocate(&svm, (mx_svm_shape){3, 2, 65}, &error), MX_ERROR_INPUT,
                 "65 classes");
    svm = make_case(MX_KERNEL_CUBIC);
    assert_ok(mx_svm_check(&svm, &error));
    svm.vectors[CASE_ROWS * CASE_WIDTH - 1] = NAN;
    assert_fails(mx_svm_check(&svm, &error), MX_ERROR_INPUT, "not finite");
    svm.classes[4] = CASE_CLASSES;
    assert_fails(mx_svm_check(&svm, &error), MX_ERROR_INPUT, "vector 4");
    svm.kernel.gamma = -1;
    assert_fails(mx_svm_check(&svm, &error), MX_ERROR_INPUT, "gamma");
    mx_svm_free(&svm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_follow_their_formulas_at_any_size),
        cmocka_unit_test(a_table_has_the_bits_of_each_row_alone),
        cmocka_unit_test(decisions_are_libsvms_with_every_kernel),
        cmocka_unit_test(pairs_that_agree_give_their_probabilities_back),
        cmocka_unit_test(an_impossible_machine_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
