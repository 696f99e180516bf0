#include "support/clips.h"

#include "io/video_writer.h"

enum { WIDTH = 65, HEIGHT = 48, FRAMES = 6 };
static seen_clip written, read_back;

/* Frames of a drifting ramp with fine texture, at uneven times. */
static void write_video(const char *path, mx_frame frame, int quantiser, bool finish) {
    static uint8_t pixels[HEIGHT][4 * WIDTH];
    mx_video_writer *writer;
    assert_ok(
        mx_video_writer_open(path, &(mx_video_settings){.quantiser = quantiser}, &writer, &error));
    written.count = 0;
    for (int plane = 0; plane < 3; plane++) {
        frame.planes[plane] = pixels[8 * plane];
        frame.strides[plane] = sizeof pixels[0];
    }
    for (int at = 0; at < FRAMES; at++) {
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < 4 * WIDTH; x++)
                pixels[y][x] = (uint8_t)(40 + 2 * y + x / 8 + 8 * at + x * y % 5 + x % 4 * 4);
        frame.ms = 100 + 5 * at * at;
        see_frame(&frame, at, &written);
        assert_ok(mx_video_writer_push(writer, &frame, &error));
    }
    if (finish) assert_ok(mx_video_writer_finish(writer, &error));
    mx_video_writer_close(writer);
}

static const mx_frame COLOUR = {.format = MX_PIXELS_RGBA, .width = WIDTH, .height = HEIGHT};

TEST(every_format_and_range_comes_back_with_its_timestamps) {
    for (int index = 0; index < 8; index++) {
        char path[32];
        snprintf(path, sizeof path, "format%d.mp4", index);
        write_video(path,
                    (mx_frame){.format = (mx_pixel_format)(index / 2),
                               .width = WIDTH,
                               .height = HEIGHT,
                               .limited_range = index % 2,
                               .matrix = MX_MATRIX_BT709},
                    MX_VIDEO_BEST, true);
        assert_ok(see(path, &read_back, &error));
        assert_int_equal(read_back.size.width, WIDTH - 1);
        if (clip_difference(&written, &read_back) > 3)
            fail_msg("%s is %g off", path, clip_difference(&written, &read_back));
        for (int at = 0; at < FRAMES; at++) assert_near(read_back.ms[at], 5 * at * at, 0.02);
    }
}

TEST(the_same_frames_give_the_same_bytes_and_a_worse_quality_fewer) {
    write_video("first.mp4", COLOUR, MX_VIDEO_BEST, true);
    write_video("second.mp4", COLOUR, MX_VIDEO_BEST, true);
    write_video("worse.mp4", COLOUR, MX_VIDEO_WORST, true);
    shell("cmp first.mp4 second.mp4 && test $(wc -c < worse.mp4) -lt $(wc -c < first.mp4)");
}

TEST(a_tiny_frame_is_written_too) {
    write_video("tiny.mp4", (mx_frame){.format = MX_PIXELS_GREY, .width = 1, .height = 7}, 0, true);
    assert_ok(see("tiny.mp4", &read_back, &error));
    assert_int_equal(read_back.count, FRAMES);
}

TEST(an_unfinished_video_leaves_nothing) {
    shell("mkdir out");
    write_video("out/unfinished.mp4", COLOUR, 0, false);
    shell("rmdir out");
}

int main(void) {
    if (!MX_HAS_FFMPEG) return skip_without("FFmpeg");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_and_range_comes_back_with_its_timestamps),
        cmocka_unit_test(the_same_frames_give_the_same_bytes_and_a_worse_quality_fewer),
        cmocka_unit_test(a_tiny_frame_is_written_too),
        cmocka_unit_test(an_unfinished_video_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
