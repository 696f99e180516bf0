/* Joins several classifiers by a weighted sum of their scores, which is a weighted product of their
 * probabilities. Fit the weights on examples that the classifiers have not seen. */
#ifndef MX_LEARN_FUSION_H
#define MX_LEARN_FUSION_H

#include "microexpr.h"

typedef struct {
    const float *scores; /* [example][expert][class] */
    const int *labels;
    int count, expert_count, class_count;
} mx_expert_scores;

/* The weights, none below 0, under which the labels are likeliest. They are drawn towards equal
 * shares of 1, which is what they are without examples. */
void mx_fit_fusion(mx_expert_scores examples, float *weights);
/* Writes a score for each class of one example. */
void mx_fuse(mx_expert_scores examples, int example, const float *weights, float *scores);

#endif
