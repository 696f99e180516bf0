#ifndef MX_MOTION_FLOW_IMAGE_KERNELS_H
#define MX_MOTION_FLOW_IMAGE_KERNELS_H

#include "base/dispatch.h"
#include "motion/flow.h"

/* Takes x to (x - origin) * gain. */
typedef struct {
    float origin, gain;
} mx_rescaling;

typedef struct {
    /* Each vector's direction, in turns from 0 to 1, and its length. The planes have one size. */
    void (*to_polar)(const mx_flow *flow, const mx_rescaling channels[2], const mx_plane *turns,
                     const mx_plane *lengths);
    /* In place: takes turns in `rgb[0]` and lengths in `rgb[1]` to fully saturated colours. */
    void (*to_colours)(const mx_plane rgb[3], mx_rescaling length_to_value);
    /* As mx_flow_paint. */
    void (*paint)(const mx_flow *flow, float full_px, uint8_t *rgba);
} mx_flow_image_kernels;

MX_DECLARE_KERNELS(mx_flow_image_kernels);

#endif
