#include "support/clips.h"

#include "io/image.h"

enum { SIDE = 32, STRIDE = 4 * SIDE + 12 };
static seen_clip original, other;

static void see_image(const char *path, seen_clip *clip) {
    mx_frame frame;
    assert_ok(mx_image_read(path, &frame, &error));
    clip->count = 0;
    see_frame(&frame, 0, clip);
    mx_image_free(&frame);
}

/* Red grows to the right, and green downward. */
static int write_ramps(void **state) {
    static uint8_t pixels[SIDE][STRIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(&pixels[y][4 * x], (uint8_t[]){8 * x, 8 * y, 90, 0}, 4);
    mx_frame frame = {.format = MX_PIXELS_RGBA,
                      .width = SIDE,
                      .height = SIDE,
                      .planes = {pixels[0]},
                      .strides = {STRIDE}};
    if (enter_scratch(state) != 0) return -1;
    see_frame(&frame, 0, &original);
    assert_ok(mx_image_write("ramps.png", &frame, &error) &&
              mx_image_write("ramps.jpg", &frame, &error));
    ffmpeg("-i ramps.png ramps.bmp");
    return 0;
}

TEST(what_is_written_is_read_back) {
    see_image("ramps.png", &other);
    assert_near(clip_difference(&original, &other), 0, 0);
    see_image("ramps.bmp", &other);
    assert_near(clip_difference(&original, &other), 0, 0);
    see_image("ramps.jpg", &other);
    assert_near(clip_difference(&original, &other), 0, 1.5);
}

/* The EXIF standard defines each value by the side on which the stored first row and column lie. */
TEST(exif_puts_the_first_row_and_column_where_its_standard_says) {
    enum {
        TOP = THUMBNAIL_SIDE / 2,
        LEFT = THUMBNAIL_PIXELS / 2,
        RIGHT = LEFT - 1,
        BOTTOM = THUMBNAIL_PIXELS - TOP
    };
    static const int SIDES[8][2] = {{TOP, LEFT}, {TOP, RIGHT}, {BOTTOM, RIGHT}, {BOTTOM, LEFT},
                                    {LEFT, TOP}, {RIGHT, TOP}, {RIGHT, BOTTOM}, {LEFT, BOTTOM}};
    mx_bytes jpeg = read_bytes("ramps.jpg");
    for (uint8_t value = 1; value <= 8; value++) {
        const uint8_t little[] = {'I', 'I', 42, 0, 8, 0, 0, 0,     1, 0, 0x12,
                                  1,   3,   0,  1, 0, 0, 0, value, 0, 0, 0};
        const uint8_t big[] = {'M',  'M', 0, 42, 0, 0, 0, 8, 0,     1, 1,
                               0x12, 0,   3, 0,  0, 0, 1, 0, value, 0, 0};
        uint8_t tagged[4096] = {0xff, 0xd8, 0xff, 0xe1, 0, 8 + sizeof big, 'E', 'x', 'i', 'f'};
        memcpy(tagged + 12, value % 2 ? little : big, sizeof big);
        memcpy(tagged + 12 + sizeof big, jpeg.data + 2, jpeg.size - 2);
        write_bytes("tagged.jpg", tagged, jpeg.size + 10 + sizeof big);
        see_image("tagged.jpg", &other);
        assert_true(other.thumbnails[0][1][SIDES[value - 1][0]] < 20);
        assert_true(other.thumbnails[0][0][SIDES[value - 1][1]] < 20);
    }
    mx_free(jpeg.data);
}

TEST(a_cut_image_is_an_error) {
    static const char *const NAMES[] = {"ramps.png", "ramps.jpg", "ramps.bmp"};
    for (int index = 0; index < MX_COUNT(NAMES); index++) {
        mx_bytes file = read_bytes(NAMES[index]);
        for (size_t size = 0; size + 16 < file.size; size += 7) {
            mx_frame frame;
            mx_error error;
            write_bytes("cut", file.data, size);
            if (mx_image_read("cut", &frame, &error))
                fail_msg("%zu bytes of %s passed", size, NAMES[index]);
        }
        mx_free(file.data);
    }
}

TEST(a_small_file_that_claims_a_huge_size_is_refused) {
    mx_bytes file = read_bytes("ramps.png");
    file.data[18] = 0x40;
    write_bytes("huge.png", file.data, file.size);
    mx_frame frame;
    assert_fails(mx_image_read("huge.png", &frame, &error), MX_ERROR_LIMIT, "16416 x 32");
    mx_free(file.data);
}

int main(void) {
    if (!MX_HAS_STB) return skip_without("stb");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(exif_puts_the_first_row_and_column_where_its_standard_says),
        cmocka_unit_test(a_cut_image_is_an_error),
        cmocka_unit_test(a_small_file_that_claims_a_huge_size_is_refused),
    };
    return cmocka_run_group_tests(tests, write_ramps, leave_scratch);
}
