#include "train/loss.h"

#include "base/random.h"
#include "support/test.h"

enum { LOGITS = 9 };
static const mx_objective OBJECTIVE = {3, 3, 3, {0.5F, 2, 1}, 0.1F};

static mx_target target_of(int label, int nature) {
    return (mx_target){label, nature, {MX_UNIT_UNKNOWN, MX_UNIT_PRESENT, MX_UNIT_ABSENT}};
}

TEST(the_gradient_matches_finite_differences) {
    const mx_target targets[] = {target_of(0, 0), target_of(1, 0), target_of(-1, 2),
                                 target_of(-1, 1)};
    mx_random random = mx_random_stream(8, 0);
    for (int trial = 0; trial < 20; trial++) {
        const mx_target target = targets[trial % 4];
        float logits[LOGITS], gradient[LOGITS] = {0}, unused[LOGITS];
        for (int i = 0; i < LOGITS; i++) logits[i] = 2 * mx_random_normal(&random);
        mx_target_loss(&OBJECTIVE, &target, logits, gradient);
        for (int i = 0; i < LOGITS; i++) {
            logits[i] += 0.01F;
            float above = mx_target_loss(&OBJECTIVE, &target, logits, unused);
            logits[i] -= 0.02F;
            float below = mx_target_loss(&OBJECTIVE, &target, logits, unused);
            logits[i] += 0.01F;
            assert_near(gradient[i], (above - below) / 0.02, 1e-3);
        }
    }
}

TEST(only_what_is_known_is_learned) {
    const int expected_signs[LOGITS] = {0, 0, 0, 0, -1, 1, 1, 1, -1};
    float logits[LOGITS] = {0}, gradient[LOGITS] = {0};
    const mx_target none = target_of(-1, 2);
    mx_target_loss(&OBJECTIVE, &none, logits, gradient);
    for (int i = 0; i < LOGITS; i++)
        assert_true((gradient[i] > 0) - (gradient[i] < 0) == expected_signs[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gradient_matches_finite_differences),
        cmocka_unit_test(only_what_is_known_is_learned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
