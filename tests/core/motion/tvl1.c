#include "support/planes.h"

#include "motion/tvl1.h"

/* The whole picture shifts, and a patch in its middle also rises. */
typedef struct {
    float right, down, rise;
} movement;

typedef struct {
    mx_plane first, second;
    mx_flow truth, flow;
    mx_tvl1 *tvl1;
} scene;

static float texture(float x, float y) {
    return 128 + 40 * sinf(0.11F * x + 0.05F * y) + 35 * cosf(0.13F * y - 0.04F * x) +
           18 * sinf(0.37F * x - 0.21F * y) + 18 * sinf(0.19F * x + 0.43F * y) +
           8 * sinf(0.8F * x) * cosf(0.7F * y);
}

static scene film(const mx_tvl1_settings *settings, movement move, float noise) {
    int width = settings->width, height = settings->height;
    scene made = {.first = tight_plane(width, height),
                  .second = tight_plane(width, height),
                  .truth = {tight_plane(width, height), tight_plane(width, height)},
                  .flow = {tight_plane(width, height), tight_plane(width, height)}};
    mx_random random = mx_random_stream(3, 0);
    FOR_EACH_PIXEL(&made.first, x, y) {
        float distance = hypotf(x - width / 2.0F, y - height / 2.0F) / (width / 5.0F);
        float u = move.right, v = move.down - move.rise * expf(-distance * distance / 2);
        *pixel(&made.truth.u, x, y) = u;
        *pixel(&made.truth.v, x, y) = v;
        *pixel(&made.first, x, y) = texture(x + u, y + v) + noise * mx_random_normal(&random);
        *pixel(&made.second, x, y) = texture(x, y) + noise * mx_random_normal(&random);
    }
    assert_ok(mx_tvl1_open(settings, &made.tvl1, &error));
    mx_tvl1_set_first(made.tvl1, &made.first);
    return made;
}

static void strike(scene *made) {
    mx_plane_free(&made->first);
    mx_plane_free(&made->second);
    mx_flow_free(&made->truth);
    mx_flow_free(&made->flow);
    mx_tvl1_close(made->tvl1);
}

static double endpoint_error(const mx_flow *a, const mx_flow *b) {
    double sum = 0;
    FOR_EACH_PIXEL(&a->u, x, y) {
        sum += hypotf(*pixel(&a->u, x, y) - *pixel(&b->u, x, y),
                      *pixel(&a->v, x, y) - *pixel(&b->v, x, y));
    }
    return sum / a->u.width / a->u.height;
}

static double error_of(mx_tvl1_settings settings, movement move, float noise) {
    scene made = film(&settings, move, noise);
    mx_tvl1_solve(made.tvl1, &made.second, NULL, &made.flow);
    double error_px = endpoint_error(&made.flow, &made.truth);
    strike(&made);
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
    scene made = film(&settings, (movement){0}, 0);
    FOR_EACH_PIXEL(&made.second, x, y) * pixel(&made.second, x, y) *= 1.03F;
    mx_tvl1_solve(made.tvl1, &made.second, NULL, &made.flow);
    assert_near(endpoint_error(&made.flow, &made.truth), 0, 0.05);
    strike(&made);
}

TEST(can_skip_the_finest_level_and_filter_by_median) {
    mx_tvl1_settings settings = mx_default_tvl1_settings(61, 47);
    settings.finest_warps = 0;
    settings.median = true;
    assert_near(error_of(settings, (movement){1.5F, -1, 0}, 0), 0, 0.1);
}

TEST(equal_pictures_give_no_flow_at_any_size) {
    for (int side = MX_TVL1_MIN_SIDE; side < 30; side += 5)
        assert_near(error_of(mx_default_tvl1_settings(side, 33 - side), (movement){0}, 0), 0, 1e-4);
}

TEST(a_start_extends_the_reach) {
    mx_tvl1_settings settings = mx_tracking_tvl1_settings(56, 56);
    settings.levels = 1;
    scene made = film(&settings, (movement){6, -5, 0.5F}, 0);
    mx_tvl1_solve(made.tvl1, &made.second, NULL, &made.flow);
    assert_true(endpoint_error(&made.flow, &made.truth) > 3);
    FOR_EACH_PIXEL(&made.first, x, y) {
        *pixel(&made.flow.u, x, y) = 5.5F;
        *pixel(&made.flow.v, x, y) = -5;
    }
    mx_tvl1_solve(made.tvl1, &made.second, &made.flow, &made.flow);
    assert_near(endpoint_error(&made.flow, &made.truth), 0, 0.4);
    strike(&made);
}

TEST(a_result_does_not_depend_on_earlier_calls) {
    mx_tvl1_settings settings = mx_default_tvl1_settings(45, 27);
    settings.median = true;
    scene made = film(&settings, (movement){1, 2, 1}, 2);
    mx_flow *before = &made.truth;
    mx_tvl1_solve(made.tvl1, &made.second, NULL, before);
    mx_tvl1_solve(made.tvl1, &made.first, before, &made.flow);
    mx_tvl1_solve(made.tvl1, &made.second, NULL, &made.flow);
    assert_near(endpoint_error(&made.flow, before), 0, 0);
    strike(&made);
}

TEST(refuses_impossible_settings) {
    mx_tvl1 *tvl1;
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
