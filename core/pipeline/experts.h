/* The classifiers whose scores the methods flow-svm and fused add up. */
#ifndef MX_PIPELINE_EXPERTS_H
#define MX_PIPELINE_EXPERTS_H

#include "model/model.h"

/* What each expert sees of a clip. The method flow-svm needs only the first. */
typedef struct {
    const float *flow_grid, *features, *class_logits;
} mx_expert_inputs;

size_t mx_experts_scratch_floats(const mx_model *model);
/* Writes [expert][class] for the model's experts. */
void mx_ask_experts(const mx_model *model, mx_simd simd, mx_expert_inputs clip, float *scratch,
                    float *scores);

#endif
