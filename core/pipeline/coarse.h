/* Flow at a small size and at no known scale, as researchers share it. For a team (base/team.h). */
#ifndef MX_PIPELINE_COARSE_H
#define MX_PIPELINE_COARSE_H

#include "image/plane.h"
#include "pipeline/observation.h"

enum { MX_COARSE_SIDE = 28 };

/* Each pixel of `to` is the mean of those of `from` that it touches. For a team of one, `to` may
 * share `from`'s data and stride if it is no larger, as no pixel is then written before its last
 * use. */
MX_PORTABLE_API void mx_average_into(const mx_plane *from, const mx_plane *to);
/* Scales a channel in place to its own range, and stretches it over the crop. */
MX_PORTABLE_API void mx_enlarge_flow(const mx_plane *small, mx_simd simd, float *crop);
/* Reduces the flow to 28 x 28 in 8 bits, and enlarges it again. */
MX_PORTABLE_API void mx_coarsen_flow(mx_observation *observation, mx_simd simd);

#endif
