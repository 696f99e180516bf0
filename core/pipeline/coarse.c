#include "pipeline/coarse.h"

#include "image/warp.h"

#include <math.h>

static const float RANGE_PX = 2; /* of a clear expression in the crop */
enum { COARSE_PIXELS = MX_COARSE_SIDE * MX_COARSE_SIDE, COARSE_LEVELS = 255 };

/* To 0..top. A flat plane becomes 0. */
MX_PORTABLE void fill_range(const mx_plane *plane, float top) {
    mx_range range = mx_plane_range(plane);
    float span = range.high > range.low ? range.high - range.low : 1;
    MX_TOGETHER_2D(y, x, plane->height, plane->width) {
        float *row = mx_plane_row(plane, y);
        row[x] = (row[x] - range.low) / span * top;
    }
}

MX_PORTABLE_API void mx_average_into(const mx_plane *from, const mx_plane *to) {
    MX_TOGETHER_2D(y, x, to->height, to->width) {
        int top = y * from->height / to->height;
        int bottom = ((y + 1) * from->height + to->height - 1) / to->height;
        int left = x * from->width / to->width;
        int right = ((x + 1) * from->width + to->width - 1) / to->width;
        float sum = 0;
        for (int row = top; row < bottom; row++)
            for (int column = left; column < right; column++)
                sum += mx_plane_row(from, row)[column];
        mx_plane_row(to, y)[x] = sum / (float)((bottom - top) * (right - left));
    }
}

MX_PORTABLE_API void mx_enlarge_flow(const mx_plane *small, mx_simd simd, float *crop) {
    const mx_plane large = mx_crop_plane(crop);
    fill_range(small, RANGE_PX);
    if (small->width < 2 || small->height < 2) { /* too thin to interpolate */
        mx_average_into(small, &large);
        return;
    }
    mx_affine crop_to_small =
        mx_affine_scaling((float)small->width / MX_CROP_SIDE, (float)small->height / MX_CROP_SIDE);
    mx_warp(*small, crop_to_small, simd, large);
}

MX_PORTABLE_API void mx_coarsen_flow(mx_observation *observation, mx_simd simd) {
    MX_TEAM_ARRAY(float, values, COARSE_PIXELS);
    const mx_plane coarse = mx_plane_over(values, MX_COARSE_SIDE, MX_COARSE_SIDE);
    for (int channel = 0; channel < 2; channel++) {
        const mx_plane crop = mx_crop_plane(observation->flow[channel]);
        mx_average_into(&crop, &coarse);
        fill_range(&coarse, COARSE_LEVELS);
        MX_TOGETHER(i, COARSE_PIXELS) {
            values[i] = roundf(values[i]);
        }
        mx_enlarge_flow(&coarse, simd, crop.data);
    }
}
