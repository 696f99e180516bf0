#include "support/test.h"

#include "base/scalar.h"
#include "face/detector.h"

static mx_candidate candidates[MX_DETECTOR_ANCHORS];

static bool shows(mx_face_window view, mx_point centre, float side) {
    float reach = fmaxf(fabsf(centre.x - view.centre.x), fabsf(centre.y - view.centre.y));
    return reach + side / 2 <= view.side_px / 2 + 0.01F && side >= 0.15F * view.side_px;
}

TEST(some_view_shows_each_face_whole_and_large_enough) {
    const mx_size pictures[] = {{512, 512}, {1920, 1080}, {720, 1280}, {8192, 700}, {91, 111}};
    for (size_t index = 0; index < sizeof pictures / sizeof pictures[0]; index++) {
        mx_face_windows views = mx_detector_views(pictures[index]);
        assert_true(views.count <= MX_DETECTOR_MAX_VIEWS);
        float width = (float)pictures[index].width, height = (float)pictures[index].height;
        for (int percent = 7; percent <= 100; percent++) {
            float side = fmaxf(width, height) * (float)percent / 100;
            for (int place = 0; side <= fminf(width, height) && place < 21 * 21; place++) {
                int column = place % 21, row = place / 21;
                mx_point centre = {side / 2 + (width - side) * (float)column / 20,
                                   side / 2 + (height - side) * (float)row / 20};
                bool seen = false;
                for (int view = 0; view < views.count; view++)
                    seen |= shows(views.windows[view], centre, side);
                if (!seen) fail_msg("picture %zu, face of %d %%, place %d", index, percent, place);
            }
        }
    }
}

TEST(an_anchor_is_placed_by_its_cell_and_the_view) {
    static float boxes[MX_DETECTOR_ANCHORS][MX_DETECTOR_BOX_VALUES], logits[MX_DETECTOR_ANCHORS];
    for (int anchor = 0; anchor < MX_DETECTOR_ANCHORS; anchor++) logits[anchor] = -5;
    int fine = 2 * (3 * 16 + 5) + 1, coarse = 512 + 6 * (7 * 8 + 2);
    const float box[] = {1, -2, 30, 30, -6, -6, 6, 6};
    memcpy(boxes[fine], box, sizeof box);
    memcpy(boxes[coarse], box, sizeof box);
    logits[fine] = logits[coarse] = logits[0] = logf(3);
    boxes[0][2] = INFINITY;

    mx_face_window view = {{1128, 128}, 256, 0};
    assert_int_equal(mx_detector_decode(boxes[0], logits, view, candidates), 2);
    assert_near(candidates[0].centre.x, 1000 + 2 * (5.5 * 8 + 1), 1e-3);
    assert_near(candidates[0].centre.y, 2 * (3.5 * 8 - 2), 1e-3);
    assert_near(candidates[1].centre.x, 1000 + 2 * (2.5 * 16 + 1), 1e-3);
    assert_near(candidates[1].centre.y, 2 * (7.5 * 16 - 2), 1e-3);
    assert_near(candidates[1].score, 0.75, 1e-6);

    mx_face_windows faces = mx_detector_merge(candidates, 2);
    assert_int_equal(faces.count, 2);
    assert_near(faces.windows[0].side_px, 1.5 * 60, 1e-3);
    assert_near(faces.windows[0].roll_radians, MX_PI / 4, 1e-5);
}

TEST(candidates_on_one_face_blend_by_score_and_other_sizes_vanish) {
    candidates[0] = (mx_candidate){{110, 100}, 100, {1, 0}, 0.6F};
    candidates[1] = (mx_candidate){{80, 80}, 20, {1, 0}, 0.7F};
    candidates[2] = (mx_candidate){{100, 100}, 100, {1, 0}, 0.9F};
    candidates[3] = (mx_candidate){{100, 160}, 200, {1, 0}, 0.8F};
    mx_face_windows faces = mx_detector_merge(candidates, 4);
    assert_int_equal(faces.count, 1);
    assert_near(faces.windows[0].centre.x, 104, 1e-3);
    assert_near(faces.windows[0].side_px, 150, 1e-3);
}

TEST(of_a_crowd_the_largest_are_kept_in_order) {
    for (int face = 0; face < 13; face++)
        candidates[face] =
            (mx_candidate){{(float)(100 * face), 0}, (float)(20 + face * 5 % 13), {1, 0}, 0.9F};
    mx_face_windows faces = mx_detector_merge(candidates, 13);
    assert_int_equal(faces.count, MX_DETECTOR_MAX_FACES);
    for (int face = 0; face < MX_DETECTOR_MAX_FACES; face++)
        assert_near(faces.windows[face].side_px, 1.5 * (32 - face), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(some_view_shows_each_face_whole_and_large_enough),
        cmocka_unit_test(an_anchor_is_placed_by_its_cell_and_the_view),
        cmocka_unit_test(candidates_on_one_face_blend_by_score_and_other_sizes_vanish),
        cmocka_unit_test(of_a_crowd_the_largest_are_kept_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
