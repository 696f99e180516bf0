/* Video as people have it, made by the ffmpeg program, against the same frames as PNG files. */
#include "support/clips.h"

enum { FRAMES = 12 };
static const double SAME = 3; /* grey levels: under half the step from one frame to the next */
static seen_clip clean, other;

#define FROM_FRAMES "-r 25 -i frames/%%d.png "
#define MPEG4 " -c:v mpeg4 -q:v 1 -qmin 1 "

static int make_clean(void **state) {
    if (enter_scratch(state) != 0) return -1;
    shell("mkdir frames");
    ffmpeg(TEST_PATTERN " frames/%%d.png");
    ffmpeg(FROM_FRAMES MPEG4 "-movflags faststart clean.mp4");
    assert_ok(see_with("frames", (mx_reader_settings){.fps = 25}, &clean, &error));
    assert_int_equal(clean.count, FRAMES);
    return 0;
}

static void assert_like_clean(const char *path, double tolerance) {
    assert_ok(see(path, &other, &error));
    double difference = clip_difference(&clean, &other);
    if (!(difference <= tolerance))
        fail_msg("%s: %d frames, %g levels off", path, other.count, difference);
    for (int at = 0; at < FRAMES; at++) assert_near(other.ms[at], 40 * at, 0.01);
}

TEST(every_container_and_pixel_format_gives_the_same_frames) {
    static const char *const CASES[][2] = {
        {"reordered.mp4", MPEG4 "-bf 2"},
        {"late.mkv", MPEG4 "-output_ts_offset 7"},
        {"fragments.mp4", MPEG4 "-g 4 -movflags frag_keyframe+empty_moov"},
        {"program.mpg", "-c:v mpeg1video -q:v 1 -bf 2"},
        {"transport.ts", "-c:v mpeg2video -q:v 1"},
        {"jpeg420.avi", "-c:v mjpeg -q:v 1 -pix_fmt yuvj420p"},
        {"jpeg422.avi", "-c:v mjpeg -q:v 1 -pix_fmt yuvj422p"},
        {"raw.avi", "-c:v rawvideo -pix_fmt bgr24"},
        {"nv12.nut", "-c:v rawvideo -pix_fmt nv12"},
        {"live.webm", "-c:v libvpx -b:v 2M -pix_fmt yuv420p -live 1"},
        {"deep.mkv", "-c:v ffv1 -pix_fmt yuv420p10le"},
        {"444.mkv", "-c:v ffv1 -pix_fmt yuv444p"},
        {"full.mkv", "-c:v ffv1 -vf scale=out_range=pc -pix_fmt yuv422p -color_range pc"},
        {"709.mkv",
         "-c:v ffv1 -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709"},
        {"odd.mkv", "-c:v ffv1 -vf scale=95:63 -pix_fmt yuv420p"},
        {"palette.gif",
         "-vf 'split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1'"},
        {"420.y4m", "-pix_fmt yuv420p"},
        {"411.y4m", "-pix_fmt yuv411p"},
        {"odd422.y4m", "-vf scale=95:63 -pix_fmt yuv422p"},
        {"full444.y4m", "-pix_fmt yuvj444p -color_range pc"},
        {"alpha.y4m", "-pix_fmt yuva444p -strict -1"},
        {"deep.y4m", "-pix_fmt yuv420p10le -strict -1"},
    };
    char outputs[1900] = "";
    for (int index = 0; index < MX_COUNT(CASES); index++)
        snprintf(outputs + strlen(outputs), sizeof outputs - strlen(outputs), " %s %s",
                 CASES[index][1], CASES[index][0]);
    ffmpeg(FROM_FRAMES "%s", outputs);
    for (int index = 0; index < MX_COUNT(CASES); index++) assert_like_clean(CASES[index][0], SAME);
}

TEST(decoder_threads_change_nothing) {
    static seen_clip threaded;
    assert_ok(see("clean.mp4", &other, &error));
    assert_ok(see_with("clean.mp4", (mx_reader_settings){.threads = 3}, &threaded, &error));
    assert_near(clip_difference(&other, &threaded), 0, 0);
}

