/* What the network is trained to lower: the cross-entropy of the class, of each action unit that
 * is known, and of the movement's nature. */
#ifndef MX_TRAIN_LOSS_H
#define MX_TRAIN_LOSS_H

#include "train/examples.h"

typedef struct {
    const mx_outputs *outputs;
    float class_weights[MX_MAX_CLASSES];
    float label_smoothing;
    bool learns_nature; /* not from clips that are all expressions */
} mx_objective;

/* Writes the derivative by each logit that counts to `gradient`, and leaves the others. */
float mx_example_loss(const mx_objective *objective, const mx_example *example, const float *logits,
                      float *gradient);

#endif
