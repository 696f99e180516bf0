/* Flow as the colour image that ImageNet networks are shown (Uzun et al.). */
#ifndef MX_MOTION_FLOW_IMAGE_H
#define MX_MOTION_FLOW_IMAGE_H

#include "motion/flow.h"

/* In shared flow files, each channel has an offset and a scale of its own. So it is first centred
 * on its mean and divided by its standard deviation.
 *
 * Hue is then the direction: rightward is red, and it turns through green to blue as the vector
 * turns clockwise. Saturation is full. Value runs from 0 at the shortest vector to 255 at the
 * longest; flow of one length throughout is black. `rgb` has the flow's size, which may be any. */
void mx_flow_image(const mx_flow *flow, mx_simd simd, const mx_plane rgb[3]);

#endif
