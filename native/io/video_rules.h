/* What is made of a video's facts, whichever library has read them: FFmpeg's here, the ffprobe
 * program in Node, or mediabunny in a browser. Containers and codecs have FFmpeg's names. */
#ifndef MX_IO_VIDEO_RULES_H
#define MX_IO_VIDEO_RULES_H

#include "base/error.h"

#define MX_ONLY_AUDIO "this file has only audio; a video of a face is needed"

/* For a decoder's `max_pixels`. Decoders count their padding too. */
enum { MX_MAX_DECODED_PIXELS = (MX_MAX_FRAME_SIDE + 64) * (MX_MAX_FRAME_SIDE + 64) };

/* Refuses a playlist and a picture. */
bool mx_check_container(const char *name, mx_error *error);
/* Whether it is a bare stream, whose timing FFmpeg makes up. */
bool mx_is_raw_container(const char *name);

/* Cover art that is marked as such is of the first kind. */
typedef enum { MX_STREAM_OTHER, MX_STREAM_AUDIO, MX_STREAM_VIDEO } mx_stream_kind;

typedef struct {
    mx_stream_kind kind;
    int width, height; /* 0 if unknown, as `frames` is */
    int64_t frames;
    const char *codec;
} mx_stream_facts;

/* Starts as all zeros. */
typedef struct {
    bool has_audio, has_video;
    int width, height;
    int64_t merit;
} mx_stream_choice;

/* Whether this stream is the best to read of those offered so far. */
bool mx_offer_stream(mx_stream_choice *choice, const mx_stream_facts *stream);
/* Refuses a file that has no video, or whose best is too large. */
bool mx_check_stream_choice(const mx_stream_choice *choice, mx_error *error);

/* `how` says how the user gives a rate: "with --fps". */
bool mx_check_rate(double fps, const char *how, mx_error *error);

/* Sets a frame's rotation and mirroring from the display matrix that takes a stored (x, y) to
 * (a x + c y, b x + d y), with y downward (ISO 14496-12). */
void mx_orient_frame(double a, double b, double c, double d, mx_frame *frame);

/* Sizes are rounded to whole blocks, so the same view comes with slightly different shapes. */
static const float MX_SHAPE_TOLERANCE = 0.03F;
/* A shape is a picture's width over its height, as it is shown. */
bool mx_is_same_shape(float usual, float shape);

typedef struct {
    bool has_rate, started;
    double interval_ms; /* from the stream's rate, or else between the last two frames */
    double shift_ms;    /* added to timestamps since the stream's clock last went back */
    double latest_ms;
} mx_video_clock;

/* `fps` is the stream's own, or 0 if it states none. */
mx_video_clock mx_video_clock_at(double fps);
/* The next frame's time, which always rises. `stamp_ms` is NaN if the frame has none. */
double mx_video_clock_next(mx_video_clock *clock, double stamp_ms);

#endif
