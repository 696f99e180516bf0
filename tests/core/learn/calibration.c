#include "learn/calibration.h"

#include "base/random.h"
#include "support/test.h"

enum { COUNT = 4000, CLASSES = 3 };
static float scores[COUNT * CLASSES];
static int labels[COUNT];

TEST(softmax_survives_large_scores) {
    float values[] = {1000, 1000 + 2 * logf(3), -1000};
    mx_softmax(values, 3, 2, values);
    assert_near(values[0], 0.25, 1e-4);
    assert_near(values[1], 0.75, 1e-4);
    assert_near(values[2], 0, 0);
}

TEST(the_temperature_that_drew_the_labels_is_found) {
    const float temperatures[] = {0.1F, 3};
    for (int t = 0; t < 2; t++) {
        mx_random random = mx_random_stream(2, (uint64_t)t);
        for (int i = 0; i < COUNT; i++) {
            float noisy[CLASSES]; /* the Gumbel trick draws from a softmax */
            for (int k = 0; k < CLASSES; k++) {
                float logit = 2 * mx_random_normal(&random);
                scores[i * CLASSES + k] = logit * temperatures[t];
                noisy[k] = logit - logf(-logf(mx_random_uniform(&random, 1e-7F, 0.9999999F)));
            }
            labels[i] = i % 10 == 0 ? -1 : mx_argmax(noisy, CLASSES);
        }
        float found = mx_fit_temperature((mx_labelled_scores){scores, labels, COUNT, CLASSES});
        assert_near(found / temperatures[t], 1, 0.07);
    }
}

/* Laplace's rule of succession gives 9/10 after eight successes. */
TEST(a_few_right_answers_give_no_certainty) {
    for (ptrdiff_t i = 0; i < 8; i++) {
        labels[i] = 0;
        scores[2 * i] = 5;
        scores[2 * i + 1] = 0;
    }
    float probabilities[2];
    mx_softmax(scores, 2, mx_fit_temperature((mx_labelled_scores){scores, labels, 8, 2}),
               probabilities);
    assert_near(probabilities[0], 0.9, 1e-3);
    assert_near(mx_fit_temperature((mx_labelled_scores){scores, labels, 0, 2}), 1, 0);
}

static mx_platt fit_drawn(mx_platt truth, int count) {
    mx_random random = mx_random_stream(3, 0);
    for (int i = 0; i < count; i++) {
        scores[i] = 4 * mx_random_normal(&random);
        labels[i] = i % 10 == 0 ? -1 : mx_random_chance(&random, mx_platt_apply(truth, scores[i]));
    }
    return mx_fit_platt((mx_labelled_scores){scores, labels, count, 1}, (mx_platt){.slope = 1});
}

TEST(the_sigmoid_that_drew_the_labels_is_found) {
    mx_platt found = fit_drawn((mx_platt){0.5F, -1.5F}, COUNT);
    assert_near(found.slope, 0.5, 0.05);
    assert_near(found.offset, -1.5, 0.15);
}

TEST(platt_scaling_never_guesses_or_reverses) {
    const mx_platt fits[] = {fit_drawn((mx_platt){0.5F, 0}, 9), fit_drawn((mx_platt){-1, 0}, 200)};
    for (int i = 0; i < 2; i++) {
        assert_near(fits[i].slope, 1, 0);
        assert_near(fits[i].offset, 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(softmax_survives_large_scores),
        cmocka_unit_test(the_temperature_that_drew_the_labels_is_found),
        cmocka_unit_test(a_few_right_answers_give_no_certainty),
        cmocka_unit_test(the_sigmoid_that_drew_the_labels_is_found),
        cmocka_unit_test(platt_scaling_never_guesses_or_reverses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
