#include "train/stages.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"
#include "learn/fusion.h"
#include "pipeline/experts.h"
#include "pipeline/flow_grid.h"

#include <string.h>

/* The flow SVM sees each clip and its mirror image. */
enum { MOST_CLIPS = MX_MAX_SVM_ROWS / 2 };
/* More folds make the experts that are tested more like the final ones, and take longer. */
enum { FOLDS = 5, NO_FOLD = -1 };

typedef struct {
    mx_examples clips; /* those of classes */
    int *labels, *folds;
    float *grids;
    float *unseen_scores; /* [clip][expert][class], from experts that did not see its subject */

    /* What an SVM is being fitted on. */
    float *rows;
    int *row_labels;
} clip_table;

static void choose_clips(const mx_stage *stage, const mx_outputs *outputs, mx_examples *clips) {
    mx_random random = mx_stage_random(stage, MX_DRAW_HEAD, 0);
    for (int i = 0, seen = 0; i < stage->examples.count; i++) {
        if (mx_find_class(outputs, stage->examples.items[i].label) < 0) continue;
        /* Reservoir sampling. */
        int at = ++seen <= MOST_CLIPS ? clips->count++ : mx_random_below(&random, seen);
        if (at < MOST_CLIPS) clips->items[at] = stage->examples.items[i];
    }
}

static float *grid_of(const clip_table *table, ptrdiff_t clip) {
    return table->grids + clip * MX_FLOW_GRID_FLOATS;
}

static bool fill_table(const mx_stage *stage, const mx_model *model, clip_table *table,
                       mx_error *error) {
    const size_t most = (size_t)mx_min_int(stage->examples.count, MOST_CLIPS);
    const size_t scores = (size_t)mx_expert_count(model) * (size_t)model->outputs.class_count;
    *table = (clip_table){
        .clips.items = mx_allocate(most, sizeof(mx_example), error),
        .labels = mx_allocate(most, sizeof(int), error),
        .folds = mx_allocate(most, sizeof(int), error),
        .grids = mx_allocate(most, MX_FLOW_GRID_FLOATS * sizeof(float), error),
        .unseen_scores = mx_allocate(most, scores * sizeof(float), error),
        .rows = mx_allocate(2 * most, MX_FLOW_GRID_FLOATS * sizeof(float), error),
        .row_labels = mx_allocate(2 * most, sizeof(int), error),
    };
    mx_observation *observation = mx_allocate(1, sizeof *observation, error);
    bool ok = observation && table->clips.items && table->labels && table->folds && table->grids &&
              table->unseen_scores && table->rows && table->row_labels;
    if (ok) choose_clips(stage, &model->outputs, &table->clips);
    for (int i = 0; ok && i < table->clips.count; i++) {
        table->labels[i] = mx_find_class(&model->outputs, table->clips.items[i].label);
        mx_unpack(table->clips.items[i].observation, observation);
        mx_flow_grid(observation, grid_of(table, i));
    }
    mx_free(observation);
    return ok && mx_deal_by_subject(table->clips, FOLDS, stage->recipe->seed, table->folds, error);
}

static void free_table(const clip_table *table) {
    void *owned[] = {table->clips.items,   table->labels, table->folds,     table->grids,
                     table->unseen_scores, table->rows,   table->row_labels};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
}

/* The rows of the clips outside the fold `held`. */
static mx_rows gather_rows(const clip_table *table, mx_expert expert, int held) {
    const ptrdiff_t width = expert == MX_EXPERT_FLOW ? MX_FLOW_GRID_FLOATS : MX_FEATURE_COUNT;
    int count = 0;
    for (int i = 0; i < table->clips.count; i++) {
        if (table->folds[i] == held) continue;
        const float *row =
            expert == MX_EXPERT_FLOW ? grid_of(table, i) : table->clips.items[i].reading->features;
        memcpy(table->rows + count * width, row, (size_t)width * sizeof *row);
        table->row_labels[count++] = table->labels[i];
        if (expert != MX_EXPERT_FLOW) continue;
        mx_mirror_flow_grid(row, table->rows + count * width);
        table->row_labels[count++] = table->labels[i];
    }
    return (mx_rows){table->rows, count, (int)width};
}

