/* Small models that between them have every part that a model file can hold. */
#ifndef MX_TESTS_SUPPORT_EVERY_MODEL_H
#define MX_TESTS_SUPPORT_EVERY_MODEL_H

#include "support/backbones.h"
#include "support/observations.h"
#include "support/small_model.h"

#include "pipeline/recognizer.h"

enum { KEPT_FEATURES = 3 };

static inline void keep_first_features(mx_selection *selection, int width, mx_svm *svm) {
    assert_ok(mx_selection_allocate(selection, width, KEPT_FEATURES, &error));
    for (int i = 0; i < KEPT_FEATURES; i++) {
        selection->kept[i] = i;
        selection->gains[i] = 2;
    }
    selection->convergence = (mx_convergence){2, {0.5F, 0.75F}};
    mx_svm_free(svm);
    make_biased_svm(svm, KEPT_FEATURES, (float[]){1, 2, 3});
}

static inline mx_model *make_selecting_experts(mx_method method) {
    mx_model *model = make_small_experts(method);
    keep_first_features(&model->flow_selection, MX_FLOW_GRID_FLOATS, &model->flow_svm);
    if (method == MX_METHOD_FUSED)
        keep_first_features(&model->selection, MX_FEATURE_COUNT, &model->svm);
    model->preprocessing.apex_finder = MX_APEX_DC_ROIS;
    return model;
}

static inline mx_model *make_model_with_backbones(void) {
    mx_model *model = make_small_experts(MX_METHOD_FLOW_SVM);
    mx_svm_free(&model->flow_svm);
    model->method = MX_METHOD_CNN_PSO_SVM;
    model->preprocessing.flow_method = MX_FLOW_FARNEBACK;
    model->preprocessing.imitates_flow_file = true;
    model->backbones = two_backbones();
    keep_first_features(&model->selection, mx_backbones_feature_count(&model->backbones),
                        &model->svm);
    model->outputs.unit_count = 2;
    assert_ok(model->unit_weights = mx_allocate(2, sizeof(float[KEPT_FEATURES]), &error));
    return model;
}

/* NULL after the last. */
static inline mx_model *make_model_of_kind(int kind) {
    switch (kind) {
    case 0:
        return make_small_model();
    case 1:
        return make_small_experts(MX_METHOD_FLOW_SVM);
    case 2:
        return make_selecting_experts(MX_METHOD_FLOW_SVM);
    case 3:
        return make_selecting_experts(MX_METHOD_FUSED);
    case 4:
        return make_model_with_backbones();
    default:
        return NULL;
    }
}

/* Shows any model one fixed movement. */
static inline bool run_model(const mx_model *model, mx_recognition *recognition, mx_error *error) {
    static mx_observation observation;
    static const float FEATURES[MX_MAX_BACKBONES * MX_MAX_BACKBONE_FEATURES] = {1, -2, 3};
    if (!observation.has_appearance) draw_observation(&observation, 1.5F);
    mx_recognizer *recognizer;
    if (!mx_recognizer_open(model, mx_best_simd(), &recognizer, error)) return false;
    if (mx_model_has_backbones(model))
        mx_recognize_features(recognizer, FEATURES, recognition);
    else
        mx_recognize(recognizer, &observation, recognition);
    mx_recognizer_close(recognizer);
    return true;
}

#endif
