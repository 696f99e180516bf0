#include "analysis/timeline.h"

#include "support/test.h"

TEST(an_hour_fits_a_lane_and_keeps_a_peak_of_one_frame) {
    enum { FRAMES = 30 * 3600, PEAK = 41234 };
    const double frame_ms = 1000.0 / 30;
    mx_timeline timeline = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        mx_face face = {.id = 2, .movement_px = frame == PEAK ? 3 : 0};
        assert_ok(mx_timeline_add(&timeline, &face, frame * frame_ms, &error));
    }
    assert_int_equal(timeline.count, 3);
    assert_int_equal(timeline.lanes[0].count, 0);

    const mx_lane *lane = &timeline.lanes[2];
    assert_true(lane->count > MX_LANE_POINTS / 4 && lane->count <= MX_LANE_POINTS);
    for (int point = 0; point < lane->count; point++) {
        double until_ms = point + 1 < lane->count ? lane->ms[point + 1] : FRAMES * frame_ms;
        bool holds_peak = lane->ms[point] <= PEAK * frame_ms && PEAK * frame_ms < until_ms;
        assert_near(lane->movement_px[point], holds_peak ? 3 : 0, 0);
        assert_true(until_ms - lane->ms[point] < FRAMES * frame_ms / 200);
    }
    mx_timeline_free(&timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_hour_fits_a_lane_and_keeps_a_peak_of_one_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
