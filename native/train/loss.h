/* What the network is trained to lower: the cross-entropy of the class, of each action unit that
 * is known, and of the movement's nature. */
#ifndef MX_TRAIN_LOSS_H
#define MX_TRAIN_LOSS_H

#include "base/portable.h"
#include "io/action_units.h"

/* The logits are those of the classes, then of the units, then of the natures. */
typedef struct {
    int class_count, unit_count;
    int nature_count; /* 0 for clips that are all expressions */
    float class_weights[MX_MAX_CLASSES];
    float label_smoothing;
} mx_objective;

/* What is known of a clip, in the order of the logits. */
typedef struct {
    int label; /* -1 for a reserved one */
    int nature;
    uint8_t units[MX_MAX_ACTION_UNITS]; /* each an mx_unit_state */
} mx_target;

/* Writes the derivative by each logit that counts to `gradient`, and leaves the others. */
MX_PORTABLE_API float mx_target_loss(const mx_objective *objective, const mx_target *target,
                                     const float *logits, float *gradient);

#endif
