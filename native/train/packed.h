/* An observation in under half the memory, as training keeps all its clips: 61 kB each. */
#ifndef MX_TRAIN_PACKED_H
#define MX_TRAIN_PACKED_H

#include "base/team.h"
#include "pipeline/observation.h"

#include <math.h>

#define MX_TOP_FLOW_LEVEL 127.0F

/* It has no padding, so its bytes may be hashed and stored. */
typedef struct {
    float centres[2], reaches[2]; /* of each channel: its mean, and the farthest value from that */
    int32_t has_appearance;
    int8_t flow[2][MX_CROP_PIXELS]; /* signed roots, so that faint movements keep their detail */
    uint8_t appearance[3][MX_CROP_PIXELS];
} mx_packed;

void mx_pack(const mx_observation *observation, mx_packed *packed);
void mx_unpack(const mx_packed *packed, mx_observation *observation);

/* Fills MX_CROP_PIXELS values. */
MX_PORTABLE void mx_unpack_flow(const mx_packed *packed, int channel, float *restrict values) {
    const float centre = packed->centres[channel];
    const float step = packed->reaches[channel] / (MX_TOP_FLOW_LEVEL * MX_TOP_FLOW_LEVEL);
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        float level = packed->flow[channel][i];
        values[i] = centre + level * fabsf(level) * step;
    }
}

#endif
