/* The ways in which flow measured on real video errs, to be added to a training view. */
#ifndef MX_TRAIN_FLOW_NOISE_H
#define MX_TRAIN_FLOW_NOISE_H

#include "base/random.h"
#include "image/affine.h"
#include "pipeline/observation.h"

typedef struct {
    float strength; /* 1 is usual; all of the noise grows with the view's own movement */
    /* Of the head's motion that is left in, and of smooth noise, beside `strength`. */
    float drift;
    mx_affine view_to_crop;
} mx_flow_noise;

/* `scratch` holds MX_CROP_PIXELS floats. For a team (base/team.h). */
MX_PORTABLE_API void mx_add_flow_noise(mx_observation *view, const mx_flow_noise *noise,
                                       mx_random *random, float *scratch);

#endif
