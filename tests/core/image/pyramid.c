#include "support/planes.h"

#include "image/pyramid.h"

static const float TAPS[5] = {1 / 16.0F, 4 / 16.0F, 6 / 16.0F, 4 / 16.0F, 1 / 16.0F};

static float reduced_at(const mx_plane *fine, int x, int y) {
    float sum = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            sum += TAPS[i + 2] * TAPS[j + 2] * *pixel(fine, 2 * x + i, 2 * y + j);
    return sum;
}

/* Burt and Adelson's EXPAND: only the taps that fall on a coarse pixel count. */
static float expanded_at(const mx_plane *coarse, int x, int y) {
    float sum = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            if ((x + i) % 2 == 0 && (y + j) % 2 == 0)
                sum += 4 * TAPS[i + 2] * TAPS[j + 2] * *pixel(coarse, (x + i) / 2, (y + j) / 2);
    return sum;
}

static void check_size(int width, int height, mx_simd simd, mx_random *random) {
    mx_pyramid pyramid;
    assert_ok(mx_pyramid_allocate(&pyramid, width, simd, &error));
    mx_plane fine = tight_plane(width, height);
    mx_plane coarse = tight_plane(mx_pyramid_side(width, 1), mx_pyramid_side(height, 1));
    fill_randomly(&fine, random, 0, 255);

    mx_pyramid_reduce(&pyramid, &fine, 0.5F, &coarse);
    FOR_EACH_PIXEL(&coarse, x, y) {
        assert_near(*pixel(&coarse, x, y), reduced_at(&fine, x, y) / 2, 1e-3);
    }
    mx_pyramid_expand(&pyramid, &coarse, -2, &fine);
    FOR_EACH_PIXEL(&fine, x, y) {
        assert_near(*pixel(&fine, x, y), -2 * expanded_at(&coarse, x, y), 1e-3);
    }
    mx_pyramid_expand_onto(&pyramid, &coarse, 3, (mx_pyramid_base){&fine, 50, 70}, &fine);
    FOR_EACH_PIXEL(&fine, x, y) {
        assert_near(*pixel(&fine, x, y), mx_clamp(expanded_at(&coarse, x, y), 50, 70), 1e-3);
    }
    mx_plane_free(&fine);
    mx_plane_free(&coarse);
    mx_pyramid_free(&pyramid);
}

TEST(reduces_and_expands_as_the_definition_says_at_every_width) {
    mx_random random = mx_random_stream(1, 0);
    FOR_EACH_SIMD(simd) {
        for (int width = 1; width <= 35; width++) check_size(width, 1 + width % 8, simd, &random);
        /* In several bands, and wider than one. */
        check_size(301, 31, simd, &random);
        check_size(4099, 3, simd, &random);
    }
}

TEST(counts_the_levels_that_stay_large_enough) {
    assert_int_equal(mx_pyramid_levels(112, 500, 14), 4);
    assert_int_equal(mx_pyramid_levels(500, 112, 15), 3);
    assert_int_equal(mx_pyramid_levels(27, 27, 14), 2);
    assert_int_equal(mx_pyramid_levels(3, 3, 14), 1);
    assert_int_equal(mx_pyramid_levels(8192, 8192, 1), MX_MAX_PYRAMID_LEVELS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reduces_and_expands_as_the_definition_says_at_every_width),
        cmocka_unit_test(counts_the_levels_that_stay_large_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
