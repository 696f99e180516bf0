#include "train/loss.h"

#include "base/random.h"
#include "support/test.h"

enum { LOGITS = 9 };
static const mx_outputs OUTPUTS = {3, {{"a"}, {"b"}, {"c"}}, 3, {1, 4, 12}, true};
static const mx_objective OBJECTIVE = {&OUTPUTS, {0.5F, 2, 1}, 0.1F, true};
static const mx_action_units UNITS = {{[4] = MX_UNIT_PRESENT, [12] = MX_UNIT_ABSENT}};

TEST(the_gradient_matches_finite_differences) {
    const char *const labels[] = {"a", "b", "none", "unclassed"};
    mx_random random = mx_random_stream(8, 0);
    for (int trial = 0; trial < 20; trial++) {
        mx_example example = {.label = labels[trial % 4], .units = &UNITS};
        float logits[LOGITS], gradient[LOGITS] = {0}, unused[LOGITS];
        for (int i = 0; i < LOGITS; i++) logits[i] = 2 * mx_random_normal(&random);
        mx_example_loss(&OBJECTIVE, &example, logits, gradient);
        for (int i = 0; i < LOGITS; i++) {
            logits[i] += 0.01F;
            float above = mx_example_loss(&OBJECTIVE, &example, logits, unused);
            logits[i] -= 0.02F;
            float below = mx_example_loss(&OBJECTIVE, &example, logits, unused);
            logits[i] += 0.01F;
            assert_near(gradient[i], (above - below) / 0.02, 1e-3);
        }
    }
}

TEST(only_what_is_known_is_learned) {
    const int expected_signs[LOGITS] = {0, 0, 0, 0, -1, 1, 1, 1, -1};
    float logits[LOGITS] = {0}, gradient[LOGITS] = {0};
    mx_example_loss(&OBJECTIVE, &(mx_example){.label = "none", .units = &UNITS}, logits, gradient);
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
