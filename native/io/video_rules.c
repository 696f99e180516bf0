#include "io/video_rules.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "image/frame.h"
#include "io/source.h"

#include <math.h>
#include <string.h>

static const double ASSUMED_FPS = 30; /* spaces frames that have no timestamp, at no known rate */

static bool is_among(const char *name, const char *const *names, int count) {
    for (int index = 0; index < count; index++)
        if (strcmp(name, names[index]) == 0) return true;
    return false;
}

bool mx_check_container(const char *name, mx_error *error) {
    static const char *const PLAYLISTS[] = {"concat", "dash",   "hls",      "imf",
                                            "sdp",    "vobsub", "avisynth", "vapoursynth"};
    if (strstr(name, "_pipe") || strstr(name, "image2"))
        return mx_fail(error, MX_ERROR_INPUT, MX_ONE_PICTURE);
    return !is_among(name, PLAYLISTS, MX_COUNT(PLAYLISTS)) ||
           mx_fail(error, MX_ERROR_INPUT,
                   "this is a playlist, which is not followed; give the video itself");
}

bool mx_is_raw_container(const char *name) {
    static const char *const RAW[] = {"h261", "h263", "h264", "hevc",  "vvc",   "m4v",      "mjpeg",
                                      "obu",  "av1",  "vc1",  "dirac", "dnxhd", "mpegvideo"};
    return is_among(name, RAW, MX_COUNT(RAW));
}

/* Some programs store cover art as a video of one frame, and Matroska does not count frames. */
static bool may_be_cover(const mx_stream_facts *stream) {
    static const char *const PICTURES[] = {"mjpeg", "png"};
    return stream->frames == 1 ||
           (stream->frames == 0 && is_among(stream->codec, PICTURES, MX_COUNT(PICTURES)));
}

bool mx_offer_stream(mx_stream_choice *choice, const mx_stream_facts *stream) {
    choice->has_audio |= stream->kind == MX_STREAM_AUDIO;
    if (stream->kind != MX_STREAM_VIDEO) return false;
    int64_t merit = may_be_cover(stream) ? 0 : (int64_t)stream->width * stream->height;
    if (choice->has_video && merit <= choice->merit) return false;
    choice->has_video = true;
    choice->width = stream->width;
    choice->height = stream->height;
    choice->merit = merit;
    return true;
}

bool mx_check_stream_choice(const mx_stream_choice *choice, mx_error *error) {
    if (choice->has_video)
        return choice->width <= 0 || mx_frame_check_size(choice->width, choice->height, error);
    if (choice->has_audio) return mx_fail(error, MX_ERROR_INPUT, MX_ONLY_AUDIO);
    return mx_fail(error, MX_ERROR_INPUT,
                   "this file has no video in it; a video of a face is needed");
}

bool mx_check_rate(double fps, const char *how, mx_error *error) {
    return (fps >= MX_MIN_FPS && fps <= MX_MAX_FPS) ||
           mx_fail(error, MX_ERROR_LIMIT,
                   "%.6g frames a second is outside the limits of %d to %d; if that rate is wrong, "
                   "give the true one %s",
                   fps, MX_MIN_FPS, MX_MAX_FPS, how);
}

void mx_orient_frame(double a, double b, double c, double d, mx_frame *frame) {
    frame->mirrored = a * d < b * c;
    long quarter_turns = lround(atan2(b, frame->mirrored ? -a : a) / (MX_PI / 2));
    frame->rotation = (int)(quarter_turns + 4) % 4 * 90;
}

bool mx_is_same_shape(float usual, float shape) {
    return fabsf(usual / shape - 1) <= MX_SHAPE_TOLERANCE;
}

mx_video_clock mx_video_clock_at(double fps) {
    return (mx_video_clock){.has_rate = fps > 0,
                            .interval_ms = 1000 / (fps > 0 ? fps : ASSUMED_FPS)};
}

static double rising_ms(mx_video_clock *clock, double stamp_ms) {
    double expected_ms = clock->latest_ms + clock->interval_ms;
    if (isnan(stamp_ms)) return expected_ms;
    double ms = stamp_ms + clock->shift_ms;
    if (!clock->started || ms > clock->latest_ms) return ms;
    /* A coarse clock gives neighbours one time; files joined end to end restart theirs. */
    if (clock->latest_ms - ms < clock->interval_ms) return clock->latest_ms + 1000.0 / MX_MAX_FPS;
    clock->shift_ms += expected_ms - ms;
    return expected_ms;
}

double mx_video_clock_next(mx_video_clock *clock, double stamp_ms) {
    double ms = rising_ms(clock, stamp_ms);
    if (clock->started && !clock->has_rate) clock->interval_ms = ms - clock->latest_ms;
    clock->started = true;
    clock->latest_ms = ms;
    return ms;
}
