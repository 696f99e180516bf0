#include "scoring/predict.h"

#include "backbones/features.h"
#include "base/memory.h"
#include "pipeline/flow_only.h"
#include "pipeline/recognizer.h"
#include "system/pool.h"

#include <string.h>

const char *mx_route_name(mx_route route) {
    static const char *const names[] = {"full", "flow", "coarse"};
    return names[route];
}

typedef struct {
    const mx_manifest *manifest;
    mx_predictor predictor;
    mx_prediction *predictions;
    mx_recognizer *recognizers[MX_MAX_THREADS]; /* each worker opens its own */
} predicting;

static bool recognize(mx_predictor predictor, mx_recognizer *recognizer,
                      const mx_observation *observation, mx_recognition *result, mx_error *error) {
    if (!predictor.backbones) {
        mx_recognize(recognizer, observation, result);
        return true;
    }
    float *features = mx_allocate((size_t)predictor.model->selection.width, sizeof(float), error);
    const bool ok =
        features && mx_backbone_features(predictor.backbones, observation, features, error);
    if (ok) mx_recognize_features(recognizer, features, result);
    mx_free(features);
    return ok;
}

static bool predict_row(void *context, int index, int worker, mx_row_observer *observer,
                        mx_error *error) {
    predicting *job = context;
    mx_recognizer **recognizer = &job->recognizers[worker];
    if (!*recognizer &&
        !mx_recognizer_open(job->predictor.model, mx_best_simd(), recognizer, error))
        return false;
    mx_observation *observation = mx_observe_row(observer, &job->manifest->rows[index], error);
    if (!observation) return false;
    if (job->predictor.route == MX_ROUTE_FLOW) observation->has_appearance = false;
    if (job->predictor.route == MX_ROUTE_COARSE) mx_coarsen(observation, mx_best_simd());

    mx_recognition result;
    if (!recognize(job->predictor, *recognizer, observation, &result, error)) return false;
    mx_prediction *prediction = &job->predictions[index];
    *prediction = (mx_prediction){.label = result.label, .uncertain = result.uncertain};
    memcpy(prediction->probabilities, result.probabilities, sizeof result.probabilities);
    memcpy(prediction->action_units, result.action_units, sizeof result.action_units);
    memcpy(prediction->nature, result.nature, sizeof result.nature);
    return true;
}

bool mx_predict_rows(const mx_clip_source *source, mx_predictor predictor,
                     mx_prediction *predictions, mx_error *error) {
    predicting job = {source->manifest, predictor, predictions, {0}};
    bool ok = mx_check_rows(source, error) &&
              mx_for_each_row(source, "Scoring clips", predict_row, &job, error);
    for (int worker = 0; worker < MX_MAX_THREADS; worker++)
        mx_recognizer_close(job.recognizers[worker]);
    return ok;
}
