/* Each kernel against the paper's formulas, written one pixel at a time. */
#include "support/planes.h"

#include "motion/tvl1_kernels.h"

#include <stdlib.h>

enum { MAX_SIDE = 24, STRIDE = MAX_SIDE + MX_MAX_LANES };
static const int SIZES[][2] = {{4, 4}, {7, 5}, {8, 9}, {9, 4}, {16, 6}, {23, 13}};

typedef struct {
    float storage[MX_TVL1_FIELDS][(MAX_SIDE + 2) * STRIDE];
    mx_tvl1_level level;
    mx_plane planes[MX_TVL1_FIELDS];
} fixture;

static fixture actual, expected;

#define AT(from, field, x, y) (*pixel(&(from).planes[MX_TVL1_##field], x, y))

static void fill(fixture *made, const int *size) {
    mx_random random = mx_random_stream(2, (uint64_t)size[0]);
    memset(made, 0, sizeof *made);
    made->level = (mx_tvl1_level){.width = size[0], .height = size[1], .stride = STRIDE};
    for (mx_tvl1_field field = 0; field < MX_TVL1_FIELDS; field++) {
        made->level.fields[field] = made->storage[field] + STRIDE;
        made->planes[field] = mx_tvl1_plane(&made->level, field);
        if (field <= MX_TVL1_V) fill_randomly(&made->planes[field], &random, -2, 2);
        if (field >= MX_TVL1_FIRST) fill_randomly(&made->planes[field], &random, 0, 30);
    }
}

static void check(void (*compare)(const mx_tvl1_kernels *kernels)) {
    FOR_EACH_SIMD(simd) {
        for (int i = 0; i < MX_COUNT(SIZES); i++) {
            fill(&actual, SIZES[i]);
            fill(&expected, SIZES[i]);
            compare(MX_PICK_KERNELS(mx_tvl1_kernels, simd));
        }
    }
}

static float cubic_surface(float x, float y) {
    return 0.02F * x * x * x - 0.01F * x * y * y * y / 8 + 0.3F * x * y - y * y + 5;
}

static void compare_warp(const mx_tvl1_kernels *kernels) {
    FOR_EACH_PIXEL(actual.planes, x, y) AT(actual, SECOND, x, y) = cubic_surface(x, y);
    kernels->warp(&actual.level);
    FOR_EACH_PIXEL(actual.planes, x, y) {
        float to_x = mx_clamp(x + AT(actual, U, x, y), 0, actual.level.width - 1);
        float to_y = mx_clamp(y + AT(actual, V, x, y), 0, actual.level.height - 1);
        assert_near(AT(actual, WARPED, x, y), cubic_surface(to_x, to_y), 1e-3);
    }
}

TEST(warping_is_exact_on_a_cubic_surface) { check(compare_warp); }

static float mean_image(int x, int y) {
    return (AT(expected, FIRST, x, y) + AT(expected, WARPED, x, y)) / 2;
}

static void linearise_plainly(void) {
    int right = expected.level.width - 1, bottom = expected.level.height - 1;
    FOR_EACH_PIXEL(expected.planes, x, y) {
        float u = AT(expected, U, x, y), v = AT(expected, V, x, y);
        bool inside = x > 0 && x < right && y > 0 && y < bottom && x + u > 0 && x + u < right &&
                      y + v > 0 && y + v < bottom;
        float gx = inside ? (mean_image(x + 1, y) - mean_image(x - 1, y)) / 2 : 0;
        float gy = inside ? (mean_image(x, y + 1) - mean_image(x, y - 1)) / 2 : 0;
        AT(expected, GRADIENT_X, x, y) = gx;
        AT(expected, GRADIENT_Y, x, y) = gy;
        AT(expected, RESIDUAL, x, y) =
            AT(expected, WARPED, x, y) - AT(expected, FIRST, x, y) - gx * u - gy * v;
    }
}

static void threshold_plainly(int x, int y, float limit) {
    float gx = AT(expected, GRADIENT_X, x, y), gy = AT(expected, GRADIENT_Y, x, y);
    float *u = &AT(expected, U, x, y), *v = &AT(expected, V, x, y);
    float rho = AT(expected, RESIDUAL, x, y) + gx * *u + gy * *v, square = gx * gx + gy * gy;
    if (square == 0) return;
    float step = -rho / square;
    if (rho < -limit * square) step = limit;
    if (rho > limit * square) step = -limit;
    *u += step * gx;
    *v += step * gy;
}

