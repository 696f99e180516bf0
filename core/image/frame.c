#include "image/frame.h"

#include <math.h>

/* Anamorphic video stays within 2:1; far past that, a tiny frame would claim a huge picture. */
static const float MAX_PIXEL_ASPECT = 4;
/* Past this, a double no longer holds every millisecond, and durations may overflow. */
static const double MAX_MS = 9e15;

bool mx_frame_check_size(int64_t width, int64_t height, mx_error *error) {
    if (width < 1 || height < 1)
        return mx_fail(error, MX_ERROR_INPUT, "a frame of %lld x %lld pixels is empty",
                       (long long)width, (long long)height);
    if (width > MX_MAX_FRAME_SIDE || height > MX_MAX_FRAME_SIDE)
        return mx_fail(error, MX_ERROR_LIMIT,
                       "a frame of %lld x %lld pixels is over the limit of %d x %d; scale it down",
                       (long long)width, (long long)height, MX_MAX_FRAME_SIDE, MX_MAX_FRAME_SIDE);
    return true;
}

static bool check_planes(const mx_frame *frame, mx_error *error) {
    int chroma = (frame->width + 1) / 2;
    const int row_bytes[][3] = {
        [MX_PIXELS_I420] = {frame->width, chroma, chroma},
        [MX_PIXELS_NV12] = {frame->width, 2 * chroma},
        [MX_PIXELS_GREY] = {frame->width},
        [MX_PIXELS_RGBA] = {4 * frame->width},
    };
    if ((unsigned)frame->format > MX_PIXELS_RGBA || (unsigned)frame->matrix > MX_MATRIX_BT2020)
        return mx_fail(error, MX_ERROR_ARGUMENT, "pixel format %d or colour matrix %d is unknown",
                       (int)frame->format, (int)frame->matrix);
    for (int plane = 0; plane < 3; plane++) {
        int needed = row_bytes[frame->format][plane];
        if (needed > 0 && (!frame->planes[plane] || frame->strides[plane] < needed))
            return mx_fail(error, MX_ERROR_ARGUMENT,
                           "plane %d of the frame needs pixels, in rows of at least %d bytes; its "
                           "stride is %d",
                           plane, needed, frame->strides[plane]);
    }
    return true;
}

static float pixel_aspect(const mx_frame *frame) {
    return frame->pixel_aspect == 0 ? 1 : frame->pixel_aspect;
}

bool mx_frame_check(const mx_frame *frame, mx_error *error) {
    if (!mx_frame_check_size(frame->width, frame->height, error)) return false;
    if (!check_planes(frame, error)) return false;
    if (frame->rotation < 0 || frame->rotation > 270 || frame->rotation % 90 != 0)
        return mx_fail(error, MX_ERROR_ARGUMENT, "rotation must be 0, 90, 180 or 270, not %d",
                       frame->rotation);
    float aspect = pixel_aspect(frame);
    if (!(aspect >= 1 / MAX_PIXEL_ASPECT && aspect <= MAX_PIXEL_ASPECT))
        return mx_fail(error, MX_ERROR_ARGUMENT, "a pixel's aspect must be from %g to %g, not %g",
                       1 / MAX_PIXEL_ASPECT, MAX_PIXEL_ASPECT, aspect);
    if (!(fabs(frame->ms) <= MAX_MS))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "a frame's timestamp must be a finite number, within %g ms of 0, not %g",
                       MAX_MS, frame->ms);
    return true;
}

static int stretched_width(const mx_frame *frame) {
    return (int)fmaxf(1, roundf((float)frame->width * pixel_aspect(frame)));
}

mx_size mx_frame_upright_size(const mx_frame *frame) {
    if (frame->rotation % 180 == 0) return (mx_size){stretched_width(frame), frame->height};
    return (mx_size){frame->height, stretched_width(frame)};
}

mx_affine mx_frame_upright_to_stored(const mx_frame *frame) {
    float width = (float)stretched_width(frame);
    float height = (float)frame->height;
    const mx_affine turn_back[] = {
        {.xx = 1, .yy = 1},
        {.xy = 1, .yx = -1, .y0 = height},
        {.xx = -1, .x0 = width, .yy = -1, .y0 = height},
        {.xy = -1, .x0 = width, .yx = 1},
    };
    mx_affine map = turn_back[frame->rotation / 90];
    if (frame->mirrored) {
        mx_affine flip = {.xx = -1, .x0 = (float)mx_frame_upright_size(frame).width, .yy = 1};
        map = mx_affine_then(flip, map);
    }
    return mx_affine_then(map, mx_affine_scaling((float)frame->width / width, 1));
}
