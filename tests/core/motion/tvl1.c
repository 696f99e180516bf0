#include "support/scenes.h"

#include "motion/tvl1.h"

static mx_tvl1 *tvl1;

static scene start(const mx_tvl1_settings *settings, movement move, float noise) {
    scene made = film(settings->width, settings->height, move, noise);
    assert_ok(mx_tvl1_open(settings, &tvl1, &error));
    mx_tvl1_set_first(tvl1, &made.first);
    return made;
}

static void finish(scene *made) {
    strike(made);
    mx_tvl1_close(tvl1);
}

static double error_of(mx_tvl1_settings settings, movement move, float noise) {
    scene made = start(&settings, move, noise);
    mx_tvl1_solve(tvl1, &made.second, NULL, &made.flow);
    double error_px = endpoint_error(&made.flow, &made.truth);
    finish(&made);
    return error_px;
}

TEST(finds_a_tenth_of_a_pixel_under_noise) {
    FOR_EACH_SIMD(simd) {
        mx_tvl1_settings settings = mx_default_tvl1_settings(61, 47);
        settings.simd = simd;
        assert_near(error_of(settings, (movement){0.1F, -0.1F, 0}, 2), 0, 0.04);
    }
}

TEST(finds_random_local_movement_at_random_sizes) {
    mx_random random = mx_random_stream(4, 0);
    for (int trial = 0; trial < 5; trial++) {
        int width = 40 + mx_random_below(&random, 30), height = 40 + mx_random_below(&random, 30);
        movement move = {mx_random_uniform(&random, -2, 2), mx_random_uniform(&random, -2, 2), 1};
        assert_near(error_of(mx_default_tvl1_settings(width, height), move, 1), 0, 0.15);
    }
}

TEST(reaches_twelve_pixels_on_a_crop) {
    assert_near(error_of(mx_default_tvl1_settings(112, 112), (movement){3, -4, 8}, 2), 0, 0.4);
}

TEST(a_change_of_exposure_is_not_movement) {
    mx_tvl1_settings settings = mx_default_tvl1_settings(64, 64);
    scene made = start(&settings, (movement){0}, 0);
    FOR_EACH_PIXEL(&made.second, x, y) * pixel(&made.second, x, y) *= 1.03F;
    mx_tvl1_solve(tvl1, &made.second, NULL, &made.flow);
    assert_near(endpoint_error(&made.flow, &made.truth), 0, 0.05);
    finish(&made);
}

TEST(can_skip_the_finest_level_and_filter_by_median) {
    mx_tvl1_settings settings = mx_default_tvl1_settings(61, 47);
    settings.finest_warps = 0;
    settings.median = true;
    assert_near(error_of(settings, (movement){1.5F, -1, 0}, 0), 0, 0.1);
}

TEST(equal_pictures_give_no_flow_at_any_size) {
    for (int side = MX_FLOW_MIN_SIDE; side < 30; side += 5)
        assert_near(error_of(mx_default_tvl1_settings(side, 33 - side), (movement){0}, 0), 0, 1e-4);
}

TEST(a_start_extends_the_reach) {
    mx_tvl1_settings settings = mx_tracking_tvl1_settings(56, 56);
    settings.levels = 1;
    scene made = start(&settings, (movement){6, -5, 0.5F}, 0);
    mx_tvl1_solve(tvl1, &made.second, NULL, &made.flow);
    assert_true(endpoint_error(&made.flow, &made.truth) > 3);
    FOR_EACH_PIXEL(&made.first, x, y) {
        *pixel(&made.flow.u, x, y) = 5.5F;
        *pixel(&made.flow.v, x, y) = -5;
    }
    mx_tvl1_solve(tvl1, &made.second, &made.flow, &made.flow);
    assert_near(endpoint_error(&made.flow, &made.truth), 0, 0.4);
    finish(&made);
}

TEST(a_result_does_not_depend_on_earlier_calls) {
    mx_tvl1_settings settings = mx_default_tvl1_settings(45, 27);
    settings.median = true;
    scene made = start(&settings, (movement){1, 2, 1}, 2);
    mx_flow *before = &made.truth;
    mx_tvl1_solve(tvl1, &made.second, NULL, before);
    mx_tvl1_solve(tvl1, &made.first, before, &made.flow);
    mx_tvl1_solve(tvl1, &made.second, NULL, &made.flow);
    assert_near(endpoint_error(&made.flow, before), 0, 0);
    finish(&made);
}

TEST(refuses_impossible_settings) {
    mx_tvl1_settings settings = mx_default_tvl1_settings(3, 100);
    assert_fails(mx_tvl1_open(&settings, &tvl1, &error), MX_ERROR_LIMIT, "3 x 100");
    settings = mx_default_tvl1_settings(9000, 100);
    assert_fails(mx_tvl1_open(&settings, &tvl1, &error), MX_ERROR_LIMIT, "9000");
    settings = mx_default_tvl1_settings(100, 100);
    settings.coupling = NAN;
    assert_fails(mx_tvl1_open(&settings, &tvl1, &error), MX_ERROR_ARGUMENT, "positive");
    assert_null(tvl1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_tenth_of_a_pixel_under_noise),
        cmocka_unit_test(finds_random_local_movement_at_random_sizes),
        cmocka_unit_test(reaches_twelve_pixels_on_a_crop),
        cmocka_unit_test(a_change_of_exposure_is_not_movement),
        cmocka_unit_test(can_skip_the_finest_level_and_filter_by_median),
        cmocka_unit_test(equal_pictures_give_no_flow_at_any_size),
        cmocka_unit_test(a_start_extends_the_reach),
        cmocka_unit_test(a_result_does_not_depend_on_earlier_calls),
        cmocka_unit_test(refuses_impossible_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
