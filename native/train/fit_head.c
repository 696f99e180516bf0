#include "train/stages.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/progress.h"

#include <string.h>

/* A small set is seen several times over, and of a large one a sample is enough. */
enum { USUAL_VIEWS = 4000, MOST_VIEWS = 16000 };
_Static_assert((int)USUAL_VIEWS <= (int)MX_MAX_SVM_ROWS, "an SVM sees every clip of a small set");

typedef struct {
    int count;
    int *examples, *labels;
    float *weights, *features;
} feature_table;

/* Reserved labels are no classes, so their clips are left out. */
static void choose_views(const mx_stage *stage, const mx_outputs *outputs, feature_table *table) {
    int clips = 0;
    for (int i = 0; i < stage->examples.count; i++)
        if (mx_find_class(outputs, stage->examples.items[i].label) >= 0)
            table->examples[clips++] = i;
    mx_random random = mx_stage_random(stage, MX_DRAW_HEAD, MOST_VIEWS);
    mx_random_shuffle(&random, table->examples, clips);
    int views_each = mx_clamp_int(USUAL_VIEWS / mx_max_int(clips, 1), 1, stage->recipe->head_views);
    table->count = mx_min_int(clips * views_each,
                              stage->recipe->head == MX_HEAD_SVM ? MX_MAX_SVM_ROWS : MOST_VIEWS);

    float class_weights[MX_MAX_CLASSES];
    mx_class_weights(stage, outputs, class_weights);
    for (int view = 0; view < table->count; view++) {
        if (view >= clips) table->examples[view] = table->examples[view - clips];
        table->labels[view] =
            mx_find_class(outputs, stage->examples.items[table->examples[view]].label);
        table->weights[view] = class_weights[table->labels[view]];
    }
}

static void take_features(void *context, int view, mx_recognizer *recognizer,
                          const mx_network_reading *reading) {
    (void)recognizer;
    const feature_table *table = context;
    memcpy(table->features + (ptrdiff_t)view * MX_FEATURE_COUNT, reading->features,
           sizeof reading->features);
}

static bool fit_svm(const mx_stage *stage, const feature_table *table, mx_model *model,
                    mx_error *error) {
    mx_svm_rows rows = {{table->features, table->count, MX_FEATURE_COUNT},
                        table->labels,
                        model->outputs.class_count,
                        stage->recipe->balances_classes};
    return mx_train_svm(&rows, stage->recipe->svm, &model->svm, error);
}

static bool fit_trees(const mx_stage *stage, const feature_table *table, mx_model *model,
                      mx_error *error) {
    const mx_boost_settings settings = stage->recipe->boost;
    mx_boost_rows rows = {table->features, table->labels,    table->weights,
                          table->count,    MX_FEATURE_COUNT, model->outputs.class_count};
    mx_booster *booster;
    if (!mx_booster_open(&rows, settings, &booster, error)) return false;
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

bool mx_fit_head(const mx_stage *stage, mx_model *model, mx_error *error) {
    model->head = stage->recipe->head;
    if (model->head == MX_HEAD_SOFTMAX) return true;
    feature_table table = {
        .examples = mx_allocate((size_t)stage->examples.count + MOST_VIEWS, sizeof(int), error),
        .labels = mx_allocate(MOST_VIEWS, sizeof(int), error),
        .weights = mx_allocate(MOST_VIEWS, sizeof(float), error),
        .features = mx_allocate(MOST_VIEWS, MX_FEATURE_COUNT * sizeof(float), error),
    };
    bool ok = table.examples && table.labels && table.weights && table.features;
    if (ok) {
        choose_views(stage, &model->outputs, &table);
        mx_views views = {"Reading features", MX_DRAW_HEAD, table.count,
                          table.examples,     &table,       take_features};
        ok = mx_read_views(stage, model, &views, error) &&
             (model->head == MX_HEAD_SVM ? fit_svm : fit_trees)(stage, &table, model, error);
    }
    mx_free(table.examples);
    mx_free(table.labels);
    mx_free(table.weights);
    mx_free(table.features);
    return ok;
}
