/* A step of the optimiser, as every device takes it. */
#ifndef MX_NN_UPDATE_H
#define MX_NN_UPDATE_H

#include "base/portable.h"

#include <math.h>

typedef enum { MX_OPTIMISER_SGD, MX_OPTIMISER_ADAMW } mx_optimiser;

/* As PyTorch defines them, except that biases do not decay. Keep one optimiser for a trainer. */
typedef struct {
    mx_optimiser optimiser;
    float rate;
    float momentum;        /* AdamW's beta 1 */
    float square_momentum; /* AdamW's beta 2 */
    float weight_decay;
    float max_norm;     /* a longer gradient is scaled down to it; 0 for no limit */
    float average_keep; /* average = keep * average + (1 - keep) * weights */
} mx_update;

/* What a gradient of this length is multiplied by. */
MX_PORTABLE float mx_clip_scale(const mx_update *update, float norm) {
    return update->max_norm > 0 && norm > update->max_norm ? update->max_norm / norm : 1;
}

typedef struct {
    float rate, epsilon;
} mx_adam_terms;

/* For a layer's step `number`, from 1: they make up for running means that start at zero. */
MX_PORTABLE mx_adam_terms mx_adam_terms_at(const mx_update *update, int number) {
    const float epsilon = 1e-8F;
    const float warmth = (float)(1 - pow((double)update->momentum, (double)number));
    const float square_warmth =
        (float)sqrt(1 - pow((double)update->square_momentum, (double)number));
    const mx_adam_terms terms = {update->rate * square_warmth / warmth, epsilon * square_warmth};
    return terms;
}

#endif
