#include "pipeline/flow_only.h"

#include "base/scalar.h"
#include "image/image_kernels.h"

#include <math.h>
#include <string.h>

static const float UNKNOWN_FLOW = 1e9F; /* Middlebury's mark */
static const float RANGE_PX = 2;        /* of a clear expression in the crop */
enum { COARSE_SIDE = 28, COARSE_LEVELS = 255 };

static void forget_unknown(const mx_plane flow[2]) {
    for (int y = 0; y < flow->height; y++) {
        float *u = mx_plane_row(&flow[0], y), *v = mx_plane_row(&flow[1], y);
        for (int x = 0; x < flow->width; x++)
            if (!(fabsf(u[x]) <= UNKNOWN_FLOW && fabsf(v[x]) <= UNKNOWN_FLOW)) u[x] = v[x] = 0;
    }
}

/* To 0..top. A flat plane becomes 0. */
static void stretch(const mx_plane *plane, float top) {
    mx_range range = mx_plane_range(plane);
    float span = range.high > range.low ? range.high - range.low : 1;
    for (int y = 0; y < plane->height; y++) {
        float *row = mx_plane_row(plane, y);
        for (int x = 0; x < plane->width; x++) row[x] = (row[x] - range.low) / span * top;
    }
}

/* Each pixel of `to` is the mean of those of `from` that it touches. `to` may share `from`'s data
 * and stride if it is no larger, as no pixel is then written before its last use. */
static void average_into(const mx_plane *from, const mx_plane *to) {
    for (int y = 0; y < to->height; y++) {
        int top = y * from->height / to->height;
        int bottom = ((y + 1) * from->height + to->height - 1) / to->height;
        for (int x = 0; x < to->width; x++) {
            int left = x * from->width / to->width;
            int right = ((x + 1) * from->width + to->width - 1) / to->width;
            float sum = 0;
            for (int row = top; row < bottom; row++)
                for (int column = left; column < right; column++)
                    sum += mx_plane_row(from, row)[column];
            mx_plane_row(to, y)[x] = sum / (float)((bottom - top) * (right - left));
        }
    }
}

static void observe_channel(const mx_plane *channel, mx_simd simd, const mx_plane *crop) {
    mx_plane small = *channel;
    small.width = mx_min_int(channel->width, MX_CROP_SIDE);
    small.height = mx_min_int(channel->height, MX_CROP_SIDE);
    average_into(channel, &small);
    stretch(&small, RANGE_PX);
    if (small.width < 2 || small.height < 2) { /* too thin to interpolate */
        average_into(&small, crop);
        return;
    }
    mx_affine crop_to_small =
        mx_affine_scaling((float)small.width / MX_CROP_SIDE, (float)small.height / MX_CROP_SIDE);
    MX_PICK_KERNELS(mx_image_kernels, simd)->warp(&small, crop_to_small, crop);
}

void mx_observe_flow(const mx_plane flow[2], mx_simd simd, mx_observation *observation) {
    forget_unknown(flow);
    for (int channel = 0; channel < 2; channel++) {
        mx_plane crop = mx_crop_plane(observation->flow[channel]);
        observe_channel(&flow[channel], simd, &crop);
    }
    observation->has_appearance = false;
    memset(observation->appearance, 0, sizeof observation->appearance);
}

void mx_coarsen(mx_observation *observation, mx_simd simd) {
    float values[2][COARSE_SIDE * COARSE_SIDE];
    mx_plane coarse[2];
    for (int channel = 0; channel < 2; channel++) {
        mx_plane crop = mx_crop_plane(observation->flow[channel]);
        coarse[channel] = mx_plane_over(values[channel], COARSE_SIDE, COARSE_SIDE);
        average_into(&crop, &coarse[channel]);
        stretch(&coarse[channel], COARSE_LEVELS);
        for (int i = 0; i < COARSE_SIDE * COARSE_SIDE; i++)
            values[channel][i] = roundf(values[channel][i]);
    }
    mx_observe_flow(coarse, simd, observation);
}
