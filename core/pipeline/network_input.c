#include "pipeline/network_input.h"

#include "motion/flow.h"

#include <math.h>

/* Changing any of these changes what every trained model is fed, and so needs a new format. */
static const float QUIETEST_FLOW_PX = 0.01F; /* a fainter field is not scaled up all the way */
static const float FLOW_KNEE = 2;            /* mean lengths, past which a vector grows as a root */
static const float STRAIN_GAIN = 6;          /* brings strain to about the size of the flow */
static const float FLATTEST_CROP = 4;        /* grey levels of deviation, as QUIETEST_FLOW_PX */

enum { BLOCK = 4, BLOCKS_ACROSS = MX_CROP_SIDE / BLOCK, BLOCKS = BLOCKS_ACROSS * BLOCKS_ACROSS };

/* Of the means of small blocks, which is much cheaper and serves as well. */
MX_PORTABLE float median(const float *channel) {
    MX_TEAM_ARRAY(float, sums, BLOCKS);
    MX_TOGETHER_2D(down, across, BLOCKS_ACROSS, BLOCKS_ACROSS) {
        float sum = 0;
        for (int y = down * BLOCK; y < (down + 1) * BLOCK; y++)
            for (int x = 0; x < BLOCK; x++) sum += channel[y * MX_CROP_SIDE + across * BLOCK + x];
        sums[down * BLOCKS_ACROSS + across] = sum;
    }
    return mx_team_median(sums, BLOCKS) / (BLOCK * BLOCK);
}

MX_PORTABLE float mean(const float *plane) {
    float sum = 0;
    MX_TOGETHER(x, MX_CROP_SIDE) {
        float column = 0;
        for (int y = 0; y < MX_CROP_SIDE; y++) column += plane[y * MX_CROP_SIDE + x];
        sum += column;
    }
    return (float)mx_team_sum(sum) / MX_CROP_PIXELS;
}

MX_PORTABLE_API void mx_flow_input(const mx_observation *observation, mx_input_scratch *scratch,
                                   float *input) {
    float *restrict u = scratch->planes[0], *restrict v = scratch->planes[1];
    float *restrict sizes = scratch->planes[2];
    const float usual_u = median(observation->flow[0]), usual_v = median(observation->flow[1]);
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        u[i] = observation->flow[0][i] - usual_u;
        v[i] = observation->flow[1][i] - usual_v;
        sizes[i] = sqrtf(u[i] * u[i] + v[i] * v[i]);
    }
    const float gain = 1 / hypotf(mean(sizes), QUIETEST_FLOW_PX);
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        float factor = gain / sqrtf(1 + sizes[i] * (gain / FLOW_KNEE));
        u[i] *= factor;
        v[i] *= factor;
    }
    mx_plane strain = mx_crop_plane(sizes);
    const mx_flow scaled = {mx_crop_plane(u), mx_crop_plane(v)};
    mx_flow_strain(&scaled, &strain);
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        float size = STRAIN_GAIN * sizes[i];
        sizes[i] = size / sqrtf(1 + size / FLOW_KNEE);
    }
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        input[3 * i] = u[i];
        input[3 * i + 1] = v[i];
        input[3 * i + 2] = sizes[i];
    }
}

MX_PORTABLE_API void mx_appearance_input(const mx_observation *observation, float *input) {
    float means[3];
    double variance = 0;
    for (int colour = 0; colour < 3; colour++) {
        uint32_t sum = 0, squares = 0;
        MX_TOGETHER(i, MX_CROP_PIXELS) {
            uint32_t value = observation->appearance[colour][i];
            sum += value;
            squares += value * value;
        }
        double average = mx_team_sum(sum) / MX_CROP_PIXELS;
        means[colour] = (float)average;
        variance += (mx_team_sum(squares) / MX_CROP_PIXELS - average * average) / 3;
    }
    const float gain = 1 / sqrtf((float)variance + FLATTEST_CROP * FLATTEST_CROP);
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        for (int colour = 0; colour < 3; colour++)
            input[3 * i + colour] =
                ((float)observation->appearance[colour][i] - means[colour]) * gain;
    }
}

MX_PORTABLE_API void mx_mirror_appearance_input(float *input) {
    MX_TOGETHER_2D(y, x, MX_CROP_SIDE, MX_CROP_SIDE / 2) {
        float *left = &input[3 * (y * MX_CROP_SIDE + x)];
        float *right = &input[3 * ((y + 1) * MX_CROP_SIDE - 1 - x)];
        for (int channel = 0; channel < 3; channel++) {
            float swapped = left[channel];
            left[channel] = right[channel];
            right[channel] = swapped;
        }
    }
}

MX_PORTABLE_API void mx_mirror_flow_input(float *input) {
    mx_mirror_appearance_input(input);
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        input[3 * i] = -input[3 * i];
    }
}
