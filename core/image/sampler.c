/* Each stored plane is averaged down in whole boxes to a patch a little finer than the crop,
 * smoothed to suit what is left of the ratio, and warped. Colour is converted last, at the crop's
 * size. */
#include "image/sampler.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "image/image_kernels.h"

#include <math.h>
#include <string.h>

/* Patch pixels per crop pixel, at least. More lessens aliasing and costs time. */
static const float MIN_OVERSAMPLING = 1.25F;
/* Variance of the whole filter, in crop pixels squared. More trades sharpness for less aliasing. */
static const float FILTER_VARIANCE = 0.2F;
/* What the boxes (1/12) and bilinear interpolation (1/6) already give, in patch pixels squared. */
static const float GIVEN_VARIANCE = 0.25F;

/* The shares of red and blue in luma. */
static const float LUMA_SHARES[][2] = {
    [MX_MATRIX_BT601] = {MX_LUMA_RED, MX_LUMA_BLUE},
    [MX_MATRIX_BT709] = {0.2126F, 0.0722F},
    [MX_MATRIX_BT2020] = {0.2627F, 0.0593F},
};

struct mx_sampler {
    const mx_image_kernels *kernels;
    float *scratch;
    size_t capacity;
};

/* One stored plane, which may interleave several channels. */
typedef struct {
    const uint8_t *bytes;
    int stride;
    mx_size size;
    int step;           /* bytes a pixel */
    int channels;       /* those wanted, from each pixel's first byte on */
    bool to_luma;       /* three channels become one */
    float gain, offset; /* to full range */
    mx_affine from_crop;
} layer;

/* A run of boxes along one axis of a layer. */
typedef struct {
    int factor, first, count;
    float oversampling;
} span;

bool mx_sampler_open(mx_simd simd, mx_sampler **sampler, mx_error *error) {
    *sampler = mx_allocate(1, sizeof **sampler, error);
    if (!*sampler) return false;
    (*sampler)->kernels = MX_PICK_KERNELS(mx_image_kernels, simd);
    return true;
}

void mx_sampler_close(mx_sampler *sampler) {
    if (!sampler) return;
    mx_free(sampler->scratch);
    mx_free(sampler);
}

/* The boxes under coordinate = across * x + down * y + origin. They lie on the layer's own grid, so
 * that a crop which moves a little sees the same boxes. */
static span plan_span(float across, float down, float origin, const mx_plane *crop, int length) {
    float scale = mx_length((mx_point){across, down});
    int factor = (int)mx_clamp(scale / MIN_OVERSAMPLING, 1, (float)length);
    int last_box = length / factor - 1;
    float width = across * (float)crop->width, height = down * (float)crop->height;
    float low = origin + fminf(width, 0) + fminf(height, 0);
    float high = origin + fmaxf(width, 0) + fmaxf(height, 0);
    int first = (int)mx_clamp(low / (float)factor - 2, 0, (float)last_box);
    int last = (int)mx_clamp(high / (float)factor + 2, (float)first, (float)last_box);
    return (span){factor, first, last - first + 1, scale / (float)factor};
}

static void mix_luma(const mx_plane *rgb, int y) {
    const float *shares = LUMA_SHARES[MX_MATRIX_BT601];
    float *red = mx_plane_row(&rgb[0], y);
    const float *green = rgb[1].data, *blue = rgb[2].data;
    for (int x = 0; x < rgb->width; x++)
        red[x] = green[x] + shares[0] * (red[x] - green[x]) + shares[1] * (blue[x] - green[x]);
}

static void average_boxes(const mx_image_kernels *kernels, const layer *from, span across,
                          span down, float *sums, const mx_plane *patches) {
    float gain = from->gain / (float)(across.factor * down.factor);
    const uint8_t *left = from->bytes + (ptrdiff_t)across.first * across.factor * from->step;
    for (int y = 0; y < down.count; y++) {
        mx_byte_rows rows = {left + (ptrdiff_t)(down.first + y) * down.factor * from->stride,
                             from->stride, down.factor};
        kernels->sum_columns(rows, across.count * across.factor * from->step, sums);
        for (int c = 0; c < from->channels; c++) {
            /* Green and blue are mixed away row by row, so they reuse one row. */
            float *row = mx_plane_row(&patches[c], from->to_luma && c > 0 ? 0 : y);
            kernels->sum_runs(sums + c, from->step, across.factor, across.count, gain, from->offset,
                              row);
        }
        if (from->to_luma) mix_luma(patches, y);
    }
}

/* Interpolation needs two rows and two columns, for which a patch always has room. */
static void pad_to_two(mx_plane *patch) {
    if (patch->width == 1) {
        for (int y = 0; y < patch->height; y++) mx_plane_row(patch, y)[1] = *mx_plane_row(patch, y);
        patch->width = 2;
    }
    if (patch->height == 1) {
        memcpy(mx_plane_row(patch, 1), patch->data, (size_t)patch->width * sizeof(float));
        patch->height = 2;
    }
}