TEST(grey_video_matches_grey_images) {
    static seen_clip grey;
    shell("mkdir grey");
    ffmpeg(FROM_FRAMES "-pix_fmt gray grey/%%d.png");
    ffmpeg("-i grey/%%d.png -pix_fmt gray grey.y4m -c:v ffv1 -pix_fmt gray16le grey.mkv");
    assert_ok(see_with("grey", (mx_reader_settings){.fps = 25}, &grey, &error));
    assert_ok(see("grey.y4m", &other, &error));
    assert_near(clip_difference(&grey, &other), 0, 0.01);
    assert_ok(see("grey.mkv", &other, &error));
    assert_near(clip_difference(&grey, &other), 0, 1);
}

static size_t find_tag(const mx_bytes *file, const char *tag, size_t at) {
    while (at + 4 <= file->size && memcmp(file->data + at, tag, 4) != 0) at++;
    assert_true(at + 4 <= file->size);
    return at;
}

TEST(the_eight_orientations_match_ffmpegs_own_turning) {
    static const int MATRICES[][4] = {{1, 0, 0, 1},  {0, 1, -1, 0}, {-1, 0, 0, -1}, {0, -1, 1, 0},
                                      {-1, 0, 0, 1}, {1, 0, 0, -1}, {0, 1, 1, 0},   {0, -1, -1, 0}};
    static const int PLACES[] = {0, 1, 3, 4};
    static seen_clip turned;
    mx_bytes file = read_bytes("clean.mp4");
    uint8_t *matrix = file.data + find_tag(&file, "tkhd", 0) + 44;
    for (int index = 0; index < MX_COUNT(MATRICES); index++) {
        for (int entry = 0; entry < 4; entry++) {
            matrix[4 * PLACES[entry]] = MATRICES[index][entry] < 0 ? 0xff : 0;
            matrix[4 * PLACES[entry] + 1] = (uint8_t)MATRICES[index][entry];
        }
        write_bytes("tagged.mp4", file.data, file.size);
        ffmpeg("-i tagged.mp4 turned.y4m");
        assert_ok(see("tagged.mp4", &other, &error) && see("turned.y4m", &turned, &error));
        assert_int_equal(other.size.width, MATRICES[index][0] ? 96 : 64);
        assert_near(clip_difference(&turned, &other), 0, 1);
        assert_true(index == 0 || clip_difference(&clean, &other) > 3 * SAME);
    }
    mx_free(file.data);
}

TEST(narrow_pixels_are_stretched) {
    ffmpeg(FROM_FRAMES "-vf scale=48:64,setsar=2" MPEG4
                       "wide.mp4 -vf scale=48:64,setsar=2 -pix_fmt yuv420p wide.y4m");
    assert_like_clean("wide.mp4", SAME);
    assert_int_equal(other.size.width, 96);
    assert_like_clean("wide.y4m", SAME);
    assert_int_equal(other.size.width, 96);
}

TEST(a_size_change_and_a_restarted_clock_are_smoothed_over) {
    ffmpeg(FROM_FRAMES "-frames 6 -c:v libvpx -b:v 2M -pix_fmt yuv420p a.ivf -vf "
                       "select='gte(n\\,6)',setpts=N/25/TB,scale=48:32 -c:v libvpx -b:v 2M "
                       "-pix_fmt yuv420p b.ivf");
    shell("(cat a.ivf; tail -c +33 b.ivf) > joined.ivf");
    assert_like_clean("joined.ivf", SAME);
    assert_int_equal(other.size.width, 96);
}

TEST(transport_streams_may_be_joined_but_a_raw_stream_needs_a_rate) {
    ffmpeg(FROM_FRAMES "-q:v 1 part.ts -q:v 1 raw.m2v");
    shell("cat part.ts part.ts > joined.ts");
    assert_ok(see("joined.ts", &other, &error));
    assert_int_equal(other.count, 2 * FRAMES);
    assert_near(other.ms[2 * FRAMES - 1], 40 * (2 * FRAMES - 1), 0.01);
    assert_fails(see("raw.m2v", &other, &error), MX_ERROR_INPUT, "--fps");
}

