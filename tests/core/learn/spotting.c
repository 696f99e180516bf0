#include "learn/spotting.h"

#include "base/memory.h"
#include "base/random.h"
#include "support/test.h"

#define SPANS(array) ((mx_spans){(array), MX_COUNT(array)})

static mx_spotting_tally score(mx_spans truths, mx_spans found, double duration_ms) {
    mx_spotting_tally tally = {0};
    assert_ok(mx_spotting_match(truths, found, &error));
    mx_spotting_add(&tally, truths, found, duration_ms);
    return tally;
}

static void assert_counts(mx_detections counts, int hits, int false_alarms, int misses) {
    assert_int_equal(counts.hits, hits);
    assert_int_equal(counts.false_alarms, false_alarms);
    assert_int_equal(counts.misses, misses);
}

TEST(an_overlap_of_exactly_a_half_is_a_hit_and_both_ends_count) {
    mx_span truths[] = {
        {.onset = 10, .offset = 19}, {.onset = 110, .offset = 119}, {.onset = 200, .offset = 200}};
    mx_span found[] = {
        {.onset = 0, .offset = 19}, {.onset = 99, .offset = 119}, {.onset = 200, .offset = 200}};
    assert_near(mx_span_overlap(&truths[1], &found[1]), 10.0 / 21, 1e-12);
    assert_counts(score(SPANS(truths), SPANS(found), 1).all, 2, 1, 1);
    assert_int_equal(truths[1].match, MX_UNMATCHED);
}

TEST(a_truth_found_twice_is_one_hit_and_one_false_event) {
    mx_span truths[] = {{.onset = 10, .offset = 19}};
    mx_span found[] = {{.onset = 8, .offset = 17}, {.onset = 11, .offset = 19}};
    mx_spotting_tally tally = score(SPANS(truths), SPANS(found), 30000);
    assert_int_equal(truths[0].match, 1);
    assert_counts(tally.all, 1, 1, 0);
    assert_near(mx_false_events_per_minute(&tally), 2, 1e-12);
}

TEST(the_wrong_kind_is_a_hit_only_among_all) {
    mx_span truths[] = {{.onset = 10, .offset = 24}};
    mx_span found[] = {{.onset = 10, .offset = 27, .macro = true}};
    mx_spotting_tally tally = score(SPANS(truths), SPANS(found), 1);
    assert_counts(tally.all, 1, 0, 0);
    assert_counts(tally.micro, 0, 0, 1);
    assert_counts(tally.macro, 0, 1, 0);
}

TEST(an_optional_truth_is_neither_hit_nor_missed_and_takes_no_hit_away) {
    mx_span truths[] = {{.onset = 0, .offset = 9, .optional = true},
                        {.onset = 1, .offset = 9},
                        {.onset = 50, .offset = 59, .optional = true},
                        {.onset = 80, .offset = 89, .optional = true}};
    mx_span found[] = {{.onset = 0, .offset = 9}, {.onset = 50, .offset = 59}};
    mx_spotting_tally tally = score(SPANS(truths), SPANS(found), 1);
    assert_counts(tally.all, 1, 0, 0);
    assert_int_equal(tally.excused, 1);
}

TEST(labels_are_judged_on_hits_whose_truth_has_one) {
    mx_span truths[] = {{.onset = 0, .offset = 9, .label = 1},
                        {.onset = 20, .offset = 29, .label = 2},
                        {.onset = 40, .offset = 49, .label = MX_NO_LABEL},
                        {.onset = 60, .offset = 69, .label = 1}};
    mx_span found[] = {{.onset = 0, .offset = 9, .label = 1},
                       {.onset = 20, .offset = 29, .label = 1},
                       {.onset = 40, .offset = 49, .label = 1}};
    mx_spotting_tally tally = score(SPANS(truths), SPANS(found), 1);
    assert_int_equal(tally.labelled, 2);
    assert_near(mx_label_accuracy(&tally), 0.5, 1e-12);
}

TEST(nothing_at_all_scores_zero) {
    mx_spotting_tally tally = score((mx_spans){0}, (mx_spans){0}, 0);
    assert_near(mx_f1(tally.all) + mx_false_events_per_minute(&tally) + mx_label_accuracy(&tally),
                0, 0);
}

static void scatter(mx_spans list, mx_random *random) {
    for (int index = 0, onset = 0; index < list.count; index++) {
        onset += (int)mx_random_below(random, 8);
        list.spans[index] =
            (mx_span){.onset = onset, .offset = onset + (int)mx_random_below(random, 20)};
    }
}

static double matched_overlap(const mx_span *span, mx_spans others) {
    return span->match == MX_UNMATCHED ? 0 : mx_span_overlap(span, &others.spans[span->match]);
}

TEST(no_two_events_would_both_rather_have_each_other) {
    mx_random random = mx_random_stream(1, 0);
    mx_span truths[30], found[40];
    for (int round = 0; round < 100; round++) {
        scatter(SPANS(truths), &random);
        scatter(SPANS(found), &random);
        mx_detections all = score(SPANS(truths), SPANS(found), 1).all;
        assert_counts(all, all.hits, MX_COUNT(found) - all.hits, MX_COUNT(truths) - all.hits);
        for (int truth = 0; truth < MX_COUNT(truths); truth++) {
            double own = matched_overlap(&truths[truth], SPANS(found));
            assert_true(truths[truth].match == MX_UNMATCHED || own >= 0.5);
            for (int event = 0; event < MX_COUNT(found); event++) {
                double overlap = mx_span_overlap(&truths[truth], &found[event]);
                assert_true(overlap < 0.5 || overlap <= own ||
                            overlap <= matched_overlap(&found[event], SPANS(truths)));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overlap_of_exactly_a_half_is_a_hit_and_both_ends_count),
        cmocka_unit_test(a_truth_found_twice_is_one_hit_and_one_false_event),
        cmocka_unit_test(the_wrong_kind_is_a_hit_only_among_all),
        cmocka_unit_test(an_optional_truth_is_neither_hit_nor_missed_and_takes_no_hit_away),
        cmocka_unit_test(labels_are_judged_on_hits_whose_truth_has_one),
        cmocka_unit_test(nothing_at_all_scores_zero),
        cmocka_unit_test(no_two_events_would_both_rather_have_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
