/* Cuts a crop out of a frame, converting only the pixels under it. */
#ifndef MX_IMAGE_SAMPLER_H
#define MX_IMAGE_SAMPLER_H

#include "image/frame.h"
#include "image/plane.h"

typedef enum { MX_GREY = 1, MX_RGB = 3 } mx_channels;

/* Holds scratch memory, which grows to the largest crop that it has cut. */
typedef struct mx_sampler mx_sampler;

bool mx_sampler_open(mx_simd simd, mx_sampler **sampler, mx_error *error);
void mx_sampler_close(mx_sampler *sampler);

/* Fills `channels` planes of one size, in full range, without aliasing. Past the frame's edge, the
 * edge repeats. The identity map at the upright size gives the frame's own pixels. */
bool mx_sampler_crop(mx_sampler *sampler, const mx_frame *frame, mx_affine crop_to_upright,
                     mx_channels channels, const mx_plane *planes, mx_error *error);

#endif
