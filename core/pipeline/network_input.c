#include "pipeline/network_input.h"

#include "motion/flow.h"

#include <math.h>

/* Changing any of these changes what every trained model is fed, and so needs a new format. */
static const float QUIETEST_FLOW_PX = 0.01F; /* a fainter field is not scaled up all the way */
static const float FLOW_KNEE = 2;            /* mean lengths, past which a vector grows as a root */
static const float STRAIN_GAIN = 6;          /* brings strain to about the size of the flow */
static const float FLATTEST_CROP = 4;        /* grey levels of deviation, as QUIETEST_FLOW_PX */

enum { BLOCK = 4, BLOCKS_ACROSS = MX_CROP_SIDE / BLOCK, BLOCKS = BLOCKS_ACROSS * BLOCKS_ACROSS };

/* Hoare's selection. It reorders `values`. */
static float nth_smallest(float *values, int count, int rank) {
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = values[rank];
        int left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot) left++;
            while (pivot < values[right]) right--;
            if (left > right) break;
            float swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        if (right < rank) low = left;
        if (rank < left) high = right;
    }
    return values[rank];
}

/* Of the means of small blocks, which is much cheaper and serves as well. */
static float median(const float *channel) {
    float sums[BLOCKS] = {0};
    for (int y = 0; y < MX_CROP_SIDE; y++)
        for (int block = 0; block < BLOCKS_ACROSS; block++)
            for (int x = 0; x < BLOCK; x++)
                sums[y / BLOCK * BLOCKS_ACROSS + block] +=
                    channel[y * MX_CROP_SIDE + block * BLOCK + x];
    float upper = nth_smallest(sums, BLOCKS, BLOCKS / 2);
    return (nth_smallest(sums, BLOCKS, BLOCKS / 2 - 1) + upper) / (2 * BLOCK * BLOCK);
}

static float mean(const float *plane) {
    float columns[MX_CROP_SIDE] = {0}, sum = 0;
    for (int y = 0; y < MX_CROP_SIDE; y++)
        for (int x = 0; x < MX_CROP_SIDE; x++) columns[x] += plane[y * MX_CROP_SIDE + x];
    for (int x = 0; x < MX_CROP_SIDE; x++) sum += columns[x];
    return sum / MX_CROP_PIXELS;
}

void mx_flow_input(const mx_observation *observation, mx_input_scratch *scratch, float *input) {
    float *restrict u = scratch->planes[0], *restrict v = scratch->planes[1];
    float *restrict sizes = scratch->planes[2];
    const float usual_u = median(observation->flow[0]), usual_v = median(observation->flow[1]);
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        u[i] = observation->flow[0][i] - usual_u;
        v[i] = observation->flow[1][i] - usual_v;
        sizes[i] = sqrtf(u[i] * u[i] + v[i] * v[i]);
    }
    const float gain = 1 / hypotf(mean(sizes), QUIETEST_FLOW_PX);
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        float factor = gain / sqrtf(1 + sizes[i] * (gain / FLOW_KNEE));
        u[i] *= factor;
        v[i] *= factor;
    }
    mx_plane strain = mx_crop_plane(sizes);
    mx_flow_strain(&(mx_flow){mx_crop_plane(u), mx_crop_plane(v)}, &strain);
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        float size = STRAIN_GAIN * sizes[i];
        sizes[i] = size / sqrtf(1 + size / FLOW_KNEE);
    }
    for (int i = 0; i < MX_CROP_PIXELS; i++, input += 3) {
        input[0] = u[i];
        input[1] = v[i];
        input[2] = sizes[i];
    }
}

void mx_appearance_input(const mx_observation *observation, float *input) {
    float means[3];
    double variance = 0;
    for (int colour = 0; colour < 3; colour++) {
        uint32_t sum = 0, squares = 0;
        for (int i = 0; i < MX_CROP_PIXELS; i++) {
            uint32_t value = observation->appearance[colour][i];
            sum += value;
            squares += value * value;
        }
        double average = (double)sum / MX_CROP_PIXELS;
        means[colour] = (float)average;
        variance += ((double)squares / MX_CROP_PIXELS - average * average) / 3;
    }
    const float gain = 1 / sqrtf((float)variance + FLATTEST_CROP * FLATTEST_CROP);
    for (int i = 0; i < MX_CROP_PIXELS; i++)
        for (int colour = 0; colour < 3; colour++)
            input[3 * i + colour] =
                ((float)observation->appearance[colour][i] - means[colour]) * gain;
}

void mx_mirror_appearance_input(float *input) {
    for (ptrdiff_t y = 0; y < MX_CROP_SIDE; y++) {
        float *left = input + 3 * y * MX_CROP_SIDE,
              *right = left + (ptrdiff_t)3 * (MX_CROP_SIDE - 1);
        for (; left < right; left += 3, right -= 3) {
            for (int channel = 0; channel < 3; channel++) {
                float swapped = left[channel];
                left[channel] = right[channel];
                right[channel] = swapped;
            }
        }
    }
}

void mx_mirror_flow_input(float *input) {
    mx_mirror_appearance_input(input);
    for (int i = 0; i < MX_INPUT_FLOATS; i += 3) input[i] = -input[i];
}
