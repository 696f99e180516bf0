#include "pipeline/flow_only.h"

#include "base/scalar.h"
#include "pipeline/coarse.h"

#include <math.h>
#include <string.h>

static const float UNKNOWN_FLOW = 1e9F; /* Middlebury's mark */

static void forget_unknown(const mx_plane flow[2]) {
    for (int y = 0; y < flow->height; y++) {
        float *u = mx_plane_row(&flow[0], y), *v = mx_plane_row(&flow[1], y);
        for (int x = 0; x < flow->width; x++)
            if (!(fabsf(u[x]) <= UNKNOWN_FLOW && fabsf(v[x]) <= UNKNOWN_FLOW)) u[x] = v[x] = 0;
    }
}

static void forget_appearance(mx_observation *observation) {
    observation->has_appearance = false;
    memset(observation->appearance, 0, sizeof observation->appearance);
}

void mx_observe_flow(const mx_plane flow[2], mx_simd simd, mx_observation *observation) {
    forget_unknown(flow);
    for (int channel = 0; channel < 2; channel++) {
        mx_plane small = flow[channel];
        small.width = mx_min_int(small.width, MX_CROP_SIDE);
        small.height = mx_min_int(small.height, MX_CROP_SIDE);
        mx_average_into(&flow[channel], &small);
        mx_enlarge_flow(&small, simd, observation->flow[channel]);
    }
    forget_appearance(observation);
}

void mx_coarsen(mx_observation *observation, mx_simd simd) {
    mx_coarsen_flow(observation, simd);
    forget_appearance(observation);
}

void mx_imitate_flow_file(mx_observation *observation, mx_simd simd) {
    enum { LEFT = 11, TOP = 6, WIDTH = 90, HEIGHT = 104 }; /* in the crop */
    float values[MX_COARSE_SIDE * MX_COARSE_SIDE];
    const mx_plane coarse = mx_plane_over(values, MX_COARSE_SIDE, MX_COARSE_SIDE);
    for (int channel = 0; channel < 2; channel++) {
        const mx_plane crop = mx_crop_plane(observation->flow[channel]);
        mx_average_into(&(mx_plane){mx_plane_row(&crop, TOP) + LEFT, WIDTH, HEIGHT, crop.stride},
                        &coarse);
        mx_enlarge_flow(&coarse, simd, crop.data);
    }
    forget_appearance(observation);
}
