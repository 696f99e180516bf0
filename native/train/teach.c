#include "train/teach.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/scalar.h"
#include "clips/labels.h"
#include "train/adopt.h"
#include "train/boost.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A few examples differ in many features by chance, and trees would stake all on the first such
 * feature. On noisy views of the examples they spread over those that differ most. More views
 * learn more evenly, and take longer. */
enum { USUAL_VIEWS = 400 };
static const float NOISE = 1.5F; /* its reach, in mean deviations of the feature */
static const mx_boost_settings BOOSTING = {.depth = 3, .rounds = 40, .rate = 0.2F};
/* Each fold is one more fit. */
enum { FOLDS = 3, NO_FOLD = -1 };

typedef struct {
    mx_taught_examples lesson;
    int class_count;
    int *classes; /* of each example */
    int *folds;   /* NO_FOLD for the only example of its class */
    float *margins;
    /* Room for the views of one fit. */
    float *features, *weights;
    int *labels;
} teaching;

static const float *features_of(mx_taught_examples lesson, int example) {
    return lesson.features + (ptrdiff_t)example * MX_FEATURE_COUNT;
}

static bool check_example(mx_taught_examples lesson, int example, mx_error *error) {
    const char *label = lesson.labels[example];
    if (!*label) return mx_fail(error, MX_ERROR_ARGUMENT, "its label is empty");
    if (mx_label_nature(label) != MX_NATURE_EXPRESSION)
        return mx_fail(error, MX_ERROR_ARGUMENT, "the label %s is reserved; choose another", label);
    for (int i = 0; i < MX_FEATURE_COUNT; i++)
        if (!isfinite(features_of(lesson, example)[i]))
            return mx_fail(error, MX_ERROR_ARGUMENT, "feature %d is not a finite number", i);
    return true;
}

static bool check_lesson(mx_taught_examples lesson, mx_error *error) {
    if (lesson.count > MX_MAX_LESSON)
        return mx_fail(error, MX_ERROR_LIMIT, "expected up to %d examples, but got %d",
                       MX_MAX_LESSON, lesson.count);
    bool differ = false;
    for (int example = 0; example < lesson.count; example++) {
        if (!check_example(lesson, example, error)) return mx_fail_in(error, "example %d", example);
        differ = differ || strcmp(lesson.labels[example], lesson.labels[0]) != 0;
    }
    return differ || mx_fail(error, MX_ERROR_ARGUMENT,
                             "expected examples with two labels or more, but got %d",
                             mx_min_int(lesson.count, 1));
}

static bool remove_head(mx_model *model, mx_error *error) {
    if (!mx_model_has_network(model))
        return mx_fail(
            error, MX_ERROR_INPUT,
            "expected a model with a network, but a %s model has no features to teach on",
            mx_method_name(model->method));
    mx_model_drop_classifiers(model);
    model->method = MX_METHOD_IDSSCNN;
    model->head = MX_HEAD_XGBOOST;
    return true;
}

static bool replace_classes(mx_model *model, mx_taught_examples lesson, mx_error *error) {
    mx_outputs outputs = model->outputs;
    outputs.class_count = 0;
    for (int example = 0; example < lesson.count; example++)
        if (!mx_add_class(&outputs, lesson.labels[example], error)) return false;
    mx_graph graph = {0};
    bool ok = mx_adopt_graph(model, &outputs, &graph, error);
    mx_graph_free(&model->graph);
    model->graph = graph;
    model->outputs = outputs;
    return ok;
}

/* Each class is dealt over the folds in turn, so that every fit sees every class. */
static void deal_folds(const teaching *job) {
    int counts[MX_MAX_CLASSES] = {0};
    for (int i = 0; i < job->lesson.count; i++) job->folds[i] = counts[job->classes[i]]++ % FOLDS;
    for (int i = 0; i < job->lesson.count; i++)
        if (counts[job->classes[i]] == 1) job->folds[i] = NO_FOLD;
}

static bool is_kept(const teaching *job, int example, int fold_aside) {
    return fold_aside == NO_FOLD || job->folds[example] != fold_aside;
}

/* The noise is made by arithmetic alone, so that every target draws the very same views. */
static void add_noise(float *features, int count) {
    mx_random random = mx_random_stream(1, 0);
    for (float *first = features; first < features + MX_FEATURE_COUNT; first++) {
        const float *end = features + (ptrdiff_t)count * MX_FEATURE_COUNT;
        float mean = 0, deviation = 0;
        for (const float *at = first; at < end; at += MX_FEATURE_COUNT) mean += *at / (float)count;
        for (const float *at = first; at < end; at += MX_FEATURE_COUNT)
            deviation += fabsf(*at - mean) / (float)count;
        for (float *at = first; at < end; at += MX_FEATURE_COUNT)
            *at += deviation * mx_random_uniform(&random, -NOISE, NOISE);
    }
}