TEST(a_variable_rate_is_kept_unless_a_rate_is_given) {
    ffmpeg(FROM_FRAMES "-vf setpts='N*N' -fps_mode passthrough" MPEG4 "variable.mp4");
    assert_ok(see("variable.mp4", &other, &error));
    assert_int_equal(other.count, FRAMES);
    for (int at = 0; at < FRAMES; at++) assert_near(other.ms[at], 40 * at * at, 0.01);
    assert_ok(see_with("variable.mp4", (mx_reader_settings){.fps = 200}, &other, &error));
    assert_near(other.ms[FRAMES - 1], 55, 1e-9);
}

TEST(an_edit_list_hides_the_frames_before_it) {
    ffmpeg("-ss 0.2 -i clean.mp4 -c copy trimmed.mp4");
    static seen_clip tail;
    assert_ok(see("trimmed.mp4", &other, &error));
    assert_ok(
        see_with("clean.mp4", (mx_reader_settings){.has_first = true, .first = 5}, &tail, &error));
    assert_int_equal(other.count, FRAMES - 5);
    assert_near(clip_difference(&tail, &other), 0, 0);
    assert_near(other.ms[0], 0, 0);
}

TEST(audio_and_cover_art_may_come_first) {
    ffmpeg("-f lavfi -i sine=d=2 -i frames/1.png -i clean.mp4 -map 0 -map 1 -map 2 -c:v copy "
           "-disposition:v:0 attached_pic mixed.mp4 "
           "-map 0 -map 1 -c:v copy -disposition:v:0 attached_pic song.m4a -map 0 -map 2 -c:v copy "
           "-c:a pcm_s16le mixed.mkv");
    assert_like_clean("mixed.mp4", SAME);
    assert_like_clean("mixed.mkv", SAME);
    assert_fails(see("song.m4a", &other, &error), MX_ERROR_INPUT,
                 "song.m4a: this file has only audio");
}

TEST(what_is_no_clip_is_named_for_what_it_is) {
    ffmpeg("-i frames/1.png still.tiff -frames 1" MPEG4 "still.mp4");
    write_text("notes.txt", "These words are not a video, though FFmpeg can draw text files.\n");
    write_text("empty.mp4", "");
    write_text("list.mp4", "ffconcat version 1.0\nfile clean.mp4\n");
    write_text("list.m3u8",
               "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nclean.mp4\n#EXT-X-ENDLIST\n");
    assert_fails(see("frames/1.png", &other, &error), MX_ERROR_INPUT, "single picture");
    assert_fails(see("still.tiff", &other, &error), MX_ERROR_INPUT, "single picture");
    assert_fails(see("still.mp4", &other, &error), MX_ERROR_INPUT, "single picture");
    assert_fails(see("notes.txt", &other, &error), MX_ERROR_INPUT, "expected a video");
    assert_fails(see("empty.mp4", &other, &error), MX_ERROR_INPUT, "empty");
    assert_fails(see("absent.mp4", &other, &error), MX_ERROR_SYSTEM, "absent.mp4: No such file");
    assert_fails(see("list.mp4", &other, &error), MX_ERROR_INPUT, "playlist");
    assert_fails(see("list.m3u8", &other, &error), MX_ERROR_INPUT, "list.m3u8");
}

TEST(a_name_is_never_a_protocol) {
    assert_fails(see("concat:clean.mp4|clean.mp4", &other, &error), MX_ERROR_SYSTEM,
                 "No such file");
    shell("cp clean.mp4 take:1%%d.mp4");
    assert_like_clean("take:1%d.mp4", SAME);
}