static void smooth_plainly(const mx_plane *flow, const mx_plane *dual, mx_tvl1_steps steps) {
    FOR_EACH_PIXEL(flow, x, y) {
        float across = *pixel(&dual[0], x, y) - (x > 0 ? *pixel(&dual[0], x - 1, y) : 0);
        float down = *pixel(&dual[1], x, y) - (y > 0 ? *pixel(&dual[1], x, y - 1) : 0);
        *pixel(flow, x, y) += steps.coupling * (across + down);
    }
    FOR_EACH_PIXEL(flow, x, y) {
        float slopes[2] = {*pixel(flow, x + 1, y) - *pixel(flow, x, y),
                           *pixel(flow, x, y + 1) - *pixel(flow, x, y)};
        for (int k = 0; k < 2; k++)
            *pixel(&dual[k], x, y) = (*pixel(&dual[k], x, y) + steps.dual_step * slopes[k]) /
                                     (1 + steps.dual_step * hypotf(slopes[0], slopes[1]));
    }
}

static void compare_iterations(const mx_tvl1_kernels *kernels) {
    enum { ITERATIONS = 7 };
    mx_tvl1_steps steps = {.data_step = 0.1F, .coupling = 0.3F, .dual_step = 0.25F / 0.3F};
    linearise_plainly();
    for (int i = 0; i < ITERATIONS; i++) {
        FOR_EACH_PIXEL(expected.planes, x, y) threshold_plainly(x, y, steps.data_step);
        smooth_plainly(&expected.planes[MX_TVL1_U], &expected.planes[MX_TVL1_DUAL_UX], steps);
        smooth_plainly(&expected.planes[MX_TVL1_V], &expected.planes[MX_TVL1_DUAL_VX], steps);
    }
    kernels->linearise(&actual.level, 1e-9F);
    kernels->iterate(&actual.level, steps, 1);
    kernels->iterate(&actual.level, steps, 2);
    kernels->iterate(&actual.level, steps, ITERATIONS - 3);
    for (int field = MX_TVL1_U; field <= MX_TVL1_RESIDUAL; field++)
        assert_planes_near(&actual.planes[field], &expected.planes[field], 1e-3);
}

TEST(fused_iterations_equal_the_papers_separate_steps) { check(compare_iterations); }

/* Gives u. The caller frees `*block`. */
static mx_plane iterate_large_level(int calls, int iterations, float **block) {
    enum { WIDTH = 520, HEIGHT = 40, LARGE_STRIDE = WIDTH + MX_MAX_LANES };
    const size_t field_floats = (size_t)LARGE_STRIDE * (HEIGHT + 2);
    assert_ok(*block = mx_allocate(MX_TVL1_FIELDS * field_floats, sizeof(float), &error));
    mx_tvl1_level level = {.width = WIDTH, .height = HEIGHT, .stride = LARGE_STRIDE};
    for (size_t field = 0; field < MX_TVL1_FIELDS; field++)
        level.fields[field] = *block + field * field_floats + LARGE_STRIDE;
    mx_plane u = mx_tvl1_plane(&level, MX_TVL1_U);
    mx_random random = mx_random_stream(7, 0);
    fill_randomly(&u, &random, -1, 1);
    const mx_tvl1_kernels *kernels = MX_PICK_KERNELS(mx_tvl1_kernels, mx_best_simd());
    for (int call = 0; call < calls; call++)
        kernels->iterate(&level, (mx_tvl1_steps){0.1F, 0.3F, 0.8F}, iterations);
    return u;
}

TEST(iterations_that_share_a_sweep_equal_single_ones) {
    float *blocks[2] = {NULL, NULL};
    mx_plane shared = iterate_large_level(1, 13, &blocks[0]);
    mx_plane single = iterate_large_level(13, 1, &blocks[1]);
    assert_planes_near(&shared, &single, 0);
    mx_free(blocks[0]);
    mx_free(blocks[1]);
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void compare_median(const mx_tvl1_kernels *kernels) {
    kernels->median(&actual.level, MX_TVL1_V);
    FOR_EACH_PIXEL(actual.planes, x, y) {
        float around[9];
        for (int k = 0; k < 9; k++) around[k] = AT(expected, V, x + k % 3 - 1, y + k / 3 - 1);
        qsort(around, 9, sizeof *around, by_value);
        assert_near(AT(actual, V, x, y), around[4], 0);
    }
}

TEST(the_median_is_the_fifth_of_nine) { check(compare_median); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warping_is_exact_on_a_cubic_surface),
        cmocka_unit_test(fused_iterations_equal_the_papers_separate_steps),
        cmocka_unit_test(iterations_that_share_a_sweep_equal_single_ones),
        cmocka_unit_test(the_median_is_the_fifth_of_nine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
