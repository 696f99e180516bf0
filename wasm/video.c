/* The command line's rules for video, for JavaScript (src/video-rules.ts). An instance serves one
 * video. */
#include "rules.h"

#include "io/ending.h"
#include "io/source.h"
#include "io/video_rules.h"

MX_EXPORT(const char *, one_picture_words, void) { return MX_ONE_PICTURE; }
MX_EXPORT(const char *, only_audio_words, void) { return MX_ONLY_AUDIO; }
MX_EXPORT(bool, check_rate, double fps) { return mx_check_rate(fps, "as fps", &rules_error); }
MX_EXPORT(int, max_decoded_pixels, void) { return MX_MAX_DECODED_PIXELS; }
MX_EXPORT(float, shape_tolerance, void) { return MX_SHAPE_TOLERANCE; }
MX_EXPORT(bool, is_same_shape, float usual, float shape) { return mx_is_same_shape(usual, shape); }

__attribute__((import_module("env"), import_name("read_video"))) void
read_video(double at, uint8_t *bytes, int count);

static bool read_from_host(void *context, int64_t at, uint8_t *bytes, int count) {
    (void)context;
    read_video((double)at, bytes, count);
    return true;
}

MX_EXPORT(bool, check_ending, double size, bool stops_at_segment_end) {
    return mx_check_ending(
        &(mx_video_bytes){(int64_t)size, read_from_host, NULL, stops_at_segment_end}, &rules_error);
}

MX_EXPORT(bool, check_container, const char *name) {
    return mx_check_container(name, &rules_error);
}
MX_EXPORT(bool, is_raw_container, const char *name) { return mx_is_raw_container(name); }

static mx_stream_choice choice;

MX_EXPORT(bool, offer_stream, mx_stream_kind kind, int width, int height, int frames,
          const char *codec) {
    return mx_offer_stream(&choice, &(mx_stream_facts){kind, width, height, frames, codec});
}

MX_EXPORT(bool, check_stream_choice, void) { return mx_check_stream_choice(&choice, &rules_error); }

static mx_frame oriented;

MX_EXPORT(void, orient, double a, double b, double c, double d) {
    mx_orient_frame(a, b, c, d, &oriented);
}

MX_EXPORT(int, rotation, void) { return oriented.rotation; }
MX_EXPORT(bool, mirrored, void) { return oriented.mirrored; }

static mx_video_clock video_clock;

MX_EXPORT(void, start_clock, double fps) { video_clock = mx_video_clock_at(fps); }
MX_EXPORT(double, next_ms, double stamp_ms) { return mx_video_clock_next(&video_clock, stamp_ms); }
