/* Folders of frames, ranges of frames, and the landmarks that are attached to them. */
#include "support/clips.h"

#include "io/image.h"

static seen_clip clip;

/* A list that ends with NULL. Each image's brightness is ten times its place in the list. */
static void make_folder(const char *folder, const char *const *names) {
    assert_ok(mx_folder_create(folder, &error));
    for (int index = 0; names[index]; index++) {
        char path[MX_MAX_PATH];
        uint8_t level = (uint8_t)(10 * index);
        mx_frame frame = {
            .format = MX_PIXELS_GREY, .width = 1, .height = 1, .planes = {&level}, .strides = {1}};
        assert_ok(mx_path_format(path, &error, "%s/%s", folder, names[index]) &&
                  mx_image_write(path, &frame, &error));
    }
}
#define FOLDER(folder, ...) make_folder(folder, (const char *const[]){__VA_ARGS__, NULL})

static void assert_in_listed_order(int count) {
    assert_int_equal(clip.count, count);
    for (int at = 0; at < count; at++) assert_near(clip.thumbnails[at][0][0], 10 * at, 1);
}

static int make_clip(void **state) {
    if (enter_scratch(state) != 0) return -1;
    FOLDER("clip", "s1_img8_cam2.png", "S1_IMG9_cam2.JPG", "s1_img10_cam2.jpeg",
           "s1_img012_cam2.PNG");
    write_text("clip/Thumbs.db", "junk");
    write_text("clip/._s1_img8_cam2.png", "junk");
    return 0;
}

TEST(frames_come_in_numeric_order_and_a_gap_takes_time) {
    assert_ok(see_with("clip", (mx_reader_settings){.fps = 100}, &clip, &error));
    assert_in_listed_order(4);
    assert_int_equal(clip.numbers[0], 8);
    assert_int_equal(clip.numbers[3], 12);
    assert_near(clip.ms[2], 20, 1e-9);
    assert_near(clip.ms[3], 40, 1e-9);
}

TEST(numbers_that_rise_by_tens_leave_no_gaps) {
    FOLDER("tens", "90.png", "100.png", "110.png");
    assert_ok(see_with("tens/", (mx_reader_settings){.fps = 100}, &clip, &error));
    assert_near(clip.ms[2], 20, 1e-9);
}

TEST(only_a_pair_needs_no_rate_and_its_onset_comes_first) {
    assert_fails(see("clip", &clip, &error), MX_ERROR_INPUT, "--fps");
    FOLDER("pair", "Onset.png", "Apex.png");
    assert_ok(see("pair", &clip, &error));
    assert_in_listed_order(2);
    assert_near(clip.ms[1], 200, 1e-9);
}

TEST(frames_without_numbers_come_in_the_order_of_their_stages) {
    FOLDER("stages", "Onset.png", "apex.png", "peak.png", "OFFSET.png");
    assert_ok(see_with("stages", (mx_reader_settings){.fps = 30}, &clip, &error));
    assert_in_listed_order(4);
    FOLDER("three", "onset.png", "apex.png", "offset.png");
    assert_ok(see("three", &clip, &error));
    assert_in_listed_order(2);
    FOLDER("numbered", "45_onset.png", "51_apex.png", "57_offset.png");
    assert_ok(see_with("numbered", (mx_reader_settings){.fps = 5}, &clip, &error));
    assert_in_listed_order(3);
    FOLDER("sides", "before.png", "after.png");
    assert_ok(see("sides", &clip, &error));
    assert_in_listed_order(2);
}

TEST(a_folder_that_is_no_clip_says_why) {
    mx_reader_settings settings = {.fps = 30};
    FOLDER("none", "a.tmp");
    FOLDER("one", "1.png");
    FOLDER("mixed", "cover.png", "img1.png", "img2.png");
    FOLDER("broken", "1.png");
    write_text("broken/2.png", "junk");
    assert_fails(see_with("none", settings, &clip, &error), MX_ERROR_INPUT, "has none");
    assert_fails(see_with("one", settings, &clip, &error), MX_ERROR_INPUT, "single picture");
    assert_fails(see_with("mixed", settings, &clip, &error), MX_ERROR_INPUT, "cover.png");
    assert_fails(see_with("broken", settings, &clip, &error), MX_ERROR_INPUT,
                 "broken/2.png: expected");
}

