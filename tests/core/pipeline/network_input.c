#include "pipeline/network_input.h"

#include "support/observations.h"
#include "support/test.h"

static mx_observation first, second;
static mx_input_scratch scratch;
static float inputs[2][MX_INPUT_FLOATS];
enum { PEAK = 3 * (80 * MX_CROP_SIDE + 30) };

TEST(flow_keeps_its_direction_and_loses_its_size_and_offset) {
    draw_observation(&first, 20);
    draw_observation(&second, 100);
    for (int i = 0; i < MX_CROP_PIXELS; i++) second.flow[1][i] += 7;
    mx_flow_input(&first, &scratch, inputs[0]);
    mx_flow_input(&second, &scratch, inputs[1]);
    assert_near(largest_difference(inputs[0], inputs[1], MX_INPUT_FLOATS), 0, 0.002);
    assert_true(inputs[0][PEAK + 1] < -3);
    assert_near(inputs[0][PEAK] / inputs[0][PEAK + 1], 0.6 / 0.8, 1e-3);
    /* A bump is strained on its slope, not at its top. */
    assert_near(inputs[0][PEAK + 2], 0, 1e-3);
    assert_true(inputs[0][PEAK + 3 * 10 + 2] > 0.5F);
}

TEST(a_still_face_is_not_scaled_up) {
    draw_observation(&first, 0);
    mx_flow_input(&first, &scratch, inputs[0]);
    draw_observation(&first, 1e-4F);
    mx_flow_input(&first, &scratch, inputs[1]);
    assert_near(inputs[0][PEAK], 0, 0);
    assert_near(largest_difference(inputs[0], inputs[1], MX_INPUT_FLOATS), 0, 0.01);
}

TEST(appearance_has_no_mean_and_unit_variance) {
    draw_observation(&first, 1);
    mx_appearance_input(&first, inputs[0]);
    double sums[3] = {0}, squares = 0;
    for (int i = 0; i < MX_INPUT_FLOATS; i++) {
        sums[i % 3] += inputs[0][i];
        squares += inputs[0][i] * inputs[0][i];
    }
    for (int colour = 0; colour < 3; colour++) assert_near(sums[colour] / MX_CROP_PIXELS, 0, 1e-4);
    assert_near(squares / MX_INPUT_FLOATS, 1, 0.02);
}

TEST(a_mirrored_input_is_that_of_the_mirror_image) {
    draw_observation(&first, 2);
    mirror_observation(&first, &second);
    mx_flow_input(&first, &scratch, inputs[0]);
    mx_flow_input(&second, &scratch, inputs[1]);
    mx_mirror_flow_input(inputs[0]);
    assert_near(largest_difference(inputs[0], inputs[1], MX_INPUT_FLOATS), 0, 1e-4);
    mx_appearance_input(&first, inputs[0]);
    mx_appearance_input(&second, inputs[1]);
    mx_mirror_appearance_input(inputs[0]);
    assert_near(largest_difference(inputs[0], inputs[1], MX_INPUT_FLOATS), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flow_keeps_its_direction_and_loses_its_size_and_offset),
        cmocka_unit_test(a_still_face_is_not_scaled_up),
        cmocka_unit_test(appearance_has_no_mean_and_unit_variance),
        cmocka_unit_test(a_mirrored_input_is_that_of_the_mirror_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
