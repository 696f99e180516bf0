#include "train/stages.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"
#include "learn/fusion.h"
#include "train/inner_folds.h"
#include "train/svm_table.h"

typedef struct {
    mx_stage stage; /* with the clips of classes alone */
    mx_inner_folds folds;
    int *labels;
    float *unseen_scores; /* [clip][voice][class], from SVMs that did not see its subject */
    int voices;           /* the experts, or the one SVM of a method without any */
} svm_work;

static bool fit_svm(const svm_work *work, const mx_feature_table *table, int voice, int classes,
                    mx_svm *svm, mx_error *error) {
    const mx_recipe *recipe = work->stage.recipe;
    mx_svm_trainer *trainer;
    if (!mx_svm_trainer_open(mx_features_rows(table), recipe->svm.kernel, work->stage.parallel,
                             &trainer, error))
        return false;
    const mx_inner_test test = {table, trainer, mx_recipe_question(recipe, table->labels, classes),
                                work->unseen_scores + (ptrdiff_t)voice * classes,
                                work->voices * classes};
    const bool ok = mx_test_and_fit(&work->folds, &test, svm, error);
    mx_svm_trainer_close(trainer);
    return ok;
}

static bool fit_source(const svm_work *work, mx_expert source, mx_model *model, mx_error *error) {
    const mx_stage *stage = &work->stage;
    const bool of_flow = source == MX_EXPERT_FLOW, has_backbones = mx_model_has_backbones(model);
    mx_feature_table table = {0};
    bool ok =
        mx_make_svm_table(stage, &model->outputs, (mx_table_kind){source, true}, &table, error);
    if (ok && (has_backbones || stage->recipe->searches))
        ok = mx_fit_selection(stage, &model->outputs, &table,
                              of_flow ? &model->flow_selection : &model->selection, error);
    ok = ok &&
         fit_svm(work, &table, has_backbones ? 0 : (int)source, model->outputs.class_count,
                 of_flow ? &model->flow_svm : &model->svm, error) &&
         (!has_backbones || mx_fit_units(stage, &work->folds, &table, model, error));
    mx_features_free(&table);
    return ok;
}

/* A class that the starting model lacks has the logit 0, as it has in the new model's network. */
static void take_class_logits(const svm_work *work, const mx_outputs *outputs) {
    const mx_examples clips = work->stage.examples;
    for (int label = 0; label < outputs->class_count; label++) {
        const int known =
            mx_find_class(&work->stage.recipe->start->outputs, outputs->classes[label].text);
        for (ptrdiff_t i = 0; known >= 0 && i < clips.count; i++)
            work->unseen_scores[(i * work->voices + MX_EXPERT_NETWORK) * outputs->class_count +
                                label] = clips.items[i].reading->logits[known];
    }
}

/* A single SVM needs no weight, and its temperature cannot reach 0 as a weight can. */
static void calibrate(const svm_work *work, mx_model *model) {
    const mx_examples clips = work->stage.examples;
    const int classes = model->outputs.class_count, count = work->folds.count > 0 ? clips.count : 0;
    for (int i = 0; i < count; i++)
        work->labels[i] = mx_find_class(&model->outputs, clips.items[i].label);
    model->provenance.calibration_clips = count;
    if (model->method == MX_METHOD_FUSED) {
        take_class_logits(work, &model->outputs);
        mx_expert_scores scores = {work->unseen_scores, work->labels, count, work->voices, classes};
        mx_fit_fusion(scores, model->expert_weights);
    } else {
        model->expert_weights[MX_EXPERT_FLOW] = 1;
        model->calibration.temperatures[model->head] = mx_fit_temperature(
            (mx_labelled_scores){work->unseen_scores, work->labels, count, classes});
    }
}

static bool fit_sources(const svm_work *work, mx_model *model, mx_error *error) {
    mx_progress progress;
    mx_progress_start(&progress, mx_stage_title(&work->stage, "Fitting SVMs"), MX_SOURCE_COUNT);
    bool ok = true;
    for (int source = 0; ok && source < MX_SOURCE_COUNT; source++) {
        ok = !mx_method_has_source(model->method, (mx_expert)source) ||
             fit_source(work, (mx_expert)source, model, error);
        mx_progress_add(&progress, 1);
    }
    mx_progress_finish(&progress);
    return ok;
}

bool mx_fit_svms(const mx_stage *stage, mx_model *model, mx_error *error) {
    model->head = MX_HEAD_SVM;
    svm_work work = {.stage = *stage, .voices = mx_max_int(mx_expert_count(model), 1)};
    if (!mx_choose_svm_clips(stage, &model->outputs, &work.stage.examples, error)) return false;
    const size_t count = (size_t)work.stage.examples.count;
    const size_t scores_each = (size_t)work.voices * (size_t)model->outputs.class_count;
    work.labels = mx_allocate(count, sizeof(int), error);
    work.unseen_scores = mx_allocate(count, scores_each * sizeof(float), error);
    const bool ok = work.labels && work.unseen_scores &&
                    mx_deal_inner_folds(&work.stage, &work.folds, error) &&
                    fit_sources(&work, model, error);
    if (ok) calibrate(&work, model);
    void *owned[] = {work.stage.examples.items, work.folds.of, work.labels, work.unseen_scores};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
    return ok;
}