TEST(one_picture_is_a_clip_only_where_that_is_allowed) {
    mx_reader_settings settings = {.allow_one_picture = true};
    assert_fails(see("clip/s1_img8_cam2.png", &clip, &error), MX_ERROR_INPUT, "single picture");
    assert_ok(see_with("clip/s1_img8_cam2.png", settings, &clip, &error));
    assert_in_listed_order(1);
    assert_near(clip.ms[0], 0, 0);
}

static bool see_range(int64_t first, int64_t last, bool ends_only, mx_error *error) {
    return see_with("clip",
                    (mx_reader_settings){.fps = 100,
                                         .has_first = true,
                                         .first = first,
                                         .has_last = true,
                                         .last = last,
                                         .ends_only = ends_only},
                    &clip, error);
}

TEST(a_range_uses_the_files_numbers_and_must_exist) {
    assert_ok(see_range(9, 12, false, &error));
    assert_int_equal(clip.count, 3);
    assert_near(clip.ms[0], 0, 0);
    assert_ok(see_range(8, 12, true, &error));
    assert_int_equal(clip.count, 2);
    assert_near(clip.thumbnails[1][0][0], 30, 1);
    assert_fails(see_range(7, 12, false, &error), MX_ERROR_INPUT,
                 "no frame 7 (its frames run from 8 to 12)");
    assert_fails(see_range(8, 11, true, &error), MX_ERROR_INPUT, "no frame 11");
    assert_fails(see_range(8, 13, false, &error), MX_ERROR_INPUT, "no frame 13");
}

static void assert_attached(const char *rows, const float expected[4]) {
    char text[256];
    snprintf(text, sizeof text, "frame,x_0,y_0,x_1,y_1,x_2,y_2,x_3,y_3,x_4,y_4\n%s", rows);
    write_text("points.csv", text);
    assert_ok(see_with("clip", (mx_reader_settings){.fps = 100, .landmarks = "points.csv"}, &clip,
                       &error));
    for (int at = 0; at < 4; at++) assert_near(clip.first_landmark_x[at], expected[at], 0);
}
#define REST ",1,2,3,4,5,6,7,8,9\n"

TEST(landmarks_go_by_place_or_by_file_number_and_one_row_serves_all) {
    assert_attached("1,50" REST "3,70" REST, (const float[]){-1, 50, -1, 70});
    assert_attached("9,50" REST "12,70" REST, (const float[]){-1, 50, -1, 70});
    assert_attached("2,50" REST, (const float[]){50, 50, 50, 50});
}

/* `microexpr landmarks` writes such a file if the first frame has no face. */
TEST(landmarks_that_start_late_go_by_place_though_a_file_has_their_first_number) {
    FOLDER("low", "1.png", "2.png", "3.png");
    write_text("points.csv",
               "frame,x_0,y_0,x_1,y_1,x_2,y_2,x_3,y_3,x_4,y_4\n1,50" REST "2,70" REST);
    assert_ok(see_with("low", (mx_reader_settings){.fps = 100, .landmarks = "points.csv"}, &clip,
                       &error));
    assert_memory_equal(clip.first_landmark_x, ((const float[]){-1, 50, 70}), sizeof(float[3]));
}

int main(void) {
    if (!MX_HAS_STB) return skip_without("stb");
    if (!MX_HAS_LIBCSV) return skip_without("libcsv");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_in_numeric_order_and_a_gap_takes_time),
        cmocka_unit_test(numbers_that_rise_by_tens_leave_no_gaps),
        cmocka_unit_test(only_a_pair_needs_no_rate_and_its_onset_comes_first),
        cmocka_unit_test(frames_without_numbers_come_in_the_order_of_their_stages),
        cmocka_unit_test(a_folder_that_is_no_clip_says_why),
        cmocka_unit_test(one_picture_is_a_clip_only_where_that_is_allowed),
        cmocka_unit_test(a_range_uses_the_files_numbers_and_must_exist),
        cmocka_unit_test(landmarks_go_by_place_or_by_file_number_and_one_row_serves_all),
        cmocka_unit_test(
            landmarks_that_start_late_go_by_place_though_a_file_has_their_first_number),
    };
    return cmocka_run_group_tests(tests, make_clip, leave_scratch);
}