TEST(sizes_and_rates_past_the_limits_are_refused) {
    ffmpeg("-f lavfi -i color=s=8200x16 -frames 2 -c:v ffv1 broad.mkv");
    ffmpeg("-r 0.5 -i frames/%%d.png" MPEG4 "slow.mp4");
    assert_fails(see("broad.mkv", &other, &error), MX_ERROR_LIMIT, "8200 x 16");
    assert_fails(see("slow.mp4", &other, &error), MX_ERROR_LIMIT, "0.5 frames a second");
    assert_ok(see_with("slow.mp4", (mx_reader_settings){.fps = 25}, &other, &error));
}

static const char *const CUTTABLE[] = {"clean.mp4", "whole.mov", "whole.mkv", "whole.webm",
                                       "whole.avi", "whole.gif", "whole.flv", "whole.ts"};

TEST(a_cut_video_never_passes_for_a_whole_one) {
    ffmpeg("-i clean.mp4 -c copy whole.mov -c copy whole.mkv -c:v libvpx whole.webm -c:v mjpeg "
           "whole.avi whole.gif whole.flv whole.ts");
    for (int index = 0; index < MX_COUNT(CUTTABLE); index++) {
        assert_ok(see(CUTTABLE[index], &other, &error));
        mx_bytes file = read_bytes(CUTTABLE[index]);
        for (size_t size = 1; size < file.size; size += file.size / 61) {
            mx_error error;
            write_bytes("cut", file.data, size);
            if (see("cut", &other, &error) && other.count < FRAMES)
                fail_msg("%zu bytes of %s passed, with %d frames", size, CUTTABLE[index],
                         other.count);
        }
        mx_free(file.data);
    }
}

TEST(a_cut_between_two_frames_is_noticed) {
    mx_bytes file = read_bytes("whole.avi");
    size_t at = find_tag(&file, "movi", 0);
    for (int frame = 0; frame < 6; frame++) at = find_tag(&file, "00dc", at + 4);
    write_bytes("cut.avi", file.data, at);
    assert_fails(see("cut.avi", &other, &error), MX_ERROR_INPUT, "cut off");
    mx_free(file.data);
}

TEST(damage_within_a_frame_is_an_error) {
    mx_bytes file = read_bytes("clean.mp4");
    memset(file.data + find_tag(&file, "mdat", 0) + 200, 0, 100);
    write_bytes("damaged.mp4", file.data, file.size);
    assert_fails(see("damaged.mp4", &other, &error), MX_ERROR_INPUT, "damaged near frame 0");
    mx_free(file.data);
}

int main(void) {
    if (!MX_HAS_STB) return skip_without("stb");
    if (!MX_HAS_FFMPEG) return skip_without("FFmpeg");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_container_and_pixel_format_gives_the_same_frames),
        cmocka_unit_test(decoder_threads_change_nothing),
        cmocka_unit_test(grey_video_matches_grey_images),
        cmocka_unit_test(the_eight_orientations_match_ffmpegs_own_turning),
        cmocka_unit_test(narrow_pixels_are_stretched),
        cmocka_unit_test(a_size_change_and_a_restarted_clock_are_smoothed_over),
        cmocka_unit_test(transport_streams_may_be_joined_but_a_raw_stream_needs_a_rate),
        cmocka_unit_test(a_variable_rate_is_kept_unless_a_rate_is_given),
        cmocka_unit_test(an_edit_list_hides_the_frames_before_it),
        cmocka_unit_test(audio_and_cover_art_may_come_first),
        cmocka_unit_test(what_is_no_clip_is_named_for_what_it_is),
        cmocka_unit_test(a_name_is_never_a_protocol),
        cmocka_unit_test(sizes_and_rates_past_the_limits_are_refused),
        cmocka_unit_test(a_cut_video_never_passes_for_a_whole_one),
        cmocka_unit_test(a_cut_between_two_frames_is_noticed),
        cmocka_unit_test(damage_within_a_frame_is_an_error),
    };
    return cmocka_run_group_tests(tests, make_clean, leave_scratch);
}
