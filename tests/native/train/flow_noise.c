#include "train/flow_noise.h"

#include "support/observations.h"
#include "support/test.h"

static mx_observation clean, view;
static float scratch[MX_CROP_PIXELS];

static void add_noise(uint64_t seed) {
    mx_random random = mx_random_stream(seed, 0);
    mx_flow_noise noise = {.strength = 1, .drift = 1, .view_to_crop = mx_affine_scaling(1, 1)};
    view = clean;
    mx_add_flow_noise(&view, &noise, &random, scratch);
}

TEST(a_face_that_only_shifts_gets_no_noise) {
    for (int i = 0; i < MX_CROP_PIXELS; i++) clean.flow[0][i] = clean.flow[1][i] = 2;
    for (uint64_t seed = 0; seed < 20; seed++) {
        add_noise(seed);
        for (int channel = 0; channel < 2; channel++)
            assert_near(largest_difference(view.flow[channel], clean.flow[channel], MX_CROP_PIXELS),
                        0, 1e-4);
    }
}

/* Otherwise the noise would teach the network a movement of its own. */
TEST(a_raised_brow_stays_raised_on_average) {
    enum { VIEWS = 400, BROW = 15 * MX_CROP_SIDE + 30 };
    memset(&clean, 0, sizeof clean);
    for (int i = 0; i < 30 * MX_CROP_SIDE; i++) clean.flow[1][i] = -1;
    float right = 0, down = 0, square = 0;
    for (uint64_t seed = 0; seed < VIEWS; seed++) {
        add_noise(seed);
        right += view.flow[0][BROW] / VIEWS;
        down += view.flow[1][BROW] / VIEWS;
        square += view.flow[0][BROW] * view.flow[0][BROW] / VIEWS;
    }
    assert_near(right, 0, 0.1);
    assert_near(down, -1, 0.1);
    assert_true(square > 0.01F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_that_only_shifts_gets_no_noise),
        cmocka_unit_test(a_raised_brow_stays_raised_on_average),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
