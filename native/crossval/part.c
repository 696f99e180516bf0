#include "crossval/part.h"

#include "base/memory.h"

#include <string.h>

/* A class or a unit that the fold's model did not learn has the probability 0. */
static mx_prediction in_terms_of(const mx_outputs *pooled, const mx_outputs *own,
                                 const mx_recognition *result) {
    mx_prediction prediction = {.uncertain = result->uncertain};
    for (int i = 0; i < pooled->class_count; i++) {
        int label = mx_find_class(own, pooled->classes[i].text);
        if (label >= 0) prediction.probabilities[i] = result->probabilities[label];
    }
    for (int i = 0; i < pooled->unit_count; i++) {
        int unit = mx_find_unit(own, pooled->units[i]);
        if (unit >= 0) prediction.action_units[i] = result->action_units[unit];
    }
    memcpy(prediction.nature, result->nature, sizeof prediction.nature);
    prediction.label = mx_argmax(prediction.probabilities, pooled->class_count);
    return prediction;
}

static bool test_fold(const mx_study *study, int fold, const mx_model *model,
                      mx_prediction *predictions, mx_error *error) {
    const mx_examples all = study->job->examples;
    mx_recognizer *recognizer = NULL;
    mx_observation *observation = mx_allocate(1, sizeof *observation, error);
    bool ok = observation && mx_recognizer_open(model, mx_best_simd(), &recognizer, error);
    for (int row = 0; ok && row < all.count; row++) {
        if (study->folds.of[row] != fold) continue;
        mx_recognition result;
        mx_unpack(all.items[row].observation, observation);
        mx_recognize(recognizer, observation, &result);
        predictions[row] = in_terms_of(&study->outputs, &model->outputs, &result);
    }
    mx_recognizer_close(recognizer);
    mx_free(observation);
    return ok;
}

static mx_part describe(const mx_model *model) {
    return (mx_part){
        .is_done = true,
        .saw_appearance =
            mx_model_has_stream(model, MX_STREAM_SPATIAL) &&
            (model->appearance_weight > 0 || !mx_model_has_stream(model, MX_STREAM_TEMPORAL)),
        .saw_flow = mx_model_has_stream(model, MX_STREAM_TEMPORAL) || mx_expert_count(model) > 0,
        .has_attention = mx_model_has_attention(model),
        .is_calibrated = model->provenance.calibration_clips > 0,
    };
}

bool mx_run_part(mx_study *study, int part, const mx_fit_means *means, mx_error *error) {
    const int network = part / study->folds.count, fold = part % study->folds.count;
    mx_examples training;
    mx_model *model = NULL;
    bool ok = mx_training_examples(study->job->examples, &study->folds, fold, &training, error) &&
              mx_fit(training, &study->networks[network], means, &model, error);
    mx_free(training.items);
    for (int head = 0; ok && head < study->head_count; head++) {
        model->head = study->heads[head];
        ok = test_fold(study, fold, model, mx_study_predictions(study, network, head), error);
    }
    if (ok) study->parts[part] = describe(model);
    mx_model_close(model);
    return ok;
}
