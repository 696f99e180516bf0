/* From a classifier's scores to probabilities that mean what they say. Fit on examples that the
 * classifier has not seen. */
#ifndef MX_LEARN_CALIBRATION_H
#define MX_LEARN_CALIBRATION_H

#include "learn/softmax.h"
#include "microexpr.h"

typedef struct {
    const float *scores; /* `width` for each example */
    const int *labels;   /* an example with a negative label is left out */
    int count, width;
} mx_labelled_scores;

/* The temperature under which the labels are likeliest; 1 without examples. Labels are softened as
 * Platt's are, so that a few examples, all of them right, do not yield certainty. */
float mx_fit_temperature(mx_labelled_scores examples);

/* Platt scaling: sigmoid(slope * score + offset). */
typedef struct {
    float slope, offset;
} mx_platt;

static inline float mx_platt_apply(mx_platt platt, float score) {
    return mx_sigmoid(platt.slope * score + platt.offset);
}
/* Each example has one score, and the label 0 or 1. With too few of either label to tell, or with
 * scores that rank them the wrong way round, the result is `otherwise`. */
mx_platt mx_fit_platt(mx_labelled_scores examples, mx_platt otherwise);

#endif
