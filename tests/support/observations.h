/* Observations drawn from formulas. */
#ifndef MX_TESTS_SUPPORT_OBSERVATIONS_H
#define MX_TESTS_SUPPORT_OBSERVATIONS_H

#include "pipeline/observation.h"

#include <math.h>

/* A patch around (30, 80) moves up and to the left by `size` pixels. The picture is lopsided. */
static inline void draw_observation(mx_observation *observation, float size) {
    observation->has_appearance = true;
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        int x = i % MX_CROP_SIDE, y = i / MX_CROP_SIDE;
        float bump = size * expf(-(float)((x - 30) * (x - 30) + (y - 80) * (y - 80)) / 200);
        observation->flow[0][i] = -0.6F * bump;
        observation->flow[1][i] = -0.8F * bump;
        for (int colour = 0; colour < 3; colour++)
            observation->appearance[colour][i] = (uint8_t)(x + y * colour / 2);
    }
}

static inline void mirror_observation(const mx_observation *from, mx_observation *to) {
    to->has_appearance = from->has_appearance;
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        int opposite = i + MX_CROP_SIDE - 1 - 2 * (i % MX_CROP_SIDE);
        to->flow[0][i] = -from->flow[0][opposite];
        to->flow[1][i] = from->flow[1][opposite];
        for (int colour = 0; colour < 3; colour++)
            to->appearance[colour][i] = from->appearance[colour][opposite];
    }
}

static inline float largest_difference(const float *a, const float *b, int count) {
    float largest = 0;
    for (int i = 0; i < count; i++) {
        float difference = fabsf(a[i] - b[i]);
        if (difference > largest || isnan(difference)) largest = difference;
    }
    return largest;
}

#endif
