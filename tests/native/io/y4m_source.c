#include "support/clips.h"

static seen_clip clip;

static bool see_text(const char *text, mx_error *error) {
    write_text("clip.y4m", text);
    return see("clip.y4m", &clip, error);
}

#define HEADER "YUV4MPEG2 W2 H2 F50:1 Cmono\n"

TEST(frames_follow_the_rate_or_their_own_timestamps) {
    assert_ok(see_text(HEADER "FRAME\nAAAAFRAME Ip\nBBBB", &error));
    assert_near(clip.ms[1], 20, 1e-9);
    assert_near(clip.thumbnails[1][0][0], 'B', 0.01);
    assert_ok(see_text(HEADER "FRAME Xms=100\nAAAAFRAME Ip Xms=112.5\nBBBBFRAME\nCCCC", &error));
    assert_near(clip.ms[0], 0, 0);
    assert_near(clip.ms[1], 12.5, 1e-9);
    assert_near(clip.ms[2], 32.5, 1e-9);
}

TEST(a_dash_is_standard_input) {
    write_text("piped", HEADER "FRAME\nAAAAFRAME\nBBBBFRAME\nC");
    assert_non_null(freopen("piped", "rb", stdin));
    assert_fails(see("-", &clip, &error), MX_ERROR_INPUT, "standard input: the video is cut off");
    assert_int_equal(clip.count, 2);
}

TEST(each_fault_is_named) {
    assert_fails(see_text(HEADER, &error), MX_ERROR_INPUT, "no frames");
    assert_fails(see_text(HEADER "FRAME\nAAAAFRAME\nBB", &error), MX_ERROR_INPUT,
                 "frame 1 has 2 of its 4 bytes");
    assert_fails(see_text(HEADER "FRAME\nAAAAFRA", &error), MX_ERROR_INPUT, "cut off");
    assert_fails(see_text(HEADER "FRAME\nAAAAAFRAME\nBBBB", &error), MX_ERROR_INPUT,
                 "does not start with FRAME");
    assert_fails(see_text(HEADER "FRAME Xms=5\nAAAAFRAME Xms=5\nBBBB", &error), MX_ERROR_INPUT,
                 "rises");
    assert_fails(see_text("YUV4MPEG2 W2 F1:1\n", &error), MX_ERROR_INPUT, "needs a size");
    assert_fails(see_text("YUV4MPEG2 W2 H2 F1:1 C420p99\n", &error), MX_ERROR_INPUT, "C420p99");
    assert_fails(see_text("YUV4MPEG2 W4294967298 H2 F1:1\n", &error), MX_ERROR_LIMIT,
                 "4294967298 x 2");
    assert_fails(see_text("YUV4MPEG2 W2 H2 F2001:1\n", &error), MX_ERROR_LIMIT,
                 "2001 frames a second");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_follow_the_rate_or_their_own_timestamps),
        cmocka_unit_test(a_dash_is_standard_input),
        cmocka_unit_test(each_fault_is_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
