#include "learn/splits.h"

#include "base/random.h"
#include "base/scalar.h"
#include "support/test.h"

enum { CLIPS = 200, SUBJECTS = 23, FOLDS = 5 };

static void draw_subjects(uint64_t seed, int *subjects) {
    mx_random random = mx_random_stream(seed, 9);
    for (int i = 0; i < CLIPS; i++)
        subjects[i] = mx_random_below(&random, 1 + mx_random_below(&random, SUBJECTS));
}

TEST(subjects_stay_whole_and_folds_differ_by_at_most_one_of_them) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        int subjects[CLIPS], folds[CLIPS], sizes[FOLDS] = {0}, clips_of[SUBJECTS] = {0}, most = 0;
        draw_subjects(seed, subjects);
        assert_ok(mx_split_by_subject(subjects, CLIPS, FOLDS, seed, folds, &error));
        for (int i = 0; i < CLIPS; i++) {
            sizes[folds[i]]++;
            most = mx_max_int(most, ++clips_of[subjects[i]]);
            for (int j = 0; j < i; j++)
                assert_true(subjects[i] != subjects[j] || folds[i] == folds[j]);
        }
        for (int i = 0; i < FOLDS * FOLDS; i++)
            assert_true(sizes[i / FOLDS] - sizes[i % FOLDS] <= most);
    }
}

TEST(the_seed_decides_the_deal) {
    int subjects[CLIPS], folds[3][CLIPS];
    draw_subjects(1, subjects);
    for (int run = 0; run < 3; run++)
        assert_ok(
            mx_split_by_subject(subjects, CLIPS, FOLDS, (uint64_t)run / 2, folds[run], &error));
    assert_memory_equal(folds[0], folds[1], sizeof folds[0]);
    assert_true(memcmp(folds[0], folds[2], sizeof folds[0]) != 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subjects_stay_whole_and_folds_differ_by_at_most_one_of_them),
        cmocka_unit_test(the_seed_decides_the_deal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
