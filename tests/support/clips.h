/* For native tests: reads a whole input, as the core would see it. */
#ifndef MX_TESTS_SUPPORT_CLIPS_H
#define MX_TESTS_SUPPORT_CLIPS_H

#include "support/files.h"

#include "image/sampler.h"
#include "io/reader.h"

enum {
    MAX_CLIP_FRAMES = 64,
    THUMBNAIL_SIDE = 16,
    THUMBNAIL_PIXELS = THUMBNAIL_SIDE * THUMBNAIL_SIDE
};

typedef struct {
    int count;
    mx_size size; /* upright, of the last frame */
    double ms[MAX_CLIP_FRAMES];
    int64_t numbers[MAX_CLIP_FRAMES];
    float first_landmark_x[MAX_CLIP_FRAMES];                /* -1 without landmarks */
    float thumbnails[MAX_CLIP_FRAMES][3][THUMBNAIL_PIXELS]; /* upright: red, green, blue */
} seen_clip;

static inline void see_frame(const mx_frame *frame, int64_t number, seen_clip *clip) {
    int at = clip->count++;
    assert_true(at < MAX_CLIP_FRAMES);
    clip->size = mx_frame_upright_size(frame);
    clip->ms[at] = frame->ms;
    clip->numbers[at] = number;
    clip->first_landmark_x[at] = frame->landmarks ? frame->landmarks[0].x : -1;
    mx_plane planes[3];
    for (int channel = 0; channel < 3; channel++)
        planes[channel] =
            mx_plane_over(clip->thumbnails[at][channel], THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    mx_affine map = mx_affine_scaling((float)clip->size.width / THUMBNAIL_SIDE,
                                      (float)clip->size.height / THUMBNAIL_SIDE);
    mx_sampler *sampler = NULL;
    assert_ok(mx_sampler_open(mx_best_simd(), &sampler, &error) &&
              mx_sampler_crop(sampler, frame, map, MX_RGB, planes, &error));
    mx_sampler_close(sampler);
}

static inline bool see_with(const char *path, mx_reader_settings settings, seen_clip *clip,
                            mx_error *error) {
    clip->count = 0;
    mx_reader *reader;
    const mx_frame *frame;
    bool ok = mx_reader_open(path, &settings, &reader, error);
    while (ok && (ok = mx_reader_next(reader, &frame, error)) && frame)
        see_frame(frame, mx_reader_frame_number(reader), clip);
    mx_reader_close(reader);
    return ok;
}

static inline bool see(const char *path, seen_clip *clip, mx_error *error) {
    return see_with(path, (mx_reader_settings){0}, clip, error);
}

/* The largest mean difference between two clips' frames, in grey levels. */
static inline double clip_difference(const seen_clip *first, const seen_clip *second) {
    double worst = first->count == second->count ? 0 : INFINITY;
    for (int at = 0; at < first->count; at++) {
        double sum = 0;
        for (int channel = 0; channel < 3; channel++)
            for (int pixel = 0; pixel < THUMBNAIL_PIXELS; pixel++)
                sum += fabsf(first->thumbnails[at][channel][pixel] -
                             second->thumbnails[at][channel][pixel]);
        worst = fmax(worst, sum / (3 * THUMBNAIL_PIXELS));
    }
    return worst;
}

/* Twelve frames at 25 a second, of smooth colours that no turn or flip maps to themselves. From
 * one frame to the next, they differ by about 7 levels. */
#define TEST_PATTERN                                                                               \
    "-f lavfi -i "                                                                                 \
    "\"nullsrc=s=96x64:r=25:d=0.48,format=gbrp,geq=r='20+2*X':g='20+2*Y+7*N':b='230-14*N-X/2'\""

#endif
