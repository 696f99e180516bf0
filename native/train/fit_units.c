#include "train/inner_folds.h"

#include "base/memory.h"
#include "clips/labels.h"

enum { ABSENT, PRESENT, STATES };
/* The class's C suits its own kernel, not this one. */
static const float COST = 1;

typedef struct {
    mx_inner_test test;
    int *row_labels, *clip_labels;
} unit_work;

/* A linear SVM's decision for PRESENT is a single dot product, plus the offset that this returns.
 */
static float flatten(const mx_svm *svm, float *weights) {
    const ptrdiff_t width = svm->shape.feature_count;
    for (ptrdiff_t vector = 0; vector < svm->shape.vector_count; vector++) {
        const float *against = svm->weights + vector * STATES;
        const float share = svm->kernel.gamma * (against[ABSENT] - against[PRESENT]);
        for (int i = 0; i < width; i++) weights[i] += share * svm->vectors[vector * width + i];
    }
    double offset =
        svm->offsets[PRESENT * STATES + ABSENT] - svm->offsets[ABSENT * STATES + PRESENT];
    for (int i = 0; i < width; i++) offset -= (double)weights[i] * svm->centre[i];
    return (float)offset;
}

static bool fit_unit(const mx_stage *stage, const mx_inner_folds *folds, const unit_work *work,
                     int unit, mx_model *model, mx_error *error) {
    const mx_feature_table *table = work->test.table;
    const int clips = stage->examples.count;
    for (int i = 0; i < clips; i++)
        work->clip_labels[i] =
            mx_unit_label(stage->examples.items[i].units, model->outputs.units[unit]);
    for (int row = 0; row < table->count; row++) {
        const bool is_turned = table->is_copy[row] && stage->recipe->rotates;
        work->row_labels[row] = is_turned ? -1 : work->clip_labels[table->clips[row]];
    }
    mx_svm svm = {0};
    if (!mx_test_and_fit(folds, &work->test, &svm, error)) return false;
    model->unit_offsets[unit] = flatten(&svm, model->unit_weights + (ptrdiff_t)unit * table->width);
    mx_svm_free(&svm);

    float *scores = work->test.scores;
    for (ptrdiff_t i = 0; i < clips; i++)
        scores[i] =
            (scores[i * STATES + PRESENT] - scores[i * STATES + ABSENT]) / MX_DECISION_SLOPE;
    const mx_labelled_scores unseen = {scores, work->clip_labels, folds->count > 0 ? clips : 0, 1};
    model->calibration.units[unit] = mx_fit_platt(unseen, (mx_platt){.slope = MX_DECISION_SLOPE});
    return true;
}

bool mx_fit_units(const mx_stage *stage, const mx_inner_folds *folds, const mx_feature_table *table,
                  mx_model *model, mx_error *error) {
    const size_t clips = (size_t)stage->examples.count, units = (size_t)model->outputs.unit_count;
    if (units == 0) return true;
    mx_svm_trainer *trainer = NULL;
    float *scores = mx_allocate(clips, STATES * sizeof *scores, error);
    unit_work work = {.row_labels = mx_allocate((size_t)table->count, sizeof(int), error),
                      .clip_labels = mx_allocate(clips, sizeof(int), error)};
    model->unit_weights = mx_allocate(units, (size_t)table->width * sizeof(float), error);
    bool ok = scores && work.row_labels && work.clip_labels && model->unit_weights &&
              mx_svm_trainer_open(mx_features_rows(table), MX_KERNEL_LINEAR, stage->parallel,
                                  &trainer, error);
    work.test =
        (mx_inner_test){table, trainer, {work.row_labels, STATES, true, COST}, scores, STATES};
    for (int unit = 0; ok && unit < (int)units; unit++)
        ok = fit_unit(stage, folds, &work, unit, model, error);
    mx_svm_trainer_close(trainer);
    mx_free(scores);
    mx_free(work.row_labels);
    mx_free(work.clip_labels);
    return ok;
}