static bool crop_layer(mx_sampler *sampler, const layer *from, const mx_plane *out,
                       mx_error *error) {
    mx_affine map = from->from_crop;
    span across = plan_span(map.xx, map.xy, map.x0, out, from->size.width);
    span down = plan_span(map.yx, map.yy, map.y0, out, from->size.height);
    int stride = mx_round_up(across.count, MX_MAX_LANES);
    size_t patch_floats = (size_t)stride * (size_t)mx_max_int(down.count, 2);
    size_t line_floats = (size_t)(stride + 1) * (size_t)(across.factor * from->step + 1);
    float *scratch = mx_grow(sampler->scratch, &sampler->capacity,
                             patch_floats * from->channels + line_floats, sizeof *scratch, error);
    if (!scratch) return false;
    sampler->scratch = scratch;

    mx_plane patches[3] = {0};
    for (int c = 0; c < from->channels; c++)
        patches[c] = (mx_plane){scratch + c * patch_floats, across.count, down.count, stride};
    float *line = scratch + patch_floats * from->channels;
    average_boxes(sampler->kernels, from, across, down, line, patches);

    mx_affine to_patch = mx_affine_scaling(1 / (float)across.factor, 1 / (float)down.factor);
    to_patch.x0 = (float)-across.first;
    to_patch.y0 = (float)-down.first;
    float ratio = fminf(across.oversampling, down.oversampling);
    float side = fminf((FILTER_VARIANCE * ratio * ratio - GIVEN_VARIANCE) / 2, 1.0F / 3);
    for (int c = 0; c < (from->to_luma ? 1 : from->channels); c++) {
        pad_to_two(&patches[c]);
        if (side > 0) sampler->kernels->blur(&patches[c], side, line);
        sampler->kernels->warp(&patches[c], mx_affine_then(map, to_patch), &out[c]);
    }
    return true;
}

static layer first_layer(const mx_frame *frame, mx_affine crop_to_stored, mx_channels channels) {
    bool rgba = frame->format == MX_PIXELS_RGBA;
    bool limited = frame->limited_range && !rgba;
    return (layer){.bytes = frame->planes[0],
                   .stride = frame->strides[0],
                   .size = {frame->width, frame->height},
                   .step = rgba ? 4 : 1,
                   .channels = rgba ? 3 : 1,
                   .to_luma = rgba && channels == MX_GREY,
                   .gain = limited ? 255.0F / 219 : 1,
                   .offset = limited ? -16 * 255.0F / 219 : 0,
                   .from_crop = crop_to_stored};
}

static layer chroma_layer(const mx_frame *frame, mx_affine crop_to_stored, int plane) {
    int channels = frame->format == MX_PIXELS_NV12 ? 2 : 1;
    float gain = frame->limited_range ? 255.0F / 224 : 1;
    return (layer){.bytes = frame->planes[plane],
                   .stride = frame->strides[plane],
                   .size = {(frame->width + 1) / 2, (frame->height + 1) / 2},
                   .step = channels,
                   .channels = channels,
                   .gain = gain,
                   .offset = -128 * gain,
                   .from_crop = mx_affine_then(crop_to_stored, mx_affine_scaling(0.5F, 0.5F))};
}

/* ITU-T H.273, equations 38 to 40, inverted. */
static mx_colour_map yuv_to_rgb(mx_colour_matrix matrix) {
    float red = LUMA_SHARES[matrix][0], blue = LUMA_SHARES[matrix][1], green = 1 - red - blue;
    return (mx_colour_map){{
        {1, 0, 2 * (1 - red), 0},
        {1, -2 * (1 - blue) * blue / green, -2 * (1 - red) * red / green, 0},
        {1, 2 * (1 - blue), 0, 0},
    }};
}

bool mx_sampler_crop(mx_sampler *sampler, const mx_frame *frame, mx_affine crop_to_upright,
                     mx_channels channels, const mx_plane *planes, mx_error *error) {
    mx_affine crop_to_stored = mx_affine_then(crop_to_upright, mx_frame_upright_to_stored(frame));
    layer first = first_layer(frame, crop_to_stored, channels);
    if (!crop_layer(sampler, &first, planes, error)) return false;
    if (channels == MX_GREY || frame->format == MX_PIXELS_RGBA) return true;
    if (frame->format == MX_PIXELS_GREY) {
        mx_plane_copy(&planes[0], &planes[1]);
        mx_plane_copy(&planes[0], &planes[2]);
        return true;
    }
    for (int plane = 1; plane < (frame->format == MX_PIXELS_NV12 ? 2 : 3); plane++) {
        layer chroma = chroma_layer(frame, crop_to_stored, plane);
        if (!crop_layer(sampler, &chroma, &planes[plane], error)) return false;
    }
    mx_colour_map map = yuv_to_rgb(frame->matrix);
    sampler->kernels->map_colours(planes, &map);
    return true;
}
