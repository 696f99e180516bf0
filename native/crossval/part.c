#include "crossval/part.h"

#include "base/memory.h"
#include "crossval/part_file.h"
#include "system/attempts.h"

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

typedef struct {
    mx_recognizer *recognizer;
    mx_observation observation;
} tester;

typedef struct {
    const mx_study *study;
    int fold;
    const mx_model *model;
    mx_prediction *predictions;
    tester *testers; /* for each worker */
} fold_test;

static void test_row(void *context, int row, int worker) {
    const fold_test *test = context;
    if (test->study->folds.of[row] != test->fold) return;
    const mx_example *example = &test->study->job->examples.items[row];
    tester *own = &test->testers[worker];
    mx_recognition result;
    if (mx_model_has_backbones(test->model)) {
        mx_recognize_features(own->recognizer, example->views[MX_VIEW_PLAIN], &result);
    } else {
        mx_unpack(example->observation, &own->observation);
        mx_recognize(own->recognizer, &own->observation, &result);
    }
    test->predictions[row] = in_terms_of(&test->study->outputs, &test->model->outputs, &result);
}

static bool test_fold(fold_test test, const mx_parallel *parallel, mx_error *error) {
    const int workers = mx_parallel_workers(parallel);
    test.testers = mx_allocate((size_t)workers, sizeof(tester), error);
    if (!test.testers) return false;
    bool ok = true;
    for (int i = 0; ok && i < workers; i++)
        ok = mx_recognizer_open(test.model, mx_best_simd(), &test.testers[i].recognizer, error);
    if (ok) mx_parallel_for(parallel, test_row, &test, test.study->job->examples.count);
    for (int i = 0; i < workers; i++) mx_recognizer_close(test.testers[i].recognizer);
    mx_free(test.testers);
    return ok;
}

static void take_trials(const mx_study *study, int fold, const mx_outputs *outputs,
                        const float *probabilities) {
    for (int variant = study->head_count; variant < study->variant_count; variant++) {
        for (int row = 0; row < study->job->examples.count; row++) {
            if (study->folds.of[row] != fold) continue;
            mx_recognition result = {0};
            memcpy(result.probabilities, probabilities,
                   (size_t)outputs->class_count * sizeof(float));
            probabilities += outputs->class_count;
            mx_study_predictions(study, 0, variant)[row] =
                in_terms_of(&study->outputs, outputs, &result);
        }
    }
}

static bool try_kernels(const mx_study *study, int fold, mx_examples training,
                        const mx_model *model, mx_error *error) {
    const size_t trials = (size_t)(study->variant_count - study->head_count);
    if (trials == 0) return true;
    const mx_examples all = study->job->examples;
    mx_examples tested = {
        mx_allocate((size_t)(all.count - training.count), sizeof(mx_example), error), 0};
    if (!tested.items) return false;
    for (int row = 0; row < all.count; row++)
        if (study->folds.of[row] == fold) tested.items[tested.count++] = all.items[row];
    float *probabilities = mx_allocate(trials * (size_t)tested.count,
                                       (size_t)model->outputs.class_count * sizeof(float), error);
    const mx_stage stage = {
        .examples = training, .recipe = &study->job->recipe, .parallel = &(mx_parallel){0}};
    const bool ok = probabilities && mx_run_trials(&stage, model, tested, probabilities, error);
    if (ok) take_trials(study, fold, &model->outputs, probabilities);
    mx_free(probabilities);
    mx_free(tested.items);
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

typedef struct {
    mx_study *study;
    const int *parts;
    mx_fit_means means; /* of each part */
    mx_examples training[MX_MAX_COHORT];
    mx_fitting *fittings[MX_MAX_COHORT];
} wave;

static bool blame(const wave *work, int index, mx_error *error) {
    return mx_fail_in(error, "fold %d", work->parts[index] % work->study->folds.count + 1);
}

static bool open_part(void *context, int index, mx_error *error) {
    wave *work = context;
    const mx_study *study = work->study;
    const int part = work->parts[index];
    const int network = part / study->folds.count, fold = part % study->folds.count;
    mx_examples *training = &work->training[index];
    return (mx_training_examples(study->job->examples, &study->folds, fold, training, error) &&
            mx_fit_open(*training, &study->networks[network], &work->means, &work->fittings[index],
                        error)) ||
           blame(work, index, error);
}

static bool finish_part(void *context, int index, mx_error *error) {
    const wave *work = context;
    mx_study *study = work->study;
    const int part = work->parts[index];
    const int network = part / study->folds.count, fold = part % study->folds.count;
    mx_model *model = NULL;
    bool ok = mx_fit_finish(work->fittings[index], &model, error);
    for (int head = 0; ok && head < study->head_count; head++) {
        model->head = study->heads[head];
        const fold_test test = {study, fold, model, mx_study_predictions(study, network, head),
                                NULL};
        ok = test_fold(test, &work->means.parallel, error);
    }
    ok = ok && try_kernels(study, fold, work->training[index], model, error);
    if (ok && study->searches) study->searches[part] = mx_searches_of(model);
    if (ok) study->parts[part] = describe(model);
    mx_model_close(model);
    ok = ok && (!work->means.checkpoints || mx_part_write(study, part, error));
    if (ok) mx_fit_drop_checkpoint(work->fittings[index]);
    return ok || blame(work, index, error);
}

bool mx_run_parts(mx_study *study, const int *parts, int count, const mx_fit_means *means,
                  mx_error *error) {
    wave work = {.study = study, .parts = parts, .means = *means};
    /* Before and after their networks train, several parts take a thread each. */
    if (count > 1) {
        work.means.parallel = (mx_parallel){0};
        work.means.quiet = true;
    }
    int culprit = -1;
    const bool ok = mx_try_each(&means->parallel, open_part, &work, count, error) &&
                    mx_fit_together(work.fittings, count, means, &culprit, error) &&
                    mx_try_each(&means->parallel, finish_part, &work, count, error);
    for (int i = 0; i < count; i++) {
        mx_fit_close(work.fittings[i]);
        mx_free(work.training[i].items);
    }
    return ok || (culprit >= 0 && blame(&work, culprit, error));
}
