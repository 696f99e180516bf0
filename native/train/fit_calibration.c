#include "train/stages.h"

#include "base/memory.h"
#include "clips/labels.h"

#include <string.h>

typedef struct {
    float head[MX_MAX_CLASSES];
    float logits[MX_MAX_LOGITS];
} clip_scores;

typedef struct {
    mx_examples examples;
    clip_scores *clips;
    /* Those of the question that is being calibrated. */
    float *scores;
    int *labels;
} score_table;

static void take_scores(void *context, int view, mx_recognizer *recognizer,
                        const mx_network_reading *reading) {
    clip_scores *scores = &((score_table *)context)->clips[view];
    mx_recognizer_score(recognizer, reading, scores->head);
    memcpy(scores->logits, reading->logits, sizeof scores->logits);
}

enum { FROM_HEAD = -1 };

/* Takes `width` logits from `first` on, or else the head's scores. */
static mx_labelled_scores gather(const score_table *table, int first, int width) {
    for (ptrdiff_t i = 0; i < table->examples.count; i++) {
        const clip_scores *clip = &table->clips[i];
        memcpy(table->scores + i * width, first == FROM_HEAD ? clip->head : clip->logits + first,
               (size_t)width * sizeof(float));
    }
    return (mx_labelled_scores){table->scores, table->labels, table->examples.count, width};
}

/* Simulated labels are never wrong, but those that people give real clips are. */
static void doubt_labels(const mx_stage *stage, const score_table *table, int classes) {
    mx_random random = mx_stage_random(stage, MX_DRAW_CALIBRATION, table->examples.count);
    for (int i = 0; i < table->examples.count; i++) {
        if (table->labels[i] >= 0 && mx_random_chance(&random, stage->recipe->label_doubt))
            table->labels[i] = mx_random_below(&random, classes);
    }
}

static void calibrate(const mx_stage *stage, const score_table *table, mx_model *model) {
    const mx_outputs *outputs = &model->outputs;
    const mx_example *items = table->examples.items;
    const int count = table->examples.count, classes = outputs->class_count;
    mx_calibration *calibration = &model->calibration;

    for (int i = 0; i < count; i++) table->labels[i] = mx_find_class(outputs, items[i].label);
    doubt_labels(stage, table, classes);
    calibration->temperatures[MX_HEAD_SOFTMAX] = mx_fit_temperature(gather(table, 0, classes));
    calibration->temperatures[model->head] = mx_fit_temperature(gather(table, FROM_HEAD, classes));

    for (int unit = 0; unit < outputs->unit_count; unit++) {
        for (int i = 0; i < count; i++)
            table->labels[i] = mx_unit_label(items[i].units, outputs->units[unit]);
        calibration->units[unit] = mx_fit_platt(
            gather(table, mx_first_unit_logit(outputs) + unit, 1), calibration->units[unit]);
    }
    if (!outputs->has_nature || !mx_examples_have_reserved(table->examples)) return;
    for (int i = 0; i < count; i++) table->labels[i] = (int)mx_label_nature(items[i].label);
    calibration->nature_temperature =
        mx_fit_temperature(gather(table, mx_first_nature_logit(outputs), MX_NATURE_COUNT));
}

/* The views are augmented as in training, so that probabilities stay honest on hard input. */
bool mx_fit_calibration(const mx_stage *stage, mx_model *model, mx_error *error) {
    size_t count = (size_t)stage->examples.count;
    score_table table = {
        .examples = stage->examples,
        .clips = mx_allocate(count, sizeof(clip_scores), error),
        .scores = mx_allocate(count, MX_MAX_CLASSES * sizeof(float), error),
        .labels = mx_allocate(count, sizeof(int), error),
    };
    mx_view_list views = {"Calibrating", MX_DRAW_CALIBRATION, (int)count, NULL,
                          &table,        take_scores};
    bool ok =
        table.clips && table.scores && table.labels && mx_read_views(stage, model, &views, error);
    if (ok) calibrate(stage, &table, model);
    mx_free(table.clips);
    mx_free(table.scores);
    mx_free(table.labels);
    return ok;
}
