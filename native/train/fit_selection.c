#include "train/feature_table.h"

#include "base/memory.h"
#include "base/scalar.h"

/* A search's time and memory grow with the square of its rows, so of more it takes a sample. */
enum { MOST_SEARCHED_ROWS = 1500 };

typedef struct {
    mx_feature_table table;
    int *groups;
    float *weights;
} search_sample;

/* A row's neighbours are of other subjects, or a search would favour what tells people apart. With
 * only one subject, they are of other clips. */
static bool number_groups(mx_examples examples, int *numbers, mx_error *error) {
    mx_groups subjects = {0};
    if (!mx_group_by_subject(examples, &subjects, error)) return false;
    for (int i = 0; i < examples.count; i++) numbers[i] = i;
    if (subjects.count > 1) mx_number_items(&subjects, numbers);
    mx_groups_free(&subjects);
    return true;
}

/* Copies are not judged: that a clip was turned would give its class away. */
static bool fill_sample(const mx_stage *stage, const mx_outputs *outputs,
                        const mx_feature_table *table, const mx_selection *scaling,
                        search_sample *sample, mx_error *error) {
    int *order = mx_allocate((size_t)table->count, sizeof *order, error);
    int *groups = mx_allocate((size_t)stage->examples.count, sizeof *groups, error);
    const bool ok = order && groups && number_groups(stage->examples, groups, error);
    if (ok) {
        for (int i = 0; i < table->count; i++) order[i] = i;
        mx_random random = mx_stage_random(stage, MX_DRAW_SEARCH, 0);
        mx_random_shuffle(&random, order, table->count);
        float class_weights[MX_MAX_CLASSES];
        mx_class_weights(stage, outputs, class_weights);
        for (int i = 0; i < mx_min_int(table->count, MOST_SEARCHED_ROWS); i++) {
            const int row = order[i], clip = table->clips[row], label = table->labels[row];
            mx_select(scaling, mx_features_row(table, row),
                      mx_features_add(&sample->table, clip, label, table->is_copy[row]));
            sample->groups[i] = groups[clip];
            sample->weights[i] = table->is_copy[row] ? 0 : class_weights[label];
        }
    }
    mx_free(order);
    mx_free(groups);
    return ok;
}

static bool search(const mx_stage *stage, const mx_outputs *outputs, const mx_feature_table *table,
                   mx_selection *selection, mx_error *error) {
    const int count = mx_min_int(table->count, MOST_SEARCHED_ROWS);
    search_sample sample = {.groups = mx_allocate((size_t)count, sizeof(int), error),
                            .weights = mx_allocate((size_t)count, sizeof(float), error)};
    bool ok = sample.groups && sample.weights &&
              mx_features_allocate(&sample.table, count, table->width, error) &&
              fill_sample(stage, outputs, table, selection, &sample, error);
    if (ok) {
        mx_random random = mx_stage_random(stage, MX_DRAW_SEARCH, 1);
        const mx_swarm_search plan = {stage->recipe->swarm, mx_random_bits(&random),
                                      stage->parallel};
        const mx_knn_rows rows = {mx_features_rows(&sample.table), sample.table.labels,
                                  sample.groups, sample.weights};
        ok = mx_pso_select(&plan, &rows, mx_best_simd(), selection, error);
    }
    mx_features_free(&sample.table);
    mx_free(sample.groups);
    mx_free(sample.weights);
    return ok;
}

bool mx_fit_selection(const mx_stage *stage, const mx_outputs *outputs, mx_feature_table *table,
                      mx_selection *selection, mx_error *error) {
    if (!mx_fit_scaling(mx_features_rows(table), mx_best_simd(), selection, error) ||
        (stage->recipe->searches && !search(stage, outputs, table, selection, error)))
        return false;
    mx_features_select(table, selection);
    return true;
}
