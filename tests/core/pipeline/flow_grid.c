#include "pipeline/flow_grid.h"

#include "support/observations.h"
#include "support/test.h"

enum { CELLS = MX_FLOW_GRID_SIDE * MX_FLOW_GRID_SIDE };
static mx_observation seen, changed;
static float grid[MX_FLOW_GRID_FLOATS], other[MX_FLOW_GRID_FLOATS], mirrored[MX_FLOW_GRID_FLOATS];

TEST(each_plane_is_standardised_and_shows_where_the_skin_moved) {
    draw_observation(&seen, 1);
    mx_flow_grid(&seen, grid);
    for (int plane = 0; plane < 3; plane++) {
        double sum = 0, squares = 0;
        for (int i = plane * CELLS; i < (plane + 1) * CELLS; i++) {
            sum += grid[i];
            squares += grid[i] * grid[i];
        }
        assert_near(sum / CELLS, 0, 1e-5);
        assert_near(squares / CELLS, 1, 1e-5);
    }
    const int bump = 80 / 4 * MX_FLOW_GRID_SIDE + 30 / 4;
    assert_true(grid[bump] < -5 && grid[CELLS + bump] < -5 && grid[2 * CELLS + bump + 2] > 2);
}

TEST(a_channels_scale_and_offset_change_nothing) {
    draw_observation(&seen, 1);
    changed = seen;
    for (int i = 0; i < MX_CROP_PIXELS; i++) changed.flow[1][i] = 40 * seen.flow[1][i] + 3;
    mx_flow_grid(&seen, grid);
    mx_flow_grid(&changed, other);
    assert_near(largest_difference(grid, other, MX_FLOW_GRID_FLOATS), 0, 1e-4);
}

TEST(the_mirrored_grid_is_the_grid_of_the_mirror_image) {
    draw_observation(&seen, 1);
    mirror_observation(&seen, &changed);
    mx_flow_grid(&seen, grid);
    mx_flow_grid(&changed, other);
    mx_mirror_flow_grid(grid, mirrored);
    assert_near(largest_difference(mirrored, other, MX_FLOW_GRID_FLOATS), 0, 1e-4);
}

TEST(a_still_face_gives_zeros) {
    draw_observation(&seen, 0);
    mx_flow_grid(&seen, grid);
    for (int i = 0; i < MX_FLOW_GRID_FLOATS; i++) assert_near(grid[i], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plane_is_standardised_and_shows_where_the_skin_moved),
        cmocka_unit_test(a_channels_scale_and_offset_change_nothing),
        cmocka_unit_test(the_mirrored_grid_is_the_grid_of_the_mirror_image),
        cmocka_unit_test(a_still_face_gives_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
