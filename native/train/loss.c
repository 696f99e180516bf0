#include "train/loss.h"

#include "train/labels.h"

#include <float.h>
#include <math.h>

/* Beside the class's, which is 1. Action units say most about a face, and rarely occur. */
static const float UNIT_WEIGHT = 0.4F, NATURE_WEIGHT = 0.5F;

typedef struct {
    int answer, count;
    float weight, smoothing;
} choice;

static float choice_loss(choice truth, const float *logits, float *gradient) {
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

static float unit_loss(bool present, float logit, float *gradient) {
    *gradient = UNIT_WEIGHT * (mx_sigmoid(logit) - (float)present);
    return UNIT_WEIGHT * (fmaxf(present ? -logit : logit, 0) + log1pf(expf(-fabsf(logit))));
}

float mx_example_loss(const mx_objective *objective, const mx_example *example, const float *logits,
                      float *gradient) {
    const mx_outputs *outputs = objective->outputs;
    float loss = 0;
    int label = mx_find_class(outputs, example->label);
    if (label >= 0)
        loss += choice_loss((choice){label, outputs->class_count, objective->class_weights[label],
                                     objective->label_smoothing},
                            logits, gradient);
    for (int i = 0; i < outputs->unit_count; i++) {
        int at = mx_first_unit_logit(outputs) + i,
            state = example->units->states[outputs->units[i]];
        if (state != MX_UNIT_UNKNOWN)
            loss += unit_loss(state == MX_UNIT_PRESENT, logits[at], &gradient[at]);
    }
    if (outputs->has_nature && objective->learns_nature) {
        int at = mx_first_nature_logit(outputs);
        choice nature = {(int)mx_label_nature(example->label), MX_NATURE_COUNT, NATURE_WEIGHT, 0};
        loss += choice_loss(nature, logits + at, gradient + at);
    }
    return loss;
}
