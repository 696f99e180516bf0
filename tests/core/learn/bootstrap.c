#include "learn/bootstrap.h"

#include "support/test.h"

enum { SUBJECTS = 100, CLIPS = 4 * SUBJECTS };

static mx_verdict verdicts[CLIPS];
static mx_intervals intervals;

/* Half the subjects are always named rightly, so accuracy is binomial in the subjects: 0.40 to
 * 0.60. Drawing clips would give 0.45 to 0.55. */
TEST(whole_subjects_are_drawn) {
    for (int i = 0; i < CLIPS; i++) {
        int subject = i % SUBJECTS, truth = i / SUBJECTS % 2;
        verdicts[i] = (mx_verdict){7 * subject, truth, subject % 2 ? truth : 1 - truth};
    }
    assert_ok(mx_bootstrap(verdicts, CLIPS, 2, &intervals, &error));
    assert_int_equal(intervals.subjects, SUBJECTS);
    const mx_interval all[] = {intervals.accuracy, intervals.uf1, intervals.uar};
    for (int i = 0; i < 3; i++) {
        assert_near(all[i].low, 0.4, 0.011);
        assert_near(all[i].high, 0.6, 0.011);
    }
}

TEST(subjects_that_are_alike_leave_no_doubt) {
    for (int i = 0; i < 30; i++) verdicts[i] = (mx_verdict){i / 3, i % 3 == 2, 0};
    assert_ok(mx_bootstrap(verdicts, 30, 2, &intervals, &error));
    assert_near(intervals.accuracy.low, 2.0 / 3, 1e-12);
    assert_near(intervals.uf1.high, 0.4, 1e-12);
    assert_near(intervals.uar.low, 0.5, 1e-12);
}

TEST(one_subject_has_no_interval) {
    for (int count = 0; count < 3; count++) {
        assert_ok(mx_bootstrap((mx_verdict[]){{3, 0, 0}, {3, 1, 0}}, count, 2, &intervals, &error));
        assert_true(intervals.subjects == (count > 0) && isnan(intervals.uf1.low));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_subjects_are_drawn),
        cmocka_unit_test(subjects_that_are_alike_leave_no_doubt),
        cmocka_unit_test(one_subject_has_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
