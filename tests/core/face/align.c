#include "support/test.h"

#include "face/align.h"

static const mx_affine PLACED = {1.6F, -1.2F, 300, 1.2F, 1.6F, 40};
static mx_point points[478];

/* Puts two landmarks on either side of a point of the crop, given in shares of its side. */
static void place(int left, int right, float x, float y, float half_width) {
    points[left] = mx_affine_apply(PLACED, (mx_point){112 * (x - half_width), 112 * y});
    points[right] = mx_affine_apply(PLACED, (mx_point){112 * (x + half_width), 112 * y});
}

static void assert_aligned(int count, double tolerance_px) {
    mx_affine found;
    assert_ok(mx_align(points, count, &found, &error));
    assert_near(mx_crop_distance(PLACED, found), 0, tolerance_px);
}

TEST(every_scheme_gives_the_crop_that_placed_its_points) {
    place(0, 1, 0.5F, 0.28F, 0.2F);
    place(2, 2, 0.5F, 0.52F, 0);
    place(3, 4, 0.5F, 0.71F, 0.16F);
    assert_aligned(5, 1e-3);
    place(1, 0, 0.5F, 0.28F, 0.2F); /* the person's left eye first */
    assert_aligned(5, 1e-3);

    place(1, 0, 0.7F, 0.28F, 0.09F); /* dlib's five */
    place(2, 3, 0.3F, 0.28F, 0.09F);
    place(4, 4, 0.5F, 0.58F, 0);
    assert_aligned(5, 1);

    place(36, 39, 0.3F, 0.28F, 0.09F);
    place(42, 45, 0.7F, 0.28F, 0.09F);
    place(48, 54, 0.5F, 0.71F, 0.22F);
    assert_aligned(68, 1e-3);
    assert_aligned(81, 1e-3);

    place(33, 133, 0.3F, 0.28F, 0.09F);
    place(362, 263, 0.7F, 0.28F, 0.09F);
    place(61, 291, 0.5F, 0.71F, 0.16F);
    assert_aligned(468, 1e-3);
    assert_aligned(478, 1e-3);
}

TEST(points_that_are_no_face_in_pixels_are_refused) {
    mx_affine found;
    assert_fails(mx_align(points, 70, &found, &error), MX_ERROR_INPUT, "but 70 came");
    mx_point shares[] = {{0.4F, 0.4F}, {0.6F, 0.4F}, {0.5F, 0.5F}, {0.4F, 0.6F}, {0.6F, 0.6F}};
    assert_fails(mx_align(shares, 5, &found, &error), MX_ERROR_INPUT, "must be in pixels");
    shares[0].x = NAN;
    assert_fails(mx_align(shares, 5, &found, &error), MX_ERROR_INPUT, "must be in pixels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheme_gives_the_crop_that_placed_its_points),
        cmocka_unit_test(points_that_are_no_face_in_pixels_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
