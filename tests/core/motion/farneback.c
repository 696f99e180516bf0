#include "support/scenes.h"

#include "motion/farneback.h"

static void solve(const mx_farneback_settings *settings, mx_simd simd, const scene *made,
                  const mx_flow *flow) {
    mx_farneback *farneback = NULL;
    mx_size size = {made->first.width, made->first.height};
    assert_ok(mx_farneback_open(settings, size, simd, &farneback, &error));
    mx_farneback_set_first(farneback, &made->first);
    /* What an earlier call leaves behind must not matter. */
    if (simd != MX_SIMD_PLAIN) mx_farneback_solve(farneback, &made->truth.v, flow);
    mx_farneback_solve(farneback, &made->second, flow);
    mx_farneback_close(farneback);
}

static double error_of(mx_farneback_settings settings, mx_size size, movement move, float noise) {
    scene made = film(size.width, size.height, move, noise);
    solve(&settings, mx_best_simd(), &made, &made.flow);
    double error_px = endpoint_error(&made.flow, &made.truth);
    strike(&made);
    return error_px;
}

TEST(finds_local_movement_under_noise) {
    movement move = {0.6F, -0.4F, 1};
    assert_near(error_of(mx_default_farneback_settings(), (mx_size){61, 47}, move, 2), 0, 0.12);
}

TEST(levels_extend_the_reach) {
    mx_farneback_settings settings = mx_default_farneback_settings();
    movement move = {7, -6, 0};
    assert_near(error_of(settings, (mx_size){131, 128}, move, 0), 0, 0.3);
    settings.levels = 0;
    assert_true(error_of(settings, (mx_size){131, 128}, move, 0) > 1);
}

TEST(equal_pictures_give_no_flow_at_any_size) {
    for (int side = MX_FLOW_MIN_SIDE; side < 30; side += 5)
        assert_near(
            error_of(mx_default_farneback_settings(), (mx_size){side, 33 - side}, (movement){0}, 0),
            0, 1e-4);
}

static float quadratic(float x, float y) {
    return 0.9F * x * x - 0.5F * x * y + 0.7F * y * y + 2 * x - y;
}

/* The paper's equation 6: on a quadratic, one step from nothing is exact. */
TEST(one_step_finds_the_shift_of_a_quadratic) {
    mx_farneback_settings settings = mx_default_farneback_settings();
    settings.iterations = 1;
    settings.window = 5;
    scene made = film(27, 25, (movement){0}, 0);
    FOR_EACH_PIXEL(&made.first, x, y) {
        *pixel(&made.first, x, y) = 4 * quadratic(x - 13.0F, y - 12.0F);
        *pixel(&made.second, x, y) = 4 * quadratic(x - 13 - 2.5F, y - 12 + 1.25F);
    }
    FOR_EACH_SIMD(simd) {
        solve(&settings, simd, &made, &made.flow);
        for (int x = 8; x < 19; x++) {
            assert_near(*pixel(&made.flow.u, x, 12), 2.5, 1e-3);
            assert_near(*pixel(&made.flow.v, x, 12), -1.25, 1e-3);
        }
    }
    strike(&made);
}

TEST(every_vector_set_gives_the_same_bits_at_random_settings) {
    mx_random random = mx_random_stream(5, 0);
    for (int trial = 0; trial < 8; trial++) {
        mx_farneback_settings settings = {.scale = mx_random_uniform(&random, 0.5F, 0.9F),
                                          .levels = mx_random_below(&random, 3),
                                          .window = 3 + mx_random_below(&random, 40),
                                          .iterations = 2,
                                          .neighbourhood = 1 + mx_random_below(&random, 15),
                                          .sigma = mx_random_uniform(&random, 0.3F, 3)};
        int least = trial % 2 ? MX_FLOW_MIN_SIDE : 45;
        int width = least + mx_random_below(&random, 20), height = least + trial;
        scene made = film(width, height, (movement){1, -2, 2}, 3);
        solve(&settings, MX_SIMD_PLAIN, &made, &made.flow);
        solve(&settings, mx_best_simd(), &made, &made.truth);
        assert_near(endpoint_error(&made.flow, &made.truth), 0, 0);
        strike(&made);
    }
}

TEST(slanted_stripes_give_finite_flow) {
    mx_farneback_settings settings = mx_default_farneback_settings();
    scene made = film(70, 66, (movement){0}, 0);
    FOR_EACH_PIXEL(&made.first, x, y) {
        *pixel(&made.first, x, y) = (x + y) % 8 < 4 ? 0 : 255;
        *pixel(&made.second, x, y) = (x + y + 1) % 8 < 4 ? 0 : 255;
    }
    solve(&settings, mx_best_simd(), &made, &made.flow);
    assert_true(isfinite(endpoint_error(&made.flow, &made.truth)));
    strike(&made);
}

TEST(refuses_impossible_settings) {
    mx_farneback *farneback;
    mx_farneback_settings settings = mx_default_farneback_settings();
    assert_fails(mx_farneback_open(&settings, (mx_size){3, 100}, MX_SIMD_PLAIN, &farneback, &error),
                 MX_ERROR_LIMIT, "3 x 100");
    settings.scale = NAN;
    assert_fails(mx_farneback_open(&settings, (mx_size){9, 9}, MX_SIMD_PLAIN, &farneback, &error),
                 MX_ERROR_ARGUMENT, "scale to be from 0.1 to 0.9");
    assert_null(farneback);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_local_movement_under_noise),
        cmocka_unit_test(levels_extend_the_reach),
        cmocka_unit_test(equal_pictures_give_no_flow_at_any_size),
        cmocka_unit_test(one_step_finds_the_shift_of_a_quadratic),
        cmocka_unit_test(every_vector_set_gives_the_same_bits_at_random_settings),
        cmocka_unit_test(slanted_stripes_give_finite_flow),
        cmocka_unit_test(refuses_impossible_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
