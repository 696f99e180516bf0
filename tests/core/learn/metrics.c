/* Worked by hand. tests/cli/train.test.ts holds the same measures to scikit-learn's. */
#include "learn/metrics.h"

#include "support/test.h"

static mx_tally tally;

TEST(measures_follow_their_definitions) {
    /* Class 2 is only ever predicted, and class 3 plays no part. */
    const struct {
        int truth;
        float probabilities[4];
    } clips[] = {{0, {0.95F, 0.05F}},
                 {0, {0.95F, 0.05F}},
                 {0, {0.35F, 0.65F}},
                 {1, {0.35F, 0.65F}},
                 {1, {0.2F, 0.25F, 0.55F}}};
    tally = (mx_tally){.class_count = 4};
    for (int i = 0; i < 5; i++) mx_tally_add(&tally, clips[i].truth, clips[i].probabilities);
    assert_int_equal(tally.confusion[1][2], 1);
    assert_int_equal(mx_tally_class(&tally, 1).rejections, 2);
    assert_near(mx_specificity(mx_tally_class(&tally, 1)), 2.0 / 3, 1e-12);
    assert_near(mx_accuracy(&tally), 0.6, 1e-12);
    assert_near(mx_uf1(&tally), (0.8 + 0.5 + 0) / 3, 1e-12);
    assert_near(mx_uar(&tally), (2.0 / 3 + 0.5) / 2, 1e-12);
    assert_near(mx_calibration_error(&tally), (2 * 0.05 + 2 * 0.15 + 0.55) / 5, 1e-6);
}

TEST(nothing_counted_gives_zero) {
    tally = (mx_tally){.class_count = 3};
    assert_near(mx_accuracy(&tally) + mx_uf1(&tally) + mx_uar(&tally), 0, 0);
    assert_near(mx_calibration_error(&tally) + mx_f1((mx_detections){.rejections = 4}), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_follow_their_definitions),
        cmocka_unit_test(nothing_counted_gives_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
