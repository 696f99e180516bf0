/* Each kernel against its definition, at sizes that leave every kind of remainder. */
#include "support/planes.h"

#include "image/image_kernels.h"

#include <string.h>

enum { WIDEST = 137 }; /* past the longest run that a kernel takes at once */

typedef struct {
    const mx_image_kernels *kernels;
    mx_plane in[3], out[3]; /* `out` starts as a copy */
    mx_random random;
} trial;

static void for_each_size(void (*check)(trial *)) {
    FOR_EACH_SIMD(simd) {
        for (int width = 2; width <= WIDEST; width += width < 32 ? 5 : 35) {
            trial made = {.kernels = MX_PICK_KERNELS(mx_image_kernels, simd),
                          .random = mx_random_stream(3, (uint64_t)width)};
            for (int c = 0; c < 3; c++) {
                made.in[c] = tight_plane(width, 2 + width % 4);
                made.out[c] = tight_plane(width, 2 + width % 4);
                fill_randomly(&made.in[c], &made.random, 0, 9);
                mx_plane_copy(&made.in[c], &made.out[c]);
            }
            check(&made);
            for (int c = 0; c < 3; c++) {
                mx_plane_free(&made.in[c]);
                mx_plane_free(&made.out[c]);
            }
        }
    }
}

static double bilinear(const mx_plane *plane, double x, double y) {
    double sum = 0;
    for (int row = (int)floor(y); row <= (int)floor(y) + 1; row++)
        for (int column = (int)floor(x); column <= (int)floor(x) + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * *pixel(plane, column, row);
    return sum;
}

static void check_sums(trial *made) {
    uint8_t bytes[3][WIDEST];
    float sums[WIDEST];
    for (int i = 0; i < 3 * WIDEST; i++)
        bytes[i % 3][i / 3] = (uint8_t)mx_random_below(&made->random, 256);
    made->kernels->sum_columns((mx_byte_rows){bytes[0], WIDEST, 3}, made->in->width, sums);
    for (int x = 0; x < made->in->width; x++)
        assert_near(sums[x], bytes[0][x] + bytes[1][x] + bytes[2][x], 0);

    const float *values = made->in->data;
    for (int way = 0; way < 15; way++) {
        int step = 1 << way % 3, factor = 1 + way / 3;
        int count = mx_min_int(made->in->width * made->in->height / (step * factor), WIDEST);
        made->kernels->sum_runs(values, step, factor, count, 2, 1, sums);
        for (int i = 0; i < count; i++) {
            double sum = 0;
            for (int k = 0; k < factor; k++) sum += values[(ptrdiff_t)(i * factor + k) * step];
            assert_near(sums[i], 2 * sum + 1, 1e-4);
        }
    }
}

static void check_shrink(trial *made) {
    float scratch[3 * WIDEST];
    mx_plane large = tight_plane(3 * made->out->width, 3 * made->out->height);
    fill_randomly(&large, &made->random, 0, 9);
    made->kernels->shrink(&large, made->out, scratch);
    FOR_EACH_PIXEL(made->out, x, y) {
        double sum = 0;
        for (int i = 0; i < 9; i++) sum += *pixel(&large, 3 * x + i % 3, 3 * y + i / 3);
        assert_near(*pixel(made->out, x, y), sum / 9, 1e-4);
    }
    mx_plane_free(&large);
}

static void check_divide(trial *made) {
    made->kernels->divide(made->out, &made->in[1], 2, 5);
    FOR_EACH_PIXEL(made->out, x, y) {
        double ratio = (*pixel(&made->in[0], x, y) + 2.0) / (*pixel(&made->in[1], x, y) + 2.0);
        assert_near(*pixel(made->out, x, y), 5 * ratio, 1e-4);
    }
}

static void check_blur(trial *made) {
    const double taps[] = {0.2, 0.6, 0.2};
    float scratch[2 * WIDEST];
    made->kernels->blur(made->out, 0.2F, scratch);
    FOR_EACH_PIXEL(made->out, x, y) {
        double sum = 0;
        for (int i = 0; i < 9; i++)
            sum += taps[i % 3] * taps[i / 3] * *pixel(made->in, x - 1 + i % 3, y - 1 + i / 3);
        assert_near(*pixel(made->out, x, y), sum, 1e-4);
    }
}

static void check_warp(trial *made) {
    mx_affine map = {1.1F, -0.3F, -1.4F, 0.1F, 0.8F, -0.7F};
    made->kernels->warp(made->in, map, made->out);
    FOR_EACH_PIXEL(made->out, x, y) {
        mx_point at = mx_affine_apply(map, (mx_point){(float)x + 0.5F, (float)y + 0.5F});
        assert_near(*pixel(made->out, x, y), bilinear(made->in, at.x - 0.5, at.y - 0.5), 1e-3);
    }
}

static void check_chain(trial *made) {
    for (int c = 0; c < 2; c++) {
        fill_randomly(&made->in[c], &made->random, -2, 2);
        mx_plane_copy(&made->in[c], &made->out[c]);
    }
    made->kernels->chain(made->out, &made->in[1]);
    FOR_EACH_PIXEL(made->out, x, y) {
        double u = *pixel(&made->in[0], x, y), v = *pixel(&made->in[1], x, y);
        assert_near(*pixel(&made->out[0], x, y), u + bilinear(&made->in[1], x + u, y + v), 1e-3);
        assert_near(*pixel(&made->out[1], x, y), v + bilinear(&made->in[2], x + u, y + v), 1e-3);
    }
}

static void check_map_colours(trial *made) {
    const mx_colour_map map = {{{1, 2, 3, 4}, {-9, 0, 5, 0}, {30, 20, 0, 1}}};
    made->kernels->map_colours(made->out, &map);
    FOR_EACH_PIXEL(made->out, x, y) {
        for (int c = 0; c < 3; c++) {
            float sum = map.mix[c][3];
            for (int k = 0; k < 3; k++) sum += map.mix[c][k] * *pixel(&made->in[k], x, y);
            assert_near(*pixel(&made->out[c], x, y), mx_clamp(sum, 0, 255), 1e-3);
        }
    }
}

TEST(columns_and_runs_add_up) { for_each_size(check_sums); }
TEST(tall_columns_do_not_overflow) {
    static uint8_t white[300][WIDEST];
    float sums[WIDEST];
    memset(white, 255, sizeof white);
    FOR_EACH_SIMD(simd) {
        for (int rows = 256; rows < 260; rows++) {
            const mx_image_kernels *kernels = MX_PICK_KERNELS(mx_image_kernels, simd);
            kernels->sum_columns((mx_byte_rows){white[0], WIDEST, rows}, WIDEST, sums);
            for (int x = 0; x < WIDEST; x++) assert_near(sums[x], 255 * rows, 0);
        }
    }
}
TEST(shrinking_averages_squares) { for_each_size(check_shrink); }
TEST(dividing_is_biased_and_scaled) { for_each_size(check_divide); }
TEST(blurring_is_a_three_by_three_filter) { for_each_size(check_blur); }
TEST(warping_is_bilinear) { for_each_size(check_warp); }
TEST(chaining_follows_the_first_flow) { for_each_size(check_chain); }
TEST(colours_are_mixed_and_held_in_range) { for_each_size(check_map_colours); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_and_runs_add_up),
        cmocka_unit_test(tall_columns_do_not_overflow),
        cmocka_unit_test(shrinking_averages_squares),
        cmocka_unit_test(dividing_is_biased_and_scaled),
        cmocka_unit_test(blurring_is_a_three_by_three_filter),
        cmocka_unit_test(warping_is_bilinear),
        cmocka_unit_test(chaining_follows_the_first_flow),
        cmocka_unit_test(colours_are_mixed_and_held_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
