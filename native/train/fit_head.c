#include "train/feature_table.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"

#include <string.h>

/* A small set is seen several times over, and of a large one a sample is enough. */
enum { USUAL_VIEWS = 4000, MOST_VIEWS = 16000 };
_Static_assert((int)USUAL_VIEWS <= (int)MX_MAX_SVM_ROWS, "an SVM sees every clip of a small set");

/* Reserved labels are no classes, so their clips are left out. */
static void choose_views(const mx_stage *stage, const mx_outputs *outputs, int *order,
                         mx_feature_table *table) {
    int clips = 0;
    for (int i = 0; i < stage->examples.count; i++)
        if (mx_find_class(outputs, stage->examples.items[i].label) >= 0) order[clips++] = i;
    mx_random random = mx_stage_random(stage, MX_DRAW_HEAD, MOST_VIEWS);
    mx_random_shuffle(&random, order, clips);
    int views_each = mx_clamp_int(USUAL_VIEWS / mx_max_int(clips, 1), 1, stage->recipe->head_views);
    const int count = mx_min_int(clips * views_each,
                                 stage->recipe->head == MX_HEAD_SVM ? MX_MAX_SVM_ROWS : MOST_VIEWS);
    for (int view = 0; view < count; view++) {
        const int clip = order[view % clips];
        mx_features_add(table, clip, mx_find_class(outputs, stage->examples.items[clip].label),
                        view >= clips);
    }
}

static void take_features(void *context, int view, mx_recognizer *recognizer,
                          const mx_network_reading *reading) {
    (void)recognizer;
    memcpy(mx_features_row(context, view), reading->features, sizeof reading->features);
}

static bool fit_svm(const mx_stage *stage, const mx_feature_table *table, mx_model *model,
                    mx_error *error) {
    const mx_svm_question question =
        mx_recipe_question(stage->recipe, table->labels, model->outputs.class_count);
    return mx_train_svm(mx_features_rows(table), stage->recipe->svm.kernel, &question, &model->svm,
                        error);
}

static bool grow_trees(const mx_stage *stage, const mx_boost_rows *rows, mx_model *model,
                       mx_error *error) {
    const mx_boost_settings settings = stage->recipe->boost;
    mx_booster *booster;
    if (!mx_booster_open(rows, settings, &booster, error)) return false;
    mx_progress progress;
    mx_progress_start(&progress, mx_stage_title(stage, "Growing trees"), settings.rounds);
    bool ok = true;
    for (int round = 0; ok && round < settings.rounds; round++) {
        ok = mx_booster_grow(booster, error);
        mx_progress_add(&progress, 1);
    }
    mx_progress_finish(&progress);
    ok = ok && mx_booster_export(booster, &model->trees, error);
    mx_booster_close(booster);
    return ok;
}

static bool fit_trees(const mx_stage *stage, const mx_feature_table *table, mx_model *model,
                      mx_error *error) {
    float class_weights[MX_MAX_CLASSES];
    float *weights = mx_allocate((size_t)table->count, sizeof *weights, error);
    if (!weights) return false;
    mx_class_weights(stage, &model->outputs, class_weights);
    for (int row = 0; row < table->count; row++) weights[row] = class_weights[table->labels[row]];
    const mx_boost_rows rows = {table->values, table->labels, weights,
                                table->count,  table->width,  model->outputs.class_count};
    const bool ok = grow_trees(stage, &rows, model, error);
    mx_free(weights);
    return ok;
}

bool mx_fit_head(const mx_stage *stage, mx_model *model, mx_error *error) {
    model->head = stage->recipe->head;
    if (model->head == MX_HEAD_SOFTMAX) return true;
    mx_feature_table table = {0};
    int *order = mx_allocate((size_t)stage->examples.count, sizeof *order, error);
    bool ok = order && mx_features_allocate(&table, MOST_VIEWS, MX_FEATURE_COUNT, error);
    if (ok) {
        choose_views(stage, &model->outputs, order, &table);
        mx_view_list views = {"Reading features", MX_DRAW_HEAD, table.count,
                              table.clips,        &table,       take_features};
        ok = mx_read_views(stage, model, &views, error) &&
             (!stage->recipe->searches ||
              mx_fit_selection(stage, &model->outputs, &table, &model->selection, error)) &&
             (model->head == MX_HEAD_SVM ? fit_svm : fit_trees)(stage, &table, model, error);
    }
    mx_free(order);
    mx_features_free(&table);
    return ok;
}