/* All classes weigh alike, however many examples each has. */
static mx_boost_rows make_views(const teaching *job, int fold_aside) {
    const int views_each = mx_max_int(USUAL_VIEWS / job->lesson.count, 1);
    int counts[MX_MAX_CLASSES] = {0}, count = 0;
    for (int example = 0; example < job->lesson.count; example++) {
        for (int view = 0; view < views_each && is_kept(job, example, fold_aside); view++) {
            memcpy(job->features + (ptrdiff_t)count * MX_FEATURE_COUNT,
                   features_of(job->lesson, example), MX_FEATURE_COUNT * sizeof(float));
            counts[job->labels[count++] = job->classes[example]]++;
        }
    }
    for (int view = 0; view < count; view++)
        job->weights[view] = (float)count / (float)(counts[job->labels[view]] * job->class_count);
    if (views_each > 1) add_noise(job->features, count);
    return (mx_boost_rows){job->features, job->labels,      job->weights,
                           count,         MX_FEATURE_COUNT, job->class_count};
}

static bool fit(const teaching *job, int fold_aside, mx_trees *trees, mx_error *error) {
    const mx_boost_rows rows = make_views(job, fold_aside);
    mx_booster *booster;
    bool ok = mx_booster_open(&rows, BOOSTING, &booster, error);
    for (int round = 0; ok && round < BOOSTING.rounds; round++)
        ok = mx_booster_grow(booster, error);
    ok = ok && mx_booster_export(booster, trees, error);
    mx_booster_close(booster);
    return ok;
}

/* Fills the margins of a fold's examples, by trees that have not seen them. */
static bool score_fold(const teaching *job, int fold, mx_error *error) {
    mx_trees trees = {0};
    if (!fit(job, fold, &trees, error)) return false;
    float *scratch = mx_allocate(mx_trees_scratch_floats(&trees), sizeof *scratch, error);
    const bool ok = scratch != NULL;
    for (int example = 0; ok && example < job->lesson.count; example++)
        if (job->folds[example] == fold)
            mx_trees_margins(&trees, mx_best_simd(), features_of(job->lesson, example), 1, scratch,
                             job->margins + (ptrdiff_t)example * job->class_count);
    mx_free(scratch);
    mx_trees_free(&trees);
    return ok;
}

static bool calibrate(const teaching *job, mx_model *model, mx_error *error) {
    for (int fold = 0; fold < FOLDS; fold++)
        if (!score_fold(job, fold, error)) return false;
    model->provenance.calibration_clips = 0;
    for (int example = 0; example < job->lesson.count; example++) {
        const bool scored = job->folds[example] != NO_FOLD;
        job->labels[example] = scored ? job->classes[example] : -1;
        model->provenance.calibration_clips += scored;
    }
    model->calibration.temperatures[MX_HEAD_XGBOOST] = mx_fit_temperature(
        (mx_labelled_scores){job->margins, job->labels, job->lesson.count, job->class_count});
    return true;
}

static bool fit_head(mx_model *model, mx_taught_examples lesson, mx_error *error) {
    const size_t count = (size_t)lesson.count, views = count + USUAL_VIEWS;
    const teaching job = {
        .lesson = lesson,
        .class_count = model->outputs.class_count,
        .classes = mx_allocate(count, sizeof(int), error),
        .folds = mx_allocate(count, sizeof(int), error),
        .margins = mx_allocate(count, MX_MAX_CLASSES * sizeof(float), error),
        .features = mx_allocate(views, MX_FEATURE_COUNT * sizeof(float), error),
        .weights = mx_allocate(views, sizeof(float), error),
        .labels = mx_allocate(views, sizeof(int), error),
    };
    bool ok = job.classes && job.folds && job.margins && job.features && job.weights && job.labels;
    if (ok) {
        for (int example = 0; example < lesson.count; example++)
            job.classes[example] = mx_find_class(&model->outputs, lesson.labels[example]);
        deal_folds(&job);
        ok = fit(&job, NO_FOLD, &model->trees, error) && calibrate(&job, model, error);
    }
    void *const blocks[] = {job.classes,  job.folds,   job.margins,
                            job.features, job.weights, job.labels};
    for (int i = 0; i < MX_COUNT(blocks); i++) mx_free(blocks[i]);
    return ok;
}

/* The subjects stay: the network has seen them. */
static void record_lesson(mx_model *model, mx_taught_examples lesson) {
    mx_provenance *provenance = &model->provenance;
    snprintf(provenance->description, MX_DESCRIPTION_SIZE,
             "Trees fitted to %d examples, on the features of another model.", lesson.count);
    snprintf(provenance->recipe.text, MX_NAME_SIZE, "taught");
    snprintf(provenance->seed.text, MX_NAME_SIZE, "1");
    snprintf(provenance->started_from.text, MX_NAME_SIZE, "model %08" PRIx32, model->checksum);
    provenance->epochs = 0;
    provenance->clips = lesson.count;
}

bool mx_teach(mx_model *model, mx_taught_examples lesson, mx_error *error) {
    record_lesson(model, lesson);
    return check_lesson(lesson, error) && remove_head(model, error) &&
           replace_classes(model, lesson, error) && fit_head(model, lesson, error);
}