static bool fit_svms(const mx_recipe *recipe, const clip_table *table, int held, mx_model *model,
                     mx_error *error) {
    mx_svm *svms[] = {[MX_EXPERT_FLOW] = &model->flow_svm, [MX_EXPERT_FEATURES] = &model->svm};
    for (int expert = 0; expert < mx_min_int(MX_COUNT(svms), mx_expert_count(model)); expert++) {
        mx_svm_rows rows = {gather_rows(table, (mx_expert)expert, held), table->row_labels,
                            model->outputs.class_count, recipe->balances_classes};
        mx_svm_free(svms[expert]);
        if (!mx_train_svm(&rows, recipe->svm, svms[expert], error)) return false;
    }
    return true;
}

/* A class that the starting model lacks has the logit 0, as it has in the new model's network. */
static void take_class_logits(const mx_outputs *start, const float *logits,
                              const mx_outputs *outputs, float *class_logits) {
    for (int label = 0; label < outputs->class_count; label++) {
        int known = mx_find_class(start, outputs->classes[label].text);
        class_logits[label] = known >= 0 ? logits[known] : 0;
    }
}

static bool score_fold(const mx_recipe *recipe, const clip_table *table, int fold,
                       const mx_model *model, mx_error *error) {
    float *scratch = mx_allocate(mx_experts_scratch_floats(model), sizeof *scratch, error);
    if (!scratch) return false;
    const ptrdiff_t scores_each = (ptrdiff_t)mx_expert_count(model) * model->outputs.class_count;
    for (int i = 0; i < table->clips.count; i++) {
        if (table->folds[i] != fold) continue;
        float class_logits[MX_MAX_CLASSES];
        mx_expert_inputs clip = {.flow_grid = grid_of(table, i), .class_logits = class_logits};
        if (model->method == MX_METHOD_FUSED) {
            const mx_network_reading *reading = table->clips.items[i].reading;
            clip.features = reading->features;
            take_class_logits(&recipe->start->outputs, reading->logits, &model->outputs,
                              class_logits);
        }
        mx_ask_experts(model, mx_best_simd(), clip, scratch,
                       table->unseen_scores + i * scores_each);
    }
    mx_free(scratch);
    return true;
}

/* Folds fill from the first, so fewer subjects than folds leave the last ones empty. */
static int count_folds(const clip_table *table) {
    int count = 0;
    for (int i = 0; i < table->clips.count; i++) count = mx_max_int(count, table->folds[i] + 1);
    return count;
}

/* A single expert needs no weight, and its temperature cannot reach 0 as a weight can. */
static void weigh_experts(const clip_table *table, int count, mx_model *model) {
    const int classes = model->outputs.class_count;
    model->provenance.calibration_clips = count;
    if (model->method == MX_METHOD_FUSED) {
        mx_expert_scores scores = {table->unseen_scores, table->labels, count, MX_EXPERT_COUNT,
                                   classes};
        mx_fit_fusion(scores, model->expert_weights);
    } else {
        model->expert_weights[MX_EXPERT_FLOW] = 1;
        model->calibration.temperatures[model->head] = mx_fit_temperature(
            (mx_labelled_scores){table->unseen_scores, table->labels, count, classes});
    }
}

static bool fit_on_table(const mx_stage *stage, const clip_table *table, mx_model *model,
                         mx_error *error) {
    const int folds = count_folds(table) > 1 ? count_folds(table) : 0;
    mx_progress progress;
    mx_progress_start(&progress, mx_stage_title(stage, "Fitting SVMs"), folds + 1);
    bool ok = true;
    for (int fold = 0; ok && fold < folds; fold++) {
        ok = fit_svms(stage->recipe, table, fold, model, error) &&
             score_fold(stage->recipe, table, fold, model, error);
        mx_progress_add(&progress, 1);
    }
    ok = ok && fit_svms(stage->recipe, table, NO_FOLD, model, error);
    mx_progress_finish(&progress);
    if (ok) weigh_experts(table, folds > 0 ? table->clips.count : 0, model);
    return ok;
}

bool mx_fit_experts(const mx_stage *stage, mx_model *model, mx_error *error) {
    clip_table table;
    model->head = MX_HEAD_SVM;
    bool ok = fill_table(stage, model, &table, error) && fit_on_table(stage, &table, model, error);
    free_table(&table);
    return ok;
}
