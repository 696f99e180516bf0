/* A flow field, and what is derived from one. */
#ifndef MX_MOTION_FLOW_H
#define MX_MOTION_FLOW_H

#include "image/frame.h"
#include "image/plane.h"

enum { MX_FLOW_MIN_SIDE = 4 };

/* What is at (x, y) in the first image is at (x + u, y + v) in the second; in pixels. */
typedef struct {
    mx_plane u, v;
} mx_flow;

/* Whether flow can be found between pictures of this size. */
bool mx_flow_check_size(mx_size size, mx_error *error);

bool mx_flow_allocate(mx_flow *flow, int width, int height, mx_error *error);
void mx_flow_free(mx_flow *flow);

/* The size of the strain tensor (Shreve et al. 2011): sqrt(ux^2 + vy^2 + (uy + vx)^2 / 2), by
 * central differences, and one-sided ones at the edges. `strain` has the flow's size. */
MX_PORTABLE_API void mx_flow_strain(const mx_flow *flow, const mx_plane *strain);

/* The length of the longest vector, in pixels. */
float mx_flow_longest(const mx_flow *flow);

/* Paints width x height x 4 bytes of opaque RGBA with the Middlebury colour wheel: hue
 * shows direction (right is red), and white turns to full colour at a length of `full_px`. */
void mx_flow_paint(const mx_flow *flow, float full_px, uint8_t *rgba);

#endif
