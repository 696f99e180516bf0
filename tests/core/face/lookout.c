#include "support/test.h"

#include "base/random.h"
#include "face/lookout.h"

#include <string.h>

enum { WIDTH = 192, HEIGHT = 108, FACE = 14 /* 7 % of the width: the smallest that is found */ };

typedef struct {
    mx_lookout lookout;
    mx_sampler *sampler;
    mx_random random;
    int contrast;
    uint8_t pixels[HEIGHT][WIDTH];
} room;

static room scene;

/* Two walls, under new noise. */
static void draw_room(void) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            scene.pixels[y][x] = (uint8_t)(10 + scene.contrast * (x < WIDTH / 2) +
                                           (int)mx_random_below(&scene.random, 3));
}

static mx_face_window draw_face(int left, int top) {
    for (int y = top; y < top + FACE; y++)
        memset(&scene.pixels[y][left], 10 + scene.contrast * 3 / 4, FACE);
    return (mx_face_window){{(float)left + FACE / 2.0F, (float)top + FACE / 2.0F}, 1.5F * FACE, 0};
}

static mx_face_windows look(mx_face_windows known) {
    mx_frame frame = {.format = MX_PIXELS_GREY,
                      .width = WIDTH,
                      .height = HEIGHT,
                      .planes = {scene.pixels[0]},
                      .strides = {WIDTH}};
    mx_face_windows changed;
    mx_error error;
    assert_true(
        mx_lookout_changes(&scene.lookout, scene.sampler, &frame, &known, &changed, &error));
    return changed;
}

static void open_room(int contrast) {
    mx_error error;
    scene = (room){.contrast = contrast, .random = mx_random_stream(1, 0)};
    assert_true(mx_sampler_open(mx_best_simd(), &scene.sampler, &error));
    draw_room();
    assert_int_equal(look((mx_face_windows){0}).count,
                     mx_detector_views((mx_size){WIDTH, HEIGHT}).count);
}

static int count_holding(const mx_face_windows *views, mx_face_window face) {
    face.side_px = FACE;
    int count = 0;
    for (int view = 0; view < views->count; view++)
        count += mx_face_window_shared_area(views->windows[view], face) > FACE * FACE - 0.01F;
    return count;
}

TEST(noise_and_known_faces_are_no_change) {
    open_room(200);
    draw_room();
    assert_int_equal(look((mx_face_windows){0}).count, 0);
    assert_int_equal(look((mx_face_windows){1, {draw_face(120, 40)}}).count, 0);
    mx_sampler_close(scene.sampler);
}

TEST(every_view_of_a_new_face_is_given_once_in_any_light) {
    const mx_face_windows all = mx_detector_views((mx_size){WIDTH, HEIGHT});
    for (int trial = 0; trial < 24; trial++) {
        open_room(trial % 2 ? 200 : 20);
        mx_face_window face = draw_face(trial * (WIDTH - FACE) / 23, trial * 37 % (HEIGHT - FACE));
        mx_face_windows changed = look((mx_face_windows){0});
        assert_int_equal(count_holding(&changed, face), count_holding(&all, face));
        assert_true(changed.count < all.count);
        assert_int_equal(look((mx_face_windows){0}).count, 0);
        mx_sampler_close(scene.sampler);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_and_known_faces_are_no_change),
        cmocka_unit_test(every_view_of_a_new_face_is_given_once_in_any_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
