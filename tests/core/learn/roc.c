#include "learn/roc.h"

#include "base/random.h"
#include "support/test.h"

static mx_roc roc;

TEST(the_area_is_the_share_of_pairs_in_order) {
    for (int trial = 0; trial < 50; trial++) {
        mx_random random = mx_random_stream(1, (uint64_t)trial);
        mx_scored items[41];
        int count = 2 + mx_random_below(&random, 40);
        for (int i = 0; i < count; i++) {
            bool positive = i < 2 ? i == 1 : mx_random_chance(&random, 0.3F);
            items[i] = (mx_scored){(float)(mx_random_below(&random, 8) + positive), positive};
        }
        double in_order = 0, pairs = 0;
        for (const mx_scored *yes = items; yes < items + count; yes++)
            for (const mx_scored *no = items; no < items + count; no++) {
                if (!yes->positive || no->positive) continue;
                in_order += (yes->score > no->score) + 0.5 * (yes->score == no->score);
                pairs++;
            }
        mx_roc_measure(items, count, &roc);
        assert_near(roc.area, in_order / pairs, 1e-12);

        double drawn = 0;
        for (int point = 0; point < MX_ROC_POINTS; point++) drawn += roc.recall[point];
        assert_near(drawn / MX_ROC_POINTS, roc.area, 0.01);
    }
}

TEST(a_tie_is_a_slope) {
    mx_scored items[] = {{0.1F, false}, {0.5F, true}, {0.5F, false}, {0.9F, true}};
    mx_roc_measure(items, 4, &roc);
    assert_near(roc.recall[0], 0.5, 1e-6);
    assert_near(roc.recall[MX_ROC_POINTS / 4], 0.75, 1e-6);
    assert_near(roc.recall[MX_ROC_POINTS / 2], 1, 1e-6);
}

TEST(one_kind_alone_has_no_area) {
    mx_roc_measure((mx_scored[]){{0.2F, true}, {0.4F, true}}, 2, &roc);
    assert_true(isnan(roc.area));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_area_is_the_share_of_pairs_in_order),
        cmocka_unit_test(a_tie_is_a_slope),
        cmocka_unit_test(one_kind_alone_has_no_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
