/* What the network is fed of an observation. Training and analysis make it by this same code,
 * which is for a team (base/team.h). */
#ifndef MX_PIPELINE_NETWORK_INPUT_H
#define MX_PIPELINE_NETWORK_INPUT_H

#include "base/team.h"
#include "pipeline/observation.h"

/* Each input has three values a pixel, pixel by pixel. */
enum { MX_INPUT_FLOATS = 3 * MX_CROP_PIXELS };

typedef struct {
    float planes[3][MX_CROP_PIXELS];
} mx_input_scratch;

/* u, v and strain. Each channel of the flow loses its median, and the field is scaled by its mean
 * length, with long vectors shortened: the pattern counts, not the size, and a blink does not
 * drown a faint smile. */
MX_PORTABLE_API void mx_flow_input(const mx_observation *observation, mx_input_scratch *scratch,
                                   float *input);
/* Each colour loses its mean, and all are scaled by their joint deviation. */
MX_PORTABLE_API void mx_appearance_input(const mx_observation *observation, float *input);

/* Turn an input into that of the mirror image. */
MX_PORTABLE_API void mx_mirror_flow_input(float *input);
MX_PORTABLE_API void mx_mirror_appearance_input(float *input);

#endif
