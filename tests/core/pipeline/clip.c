#include "support/puppet.h"

#include "pipeline/clip.h"

static puppet face;
static mx_observation observation;

typedef puppet_pose script(double ms);

static mx_clip_timing run(mx_clip_settings settings, script *act, int frames, double step_ms) {
    mx_clip *clip = NULL;
    mx_clip_timing timing = {0};
    assert_ok(mx_clip_open(&settings, &clip, &error));
    for (int i = 0; i < frames; i++) {
        puppet_pose pose = act(i * step_ms);
        pose.ms = i * step_ms;
        mx_frame frame = puppet_frame(&face, pose);
        assert_ok(mx_clip_push(clip, &frame, &error));
    }
    assert_ok(mx_clip_finish(clip, &timing, &observation, &error));
    mx_clip_close(clip);
    return timing;
}

/* The endpoint error from brows to mouth, as a share of the true movement there. Total variation
 * flattens a peak, so a third or so is what TV-L1 leaves of this one with no head motion at all. */
static double error_share(float smile_px) {
    double sum = 0, moved = 0;
    for (int y = 10; y < 90; y++) {
        for (int x = 26; x < 86; x++) {
            mx_point truth = puppet_smile((mx_point){(float)x + 0.5F, (float)y + 0.5F});
            moved += smile_px * mx_length(truth);
            sum += hypotf(observation.flow[0][y * 112 + x] - smile_px * truth.x,
                          observation.flow[1][y * 112 + x] - smile_px * truth.y);
        }
    }
    return sum / moved;
}

/* The head sways several times as far as the mouth moves, and the light fades. */
static puppet_pose sway(double ms) {
    return (puppet_pose){.right_px = 4 * (float)sin(ms / 300),
                         .roll = 0.03F * (float)sin(ms / 400),
                         .dimming = (float)fmin(ms / 2000, 0.3),
                         .landmark_jitter = ms > 0 ? 2 : 0};
}

static puppet_pose sway_and_smile(double ms) {
    puppet_pose pose = sway(ms);
    pose.smile_px = puppet_pulse(ms, 0, 400);
    return pose;
}

TEST(a_smile_is_timed_and_measured_apart_from_head_light_and_jitter) {
    FOR_EACH_SIMD(simd) {
        mx_clip_settings settings = mx_default_clip_settings();
        settings.simd = simd;
        mx_clip_timing timing = run(settings, sway_and_smile, 14, 40);
        assert_true(timing.moved && !timing.truncated);
        assert_int_equal(timing.apex.frame, 5);
        assert_near(timing.offset.ms, 400, 40);
        assert_near(error_share(1), 0, 0.4);
    }
}

TEST(head_light_and_jitter_alone_are_no_movement) {
    assert_false(run(mx_default_clip_settings(), sway, 20, 40).moved);
}

TEST(an_apex_outlasts_the_window_of_frames) {
    mx_clip_settings settings = mx_default_clip_settings();
    settings.preprocessing.apex_finder = MX_APEX_DC_ROIS; /* which leaves such a clip to flow */
    mx_clip_timing timing = run(settings, sway_and_smile, 150, 20);
    assert_near(timing.apex.ms, 200, 20);
    assert_near(error_share(1), 0, 0.4);
}

static puppet_pose widening(double ms) { return (puppet_pose){.smile_px = ms > 0 ? 1 : 0}; }

TEST(two_frames_are_one_ramp_whatever_their_timestamps) {
    static mx_observation quick;
    face.person = 0;
    assert_true(run(mx_default_clip_settings(), widening, 2, 1).truncated);
    quick = observation;
    face.person = 0;
    assert_int_equal(run(mx_default_clip_settings(), widening, 2, 5000).apex.frame, 1);
    assert_memory_equal(quick.appearance, observation.appearance, sizeof quick.appearance);
    assert_near(error_share(1), 0, 0.4);
}

TEST(a_known_apex_is_taken_even_where_a_stronger_frame_came_before) {
    mx_clip_settings settings = mx_default_clip_settings();
    settings.ends_at_apex = true;
    assert_int_equal(run(settings, sway_and_smile, 7, 50).apex.frame, 6);
    assert_near(error_share(0.5F), 0, 0.5);
}

static mx_clip_settings second_method(void) {
    mx_clip_settings settings = mx_default_clip_settings();
    settings.preprocessing.flow_method = MX_FLOW_FARNEBACK;
    settings.preprocessing.apex_finder = MX_APEX_DC_ROIS;
    return settings;
}

/* Its apex is far from the middle, where a finder that saw nothing would put it. */
TEST(dc_rois_and_farneback_time_and_measure_a_smile_too) {
    mx_clip_timing timing = run(second_method(), sway_and_smile, 18, 50);
    assert_true(timing.moved && !timing.truncated);
    assert_near(timing.apex.ms, 200, 50);
    assert_near(timing.offset.ms, 400, 50);
    assert_near(error_share(1), 0, 0.6);
}

static puppet_pose broad_smile(double ms) {
    return (puppet_pose){.smile_px = 2 * puppet_pulse(ms, 200, 1000)};
}

TEST(dc_rois_follows_a_smile_that_is_cut_short_to_its_end) {
    mx_clip_timing timing = run(second_method(), broad_smile, 8, 70);
    assert_true(timing.truncated);
    assert_int_equal(timing.apex.frame, 7);
    assert_int_equal(run(second_method(), widening, 2, 40).apex.frame, 1);
}

TEST(the_flow_is_the_chosen_methods) {
    static mx_observation by_tvl1;
    face.person = 0;
    run(mx_default_clip_settings(), widening, 2, 40);
    by_tvl1 = observation;
    face.person = 0;
    run(second_method(), widening, 2, 40);
    assert_memory_equal(by_tvl1.appearance, observation.appearance, sizeof by_tvl1.appearance);
    assert_memory_not_equal(by_tvl1.flow, observation.flow, sizeof by_tvl1.flow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smile_is_timed_and_measured_apart_from_head_light_and_jitter),
        cmocka_unit_test(head_light_and_jitter_alone_are_no_movement),
        cmocka_unit_test(an_apex_outlasts_the_window_of_frames),
        cmocka_unit_test(two_frames_are_one_ramp_whatever_their_timestamps),
        cmocka_unit_test(a_known_apex_is_taken_even_where_a_stronger_frame_came_before),
        cmocka_unit_test(dc_rois_and_farneback_time_and_measure_a_smile_too),
        cmocka_unit_test(dc_rois_follows_a_smile_that_is_cut_short_to_its_end),
        cmocka_unit_test(the_flow_is_the_chosen_methods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
