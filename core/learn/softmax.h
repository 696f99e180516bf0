#ifndef MX_LEARN_SOFTMAX_H
#define MX_LEARN_SOFTMAX_H

#include "base/portable.h"

#include <math.h>

/* The first of the greatest. */
MX_PORTABLE int mx_argmax(const float *values, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] > values[best]) best = i;
    return best;
}

/* softmax(scores / temperature). `probabilities` may be `scores`. */
MX_PORTABLE void mx_softmax(const float *scores, int count, float temperature,
                            float *probabilities) {
    float top = scores[mx_argmax(scores, count)], sum = 0;
    for (int i = 0; i < count; i++) {
        probabilities[i] = expf((scores[i] - top) / temperature);
        sum += probabilities[i];
    }
    for (int i = 0; i < count; i++) probabilities[i] /= sum;
}

MX_PORTABLE float mx_sigmoid(float score) { return 1 / (1 + expf(-score)); }

#endif
