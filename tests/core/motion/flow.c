#include "support/planes.h"

#include "motion/flow.h"

static void check_strain(float ux, float uy, float vx, float vy, double expected) {
    mx_flow flow;
    assert_ok(mx_flow_allocate(&flow, 9, 5, &error));
    mx_plane strain = tight_plane(9, 5);
    FOR_EACH_PIXEL(&strain, x, y) {
        *pixel(&flow.u, x, y) = 3 + ux * x + uy * y;
        *pixel(&flow.v, x, y) = -2 + vx * x + vy * y;
    }
    mx_flow_strain(&flow, &strain);
    FOR_EACH_PIXEL(&strain, x, y) assert_near(*pixel(&strain, x, y), expected, 1e-5);
    mx_plane_free(&strain);
    mx_flow_free(&flow);
}

TEST(strain_measures_stretch_and_shear_but_not_shift_or_turn) {
    check_strain(0, 0, 0, 0, 0);
    check_strain(0, -0.1F, 0.1F, 0, 0);
    check_strain(0.3F, 0, 0, -0.4F, 0.5);
    check_strain(0, 0.2F, 0.2F, 0, 0.2 * sqrt(2));
}

TEST(paints_with_the_middlebury_wheel) {
    float u[] = {0, 2, 1, 0, -2, 0, 9}, v[] = {0, 0, 0, 2, 0, -2, 0};
    static const uint8_t expected[][4] = {
        {255, 255, 255, 255}, {255, 0, 0, 255},   {255, 128, 128, 255}, {255, 234, 0, 255},
        {0, 197, 255, 255},   {103, 0, 255, 255}, {255, 0, 0, 255}};
    mx_flow flow = {mx_plane_over(u, MX_COUNT(u), 1), mx_plane_over(v, MX_COUNT(v), 1)};
    uint8_t rgba[sizeof expected];
    mx_flow_paint(&flow, 2, rgba);
    assert_memory_equal(rgba, expected, sizeof expected);
    assert_near(mx_flow_longest(&flow), 9, 0);
}

TEST(a_flow_of_nothing_is_white_at_its_own_range) {
    float zero = 0;
    mx_flow flow = {mx_plane_over(&zero, 1, 1), mx_plane_over(&zero, 1, 1)};
    uint8_t rgba[4];
    mx_flow_paint(&flow, mx_flow_longest(&flow), rgba);
    assert_memory_equal(rgba, "\xff\xff\xff\xff", 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strain_measures_stretch_and_shear_but_not_shift_or_turn),
        cmocka_unit_test(paints_with_the_middlebury_wheel),
        cmocka_unit_test(a_flow_of_nothing_is_white_at_its_own_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
