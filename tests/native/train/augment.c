#include "train/augment.h"

#include "support/observations.h"
#include "support/test.h"

static mx_observation clip;
static mx_packed packed;
static mx_augmenter augmenter;

static const mx_observation *view_of(mx_augmentation settings, int seed) {
    mx_random random = mx_random_stream(6, (uint64_t)seed);
    mx_pack(&clip, &packed);
    return mx_augment(&augmenter, &settings, &packed, &random);
}

TEST(no_augmentation_gives_the_clip_back) {
    draw_observation(&clip, 5);
    const mx_observation *view = view_of((mx_augmentation){0}, 0);
    assert_true(view->has_appearance);
    assert_memory_equal(view->appearance, clip.appearance, sizeof clip.appearance);
    for (int channel = 0; channel < 2; channel++)
        assert_near(largest_difference(view->flow[channel], clip.flow[channel], MX_CROP_PIXELS), 0,
                    0.01 * 5);
}

/* Red is 2x and green is 2y, so the picture tells which point of the clip a pixel shows. Following
 * the view's flow must then lead to the point that the clip's own flow leads to. */
TEST(flow_stays_true_to_the_picture) {
    const float right = 20, down = -12;
    clip.has_appearance = true;
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        clip.flow[0][i] = right;
        clip.flow[1][i] = down;
        clip.appearance[0][i] = (uint8_t)(i % MX_CROP_SIDE * 2);
        clip.appearance[1][i] = (uint8_t)(i / MX_CROP_SIDE * 2);
    }
    int mirrored = 0;
    for (int seed = 0; seed < 40; seed++) {
        const mx_observation *view = view_of((mx_augmentation){.reframe = true}, seed);
        int from = 56 * MX_CROP_SIDE + 56;
        int to = from + (int)lroundf(view->flow[0][from]) +
                 MX_CROP_SIDE * (int)lroundf(view->flow[1][from]);
        assert_near(view->appearance[0][to] - view->appearance[0][from], 2 * right, 2);
        assert_near(view->appearance[1][to] - view->appearance[1][from], 2 * down, 2);
        mirrored += view->flow[0][from] < 0;
    }
    assert_near(mirrored, 20, 10);
}

TEST(noise_follows_the_size_of_the_movement) {
    float added[2];
    for (int i = 0; i < 2; i++) {
        draw_observation(&clip, i == 0 ? 1 : 10);
        const mx_observation *view = view_of((mx_augmentation){.noise = 2}, 1);
        added[i] = largest_difference(view->flow[0], clip.flow[0], MX_CROP_PIXELS);
    }
    assert_true(added[0] > 0.02F);
    assert_near(added[1] / added[0], 10, 0.1);
}

TEST(appearance_is_dropped_or_made_grey_as_asked) {
    draw_observation(&clip, 1);
    assert_false(view_of((mx_augmentation){.drop_appearance = 1}, 0)->has_appearance);
    assert_false(view_of((mx_augmentation){.coarse = 1}, 0)->has_appearance);
    const mx_observation *view = view_of((mx_augmentation){.grey = 1}, 0);
    assert_memory_equal(view->appearance[0], view->appearance[2], MX_CROP_PIXELS);
    assert_near(view->appearance[0][(ptrdiff_t)100 * MX_CROP_SIDE], 0.587 * 50 + 0.114 * 100, 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_augmentation_gives_the_clip_back),
        cmocka_unit_test(flow_stays_true_to_the_picture),
        cmocka_unit_test(noise_follows_the_size_of_the_movement),
        cmocka_unit_test(appearance_is_dropped_or_made_grey_as_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
