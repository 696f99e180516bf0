#include "train/loss.h"

#include "learn/softmax.h"

#include <float.h>
#include <math.h>

/* Beside the class's, which is 1. Action units say most about a face, and rarely occur. */
static const float UNIT_WEIGHT = 0.4F, NATURE_WEIGHT = 0.5F;

typedef struct {
    int answer, count;
    float weight, smoothing;
} choice;

MX_PORTABLE float choice_loss(choice truth, const float *logits, float *gradient) {
    float loss = 0;
    mx_softmax(logits, truth.count, 1, gradient);
    for (int i = 0; i < truth.count; i++) {
        float target =
            truth.smoothing / (float)truth.count + (i == truth.answer ? 1 - truth.smoothing : 0);
        loss -= target * logf(gradient[i] + FLT_MIN);
        gradient[i] = truth.weight * (gradient[i] - target);
    }
    return truth.weight * loss;
}

MX_PORTABLE float unit_loss(bool present, float logit, float *gradient) {
    *gradient = UNIT_WEIGHT * (mx_sigmoid(logit) - (float)present);
    return UNIT_WEIGHT * (fmaxf(present ? -logit : logit, 0) + log1pf(expf(-fabsf(logit))));
}

MX_PORTABLE_API float mx_target_loss(const mx_objective *objective, const mx_target *target,
                                     const float *logits, float *gradient) {
    float loss = 0;
    if (target->label >= 0) {
        const choice label = {target->label, objective->class_count,
                              objective->class_weights[target->label], objective->label_smoothing};
        loss += choice_loss(label, logits, gradient);
    }
    int at = objective->class_count;
    for (int i = 0; i < objective->unit_count; i++, at++)
        if (target->units[i] != MX_UNIT_UNKNOWN)
            loss += unit_loss(target->units[i] == MX_UNIT_PRESENT, logits[at], &gradient[at]);
    if (objective->nature_count > 0) {
        const choice nature = {target->nature, objective->nature_count, NATURE_WEIGHT, 0};
        loss += choice_loss(nature, logits + at, gradient + at);
    }
    return loss;
}
