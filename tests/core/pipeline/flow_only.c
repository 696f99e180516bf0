#include "pipeline/flow_only.h"

#include "support/observations.h"
#include "support/test.h"

static mx_observation seen, expected;

static void allocate_ramps(mx_plane flow[2], int width, int height, float u_scale, float v_scale) {
    for (int i = 0; i < 2; i++) assert_ok(mx_plane_allocate(&flow[i], width, height, &error));
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            mx_plane_row(&flow[0], y)[x] = u_scale * (float)(x - 3);
            mx_plane_row(&flow[1], y)[x] = -v_scale * (float)y;
        }
    }
}

static void observe_and_free(mx_plane flow[2], mx_simd simd, mx_observation *observation) {
    mx_observe_flow(flow, simd, observation);
    for (int i = 0; i < 2; i++) mx_plane_free(&flow[i]);
}

TEST(any_size_and_scale_gives_the_same_pattern) {
    const int sizes[][2] = {{28, 28}, {112, 112}, {331, 57}, {45, 225}};
    FOR_EACH_SIMD(simd) {
        for (int size = 0; size < 4; size++) {
            mx_plane flow[2];
            allocate_ramps(flow, sizes[size][0], sizes[size][1], powf(100, (float)size - 2), 0.01F);
            observe_and_free(flow, simd, &seen);
            assert_false(seen.has_appearance);
            for (int i = 0; i < MX_CROP_PIXELS; i++) {
                int x = i % MX_CROP_SIDE, y = i / MX_CROP_SIDE;
                assert_near(seen.flow[0][i], 2.0 * x / (MX_CROP_SIDE - 1), 0.04);
                assert_near(seen.flow[1][i], 2 - 2.0 * y / (MX_CROP_SIDE - 1), 0.04);
            }
        }
    }
}

TEST(unknown_flow_counts_as_none) {
    mx_plane flow[2];
    allocate_ramps(flow, 20, 20, 1, 1);
    observe_and_free(flow, mx_best_simd(), &expected);
    allocate_ramps(flow, 20, 20, 1, 1);
    flow[0].data[3] = flow[1].data[3] = 1e10F;
    observe_and_free(flow, mx_best_simd(), &seen);
    assert_memory_equal(seen.flow, expected.flow, sizeof seen.flow);
}

TEST(a_single_row_is_stretched) {
    mx_plane flow[2];
    allocate_ramps(flow, 2, 1, 1, 1);
    observe_and_free(flow, mx_best_simd(), &seen);
    assert_near(seen.flow[0][0], 0, 0);
    assert_near(seen.flow[0][MX_CROP_PIXELS - 1], 2, 0);
    assert_near(seen.flow[1][MX_CROP_PIXELS - 1], 0, 0);
}

TEST(coarse_flow_keeps_the_pattern_and_loses_the_ratio_of_its_channels) {
    draw_observation(&seen, 0.3F);
    mx_coarsen(&seen, mx_best_simd());
    draw_observation(&expected, 2 / 0.8F);
    for (int i = 0; i < MX_CROP_PIXELS; i++) expected.flow[1][i] += 2;
    assert_false(seen.has_appearance);
    for (int channel = 0; channel < 2; channel++)
        assert_near(largest_difference(seen.flow[channel], expected.flow[1], MX_CROP_PIXELS), 0,
                    0.08);
}

/* The cut keeps columns 11 to 100 and rows 6 to 109, so a ramp that is flat beyond them fills it.
 */
TEST(an_imitated_flow_file_shows_the_face_from_brows_to_chin) {
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        const int x = i % MX_CROP_SIDE, y = i / MX_CROP_SIDE;
        const bool outside = x < 11 || x > 100 || y < 6 || y > 109;
        seen.flow[0][i] = outside ? 1000 : (float)x;
        seen.flow[1][i] = outside ? 1000 : -0.01F * (float)y;
    }
    seen.has_appearance = true;
    mx_imitate_flow_file(&seen, mx_best_simd());
    assert_false(seen.has_appearance);
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        const int x = i % MX_CROP_SIDE, y = i / MX_CROP_SIDE;
        assert_near(seen.flow[0][i], 2.0 * x / (MX_CROP_SIDE - 1), 0.05);
        assert_near(seen.flow[1][i], 2 - 2.0 * y / (MX_CROP_SIDE - 1), 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_and_scale_gives_the_same_pattern),
        cmocka_unit_test(unknown_flow_counts_as_none),
        cmocka_unit_test(a_single_row_is_stretched),
        cmocka_unit_test(coarse_flow_keeps_the_pattern_and_loses_the_ratio_of_its_channels),
        cmocka_unit_test(an_imitated_flow_file_shows_the_face_from_brows_to_chin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
