#include "learn/fusion.h"

#include "base/random.h"
#include "learn/calibration.h"
#include "support/test.h"

enum { COUNT = 1500, EXPERTS = 3, CLASSES = 3 };
static float scores[COUNT][EXPERTS][CLASSES];
static int labels[COUNT];

static mx_expert_scores first(int count) {
    return (mx_expert_scores){scores[0][0], labels, count, EXPERTS, CLASSES};
}

/* Draws each label with the probabilities that `weights` give. */
static void draw_examples(const float *weights) {
    mx_random random = mx_random_stream(3, 0);
    for (int i = 0; i < COUNT; i++) {
        float chances[CLASSES] = {0};
        for (int at = 0; at < EXPERTS * CLASSES; at++) {
            const float score = scores[i][at / CLASSES][at % CLASSES] =
                2 * mx_random_normal(&random);
            chances[at % CLASSES] += weights[at / CLASSES] * score;
        }
        mx_softmax(chances, CLASSES, 1, chances);
        const float drawn = mx_random_uniform(&random, 0, 1);
        labels[i] = (drawn > chances[0]) + (drawn > chances[0] + chances[1]);
    }
}

TEST(the_weights_that_made_the_labels_are_found) {
    const float truth[EXPERTS] = {1.2F, 0, 0.4F};
    float weights[EXPERTS];
    draw_examples(truth);
    mx_fit_fusion(first(COUNT), weights);
    for (int i = 0; i < EXPERTS; i++) assert_near(weights[i], truth[i], 0.1);
}

TEST(a_misleading_expert_is_ignored_and_not_reversed) {
    float weights[EXPERTS];
    draw_examples((float[]){1, -1, 1});
    mx_fit_fusion(first(200), weights);
    assert_near(weights[1], 0, 0);
    assert_true(weights[0] > 0.3F);
}

TEST(no_examples_give_equal_shares_and_perfect_ones_no_certainty) {
    float weights[EXPERTS];
    mx_fit_fusion(first(0), weights);
    for (int i = 0; i < EXPERTS; i++) assert_near(weights[i], 1.0 / EXPERTS, 1e-6);
    draw_examples((float[]){40, 0, 0});
    mx_fit_fusion(first(20), weights);
    assert_true(weights[0] > weights[1] && weights[0] < 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_weights_that_made_the_labels_are_found),
        cmocka_unit_test(a_misleading_expert_is_ignored_and_not_reversed),
        cmocka_unit_test(no_examples_give_equal_shares_and_perfect_ones_no_certainty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
