#include "pipeline/experts.h"

#include <string.h>

size_t mx_experts_scratch_floats(const mx_model *model) {
    return mx_svm_scratch_floats(&model->flow_svm) + mx_svm_scratch_floats(&model->svm);
}

void mx_ask_experts(const mx_model *model, mx_simd simd, mx_expert_inputs clip, float *scratch,
                    float *scores) {
    const ptrdiff_t classes = model->outputs.class_count;
    mx_svm_scores(&model->flow_svm, simd, clip.flow_grid, scratch,
                  scores + MX_EXPERT_FLOW * classes);
    if (model->method != MX_METHOD_FUSED) return;
    mx_svm_scores(&model->svm, simd, clip.features, scratch, scores + MX_EXPERT_FEATURES * classes);
    memcpy(scores + MX_EXPERT_NETWORK * classes, clip.class_logits,
           (size_t)classes * sizeof *scores);
}
