/* Observations from flow that comes without frames, at any size and with each channel at any
 * scale, as researchers share it. */
#ifndef MX_PIPELINE_FLOW_ONLY_H
#define MX_PIPELINE_FLOW_ONLY_H

#include "image/plane.h"
#include "pipeline/observation.h"

/* Resizes the rightward and the downward plane to the crop, and scales each to its own range, as
 * their scales mean nothing. Values over 1e9 mark unknown flow, and count as none. The planes are
 * spoilt, and must not be the observation's own. */
void mx_observe_flow(const mx_plane flow[2], mx_simd simd, mx_observation *observation);

/* What is left of an observation once it is shared as the MEGC2019 flow was: no appearance, and
 * flow of 28 x 28 in 8 bits, each channel scaled to its own range. */
void mx_coarsen(mx_observation *observation, mx_simd simd);

/* As mx_coarsen, but first cut from the brows to the chin, as that flow was. An SVM that learned
 * from flow files takes a wider or sharper picture of a smile for something else. */
void mx_imitate_flow_file(mx_observation *observation, mx_simd simd);

#endif
