#include "train/packed.h"

#include <math.h>
#include <string.h>

static void pack_flow(const float *restrict values, int channel, mx_packed *packed) {
    double sum = 0;
    for (int i = 0; i < MX_CROP_PIXELS; i++) sum += values[i];
    float centre = (float)(sum / MX_CROP_PIXELS), reach = 0;
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        float distance = fabsf(values[i] - centre);
        reach = distance > reach ? distance : reach;
    }
    packed->centres[channel] = centre;
    packed->reaches[channel] = reach;
    const float scale = reach > 0 ? reach : INFINITY;
    for (int i = 0; i < MX_CROP_PIXELS; i++) {
        float share = (values[i] - centre) / scale;
        packed->flow[channel][i] =
            (int8_t)copysignf(MX_TOP_FLOW_LEVEL * sqrtf(fabsf(share)) + 0.5F, share);
    }
}

void mx_pack(const mx_observation *observation, mx_packed *packed) {
    for (int channel = 0; channel < 2; channel++)
        pack_flow(observation->flow[channel], channel, packed);
    packed->has_appearance = observation->has_appearance;
    /* Zeros that are never written take no memory, and those of a flow file are 60 % of it. */
    if (memcmp(packed->appearance, observation->appearance, sizeof packed->appearance) != 0)
        memcpy(packed->appearance, observation->appearance, sizeof packed->appearance);
}

void mx_unpack(const mx_packed *packed, mx_observation *observation) {
    for (int channel = 0; channel < 2; channel++)
        mx_unpack_flow(packed, channel, observation->flow[channel]);
    observation->has_appearance = packed->has_appearance;
    memcpy(observation->appearance, packed->appearance, sizeof packed->appearance);
}
