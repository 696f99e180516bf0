#include "train/svm_training.h"

#include "base/memory.h"
#include "support/svm_cases.h"
#include "support/test.h"

#if MX_HAS_LIBSVM
#include <svm.h>

enum { MOST_ROWS = 90, PROBES = 20 };

static float values[MOST_ROWS + PROBES][CASE_WIDTH];
static int labels[MOST_ROWS];

/* LIBSVM on its own: with its own kernels, and for the one that it lacks, the formula. */
typedef struct {
    struct svm_node nodes[MOST_ROWS + PROBES][MOST_ROWS + 2], *rows[MOST_ROWS];
    double targets[MOST_ROWS];
    struct svm_model *model;
} reference;

static reference theirs;

static void fill_nodes(mx_kernel kernel, int row, int count) {
    struct svm_node *node = theirs.nodes[row];
    if (kernel.type == MX_KERNEL_RATIONAL) {
        *node++ = (struct svm_node){0, row + 1};
        for (int other = 0; other < count; other++) {
            double square = 0;
            for (int i = 0; i < CASE_WIDTH; i++)
                square += pow(values[row][i] - values[other][i], 2);
            *node++ = (struct svm_node){other + 1, 1 - square / (square + 1 / kernel.gamma)};
        }
    } else {
        for (int i = 0; i < CASE_WIDTH; i++) *node++ = (struct svm_node){i + 1, values[row][i]};
    }
    node->index = -1;
}

static void say_nothing(const char *text) { (void)text; }

static void train_theirs(mx_kernel kernel, int count, struct svm_parameter parameters) {
    static const int types[MX_KERNEL_COUNT] = {RBF, LINEAR, POLY, POLY, PRECOMPUTED};
    for (int row = 0; row < count + PROBES; row++) fill_nodes(kernel, row, count);
    for (int row = 0; row < count; row++) {
        theirs.rows[row] = theirs.nodes[row];
        theirs.targets[row] = labels[row];
    }
    parameters.kernel_type = types[kernel.type];
    parameters.degree = kernel.type == MX_KERNEL_CUBIC ? 3 : 2;
    parameters.gamma = kernel.gamma;
    parameters.coef0 = 1;
    parameters.cache_size = 10;
    parameters.eps = 1e-8;
    /* Scaling a linear kernel is the same as scaling the cost. */
    if (kernel.type == MX_KERNEL_LINEAR) parameters.C *= kernel.gamma;
    svm_set_print_string_function(say_nothing);
    theirs.model =
        svm_train(&(struct svm_problem){count, theirs.targets, theirs.rows}, &parameters);
}

static void fill_values(void) {
    for (int row = 0; row < MOST_ROWS + PROBES; row++)
        for (int i = 0; i < CASE_WIDTH; i++) values[row][i] = case_value(row, i);
    for (int row = 0; row < MOST_ROWS; row++) labels[row] = row % CASE_CLASSES;
}

static svm_case take_case(mx_kernel_type type) {
    svm_case taken = {0};
    train_theirs((mx_kernel){type, type == MX_KERNEL_LINEAR ? 1 : CASE_GAMMA}, CASE_ROWS,
                 (struct svm_parameter){.C = 1});
    for (int vector = 0; vector < theirs.model->l; vector++)
        for (int rival = 0; rival < CASE_CLASSES - 1; rival++)
            taken.alphas[theirs.model->sv_indices[vector] - 1][rival] =
                (float)fabs(theirs.model->sv_coef[rival][vector]);
    for (int probe = 0; probe < CASE_PROBES; probe++) {
        double decisions[CASE_PAIRS];
        svm_predict_values(theirs.model, theirs.nodes[CASE_ROWS + probe], decisions);
        for (int pair = 0; pair < CASE_PAIRS; pair++) {
            taken.rho[pair] = (float)theirs.model->rho[pair];
            taken.decisions[probe][pair] = (float)decisions[pair];
        }
    }
    svm_free_and_destroy_model(&theirs.model);
    return taken;
}

TEST(the_recorded_cases_are_libsvms) {
    fill_values();
    for (mx_kernel_type type = 0; type < MX_KERNEL_COUNT; type++) {
        const svm_case taken = take_case(type), *recorded = &SVM_CASES[type];
        for (int row = 0; row < CASE_ROWS; row++)
            for (int rival = 0; rival < CASE_CLASSES - 1; rival++)
                assert_near(recorded->alphas[row][rival], taken.alphas[row][rival], 1e-5);
        for (int pair = 0; pair < CASE_PAIRS; pair++) {
            assert_near(recorded->rho[pair], taken.rho[pair], 1e-5);
            for (int probe = 0; probe < CASE_PROBES; probe++)
                assert_near(recorded->decisions[probe][pair], taken.decisions[probe][pair], 1e-5);
        }
    }
}

/* Returns the gamma that goes with the centred rows. */
static float centre_values(void) {
    double squares = 0;
    for (int i = 0; i < CASE_WIDTH; i++) {
        double sum = 0;
        for (int row = 0; row < MOST_ROWS; row++) sum += values[row][i];
        for (int row = 0; row < MOST_ROWS + PROBES; row++)
            values[row][i] -= (float)(sum / MOST_ROWS);
        for (int row = 0; row < MOST_ROWS; row++) squares += pow(values[row][i], 2);
    }
    return (float)(MOST_ROWS / squares);
}

