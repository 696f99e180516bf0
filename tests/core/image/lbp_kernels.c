#include "support/planes.h"

#include "image/lbp_kernels.h"

static double between(const mx_plane *plane, double x, double y) {
    int left = (int)floor(x), top = (int)floor(y);
    double across = x - left, down = y - top, rows[2];
    for (int k = 0; k < 2; k++)
        rows[k] =
            (1 - across) * *pixel(plane, left, top + k) + across * *pixel(plane, left + 1, top + k);
    return (1 - down) * rows[0] + down * rows[1];
}

static int code_plainly(const mx_plane *plane, int x, int y, int radius) {
    int code = 0;
    for (int i = 0; i < 8; i++) {
        double angle = i * MX_PI / 4;
        code |= (between(plane, x + radius * cos(angle), y - radius * sin(angle)) >=
                 *pixel(plane, x, y))
                << i;
    }
    return code;
}

TEST(each_bit_compares_a_neighbour_on_the_circle) {
    mx_random random = mx_random_stream(6, 0);
    FOR_EACH_SIMD(simd) {
        for (int width = 1; width < 24; width += 3) {
            int radius = 1 + width % 4;
            mx_plane picture = tight_plane(width + 2 * radius, 3 + 2 * radius),
                     codes = tight_plane(width, 3);
            fill_randomly(&picture, &random, 0, 255);
            MX_PICK_KERNELS(mx_lbp_kernels, simd)->codes(&picture, radius, &codes);
            FOR_EACH_PIXEL(&codes, x, y) {
                assert_near(*pixel(&codes, x, y),
                            code_plainly(&picture, x + radius, y + radius, radius), 0);
            }
            FOR_EACH_PIXEL(&picture, x, y) * pixel(&picture, x, y) = 77.7F;
            MX_PICK_KERNELS(mx_lbp_kernels, simd)->codes(&picture, radius, &codes);
            FOR_EACH_PIXEL(&codes, x, y) assert_near(*pixel(&codes, x, y), 255, 0);
            mx_plane_free(&picture);
            mx_plane_free(&codes);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_bit_compares_a_neighbour_on_the_circle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