static void assert_same_decisions(const mx_svm *svm, int row, float *scratch) {
    enum { CLASSES = 4 };
    float raw[CASE_WIDTH];
    double decisions[CLASSES * (CLASSES - 1) / 2], *expected = decisions;
    for (int i = 0; i < CASE_WIDTH; i++) raw[i] = case_value(row, i);
    svm_predict_values(theirs.model, theirs.nodes[row], decisions);
    const float *ours = mx_svm_decide(svm, mx_best_simd(), raw, scratch);
    const int *label = theirs.model->label;
    assert_int_equal(theirs.model->nr_class, CLASSES);
    for (int i = 0; i < CLASSES; i++)
        for (int j = i + 1; j < CLASSES; j++)
            assert_near(ours[label[i] * CLASSES + label[j]], *expected++, 5e-3);
}

/* The classes are of unequal size, overlap, and first appear out of order. */
TEST(training_gives_libsvms_decisions_with_every_kernel) {
    static const int pattern[] = {2, 3, 0, 2, 1, 0, 2, 3, 2};
    double weights[] = {9.0 / (4 * 2), 9.0 / (4 * 1), 9.0 / (4 * 4), 9.0 / (4 * 2)};
    for (mx_kernel_type type = 0; type < MX_KERNEL_COUNT; type++) {
        fill_values();
        for (int row = 0; row < MOST_ROWS; row++) labels[row] = pattern[row % MX_COUNT(pattern)];
        mx_svm svm;
        mx_rows rows = {values[0], MOST_ROWS, CASE_WIDTH};
        assert_ok(mx_train_svm(rows, type, &(mx_svm_question){labels, 4, true, 2}, &svm, &error));
        assert_ok(mx_svm_check(&svm, &error));
        train_theirs(
            (mx_kernel){type, centre_values()}, MOST_ROWS,
            (struct svm_parameter){
                .C = 2, .nr_weight = 4, .weight_label = (int[]){0, 1, 2, 3}, .weight = weights});
        float scratch[MOST_ROWS + CASE_WIDTH + 16];
        for (int probe = 0; probe < PROBES; probe++)
            assert_same_decisions(&svm, MOST_ROWS + probe, scratch);
        svm_free_and_destroy_model(&theirs.model);
        mx_svm_free(&svm);
    }
}

TEST(rows_left_out_get_the_scores_that_the_fitted_svm_gives_them) {
    enum { CLASSES = 3 };
    fill_values();
    for (int row = 0; row < MOST_ROWS; row++) labels[row] = row % 4 - 1;
    const mx_svm_question question = {labels, CLASSES, true, 1};
    mx_svm_trainer *trainer;
    mx_svm svm;
    float tested[MOST_ROWS * CLASSES], scratch[MOST_ROWS + CASE_WIDTH + 16], scores[CLASSES];
    assert_ok(mx_svm_trainer_open((mx_rows){values[0], MOST_ROWS, CASE_WIDTH}, MX_KERNEL_GAUSSIAN,
                                  &(mx_parallel){0}, &trainer, &error));
    assert_ok(mx_svm_trainer_test(trainer, &question, tested, &error));
    assert_ok(mx_svm_trainer_fit(trainer, &question, &svm, &error));
    for (ptrdiff_t row = 0; row < MOST_ROWS; row += 4) {
        mx_svm_scores(&svm, mx_best_simd(), values[row], scratch, scores);
        assert_memory_equal(tested + row * CLASSES, scores, sizeof scores);
    }
    mx_svm_free(&svm);
    mx_svm_trainer_close(trainer);
}

TEST(a_class_with_no_row_never_wins_even_among_equal_rows) {
    memset(values, 0, sizeof values);
    for (int present = 1; present <= 2; present++) {
        for (int row = 0; row < 6; row++) labels[row] = 2 - row % present;
        mx_svm svm;
        mx_rows rows = {values[0], 6, CASE_WIDTH};
        assert_ok(mx_train_svm(rows, MX_KERNEL_GAUSSIAN, &(mx_svm_question){labels, 3, true, 1},
                               &svm, &error));
        assert_ok(mx_svm_check(&svm, &error));
        float scratch[32], scores[3];
        mx_svm_scores(&svm, mx_best_simd(), values[0], scratch, scores);
        assert_true(scores[2] > scores[0]);
        mx_svm_free(&svm);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recorded_cases_are_libsvms),
        cmocka_unit_test(training_gives_libsvms_decisions_with_every_kernel),
        cmocka_unit_test(rows_left_out_get_the_scores_that_the_fitted_svm_gives_them),
        cmocka_unit_test(a_class_with_no_row_never_wins_even_among_equal_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

TEST(a_build_without_libsvm_says_so) {
    assert_fails(mx_svm_training_check(&error), MX_ERROR_UNAVAILABLE, "no LIBSVM");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_build_without_libsvm_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
