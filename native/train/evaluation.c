#include "train/evaluation.h"

#include "base/memory.h"
#include "train/labels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float UNIT_THRESHOLD = 0.5F;

static bool has_class(const mx_manifest_row *row) {
    return mx_label_nature(row->label) == MX_NATURE_EXPRESSION;
}

bool mx_check_labels(const mx_manifest *manifest, const char *manifest_path,
                     const mx_outputs *outputs, mx_error *error) {
    const mx_manifest_row *first = NULL;
    int count = 0;
    for (int i = 0; i < manifest->count; i++) {
        const mx_manifest_row *row = &manifest->rows[i];
        if (has_class(row) && mx_find_class(outputs, row->label) < 0 && count++ == 0) first = row;
    }
    if (!first) return true;
    char classes[160] = "";
    for (int i = 0; i < outputs->class_count; i++) {
        size_t used = strlen(classes);
        snprintf(classes + used, sizeof classes - used, "%s%s", i > 0 ? ", " : "",
                 outputs->classes[i].text);
    }
    return mx_fail(
        error, MX_ERROR_INPUT,
        "%s, row %d: the label \"%.60s\" is not one of the model's classes (%s); relabel "
        "or remove such rows (%d in all), or train a model on these labels",
        manifest_path, first->row, first->label, classes, count);
}

typedef struct {
    const mx_manifest *manifest;
    int column;
} column_keys;

static const char *cell_of(const void *context, int item) {
    const column_keys *keys = context;
    if (!has_class(&keys->manifest->rows[item])) return NULL;
    return keys->manifest->rows[item].cells[keys->column];
}

bool mx_evaluation_add_breakdown(mx_evaluation *evaluation, const char *column, mx_error *error) {
    column_keys keys = {evaluation->manifest, mx_manifest_find_column(evaluation->manifest, column)};
    if (keys.column < 0)
        return mx_fail(error, MX_ERROR_INPUT, "there is no column \"%s\" to group by", column);
    for (int i = 0; i < evaluation->breakdown_count; i++)
        if (mx_manifest_find_column(keys.manifest, evaluation->breakdowns[i].column.text) == keys.column)
            return true;
    if (evaluation->breakdown_count == MX_MAX_BREAKDOWNS)
        return mx_fail(error, MX_ERROR_LIMIT, "results can be grouped by up to %d columns",
                       MX_MAX_BREAKDOWNS);
    mx_breakdown *breakdown = &evaluation->breakdowns[evaluation->breakdown_count++];
    snprintf(breakdown->column.text, sizeof breakdown->column.text, "%s", column);
    return mx_groups_make(cell_of, &keys, keys.manifest->count, &breakdown->groups, error);
}

void mx_evaluation_free(mx_evaluation *evaluation) {
    for (int i = 0; i < evaluation->breakdown_count; i++)
        mx_groups_free(&evaluation->breakdowns[i].groups);
}

static void tally_row(const mx_evaluation *evaluation, int index, mx_tally *tally) {
    int truth = mx_find_class(&evaluation->model->outputs, evaluation->manifest->rows[index].label);
    mx_tally_add(tally, truth, evaluation->predictions[index].probabilities);
}

void mx_tally_group(const mx_evaluation *evaluation, const mx_groups *groups, int group,
                    mx_tally *tally) {
    *tally = (mx_tally){.class_count = evaluation->tally.class_count};
    for (int i = groups->starts[group]; i < groups->starts[group + 1]; i++)
        tally_row(evaluation, groups->members[i].item, tally);
}

static bool count_subjects(mx_evaluation *evaluation, mx_error *error) {
    mx_subject_count subjects;
    if (!mx_count_subjects(evaluation->manifest, evaluation->model, true, &subjects, error))
        return false;
    evaluation->subjects = subjects.all;
    evaluation->trained_subjects = subjects.trained;
    return true;
}

bool mx_evaluate(mx_evaluation *evaluation, mx_error *error) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    evaluation->tally.class_count = outputs->class_count;
    for (int i = 0; i < evaluation->manifest->count; i++) {
        const mx_manifest_row *row = &evaluation->manifest->rows[i];
        const mx_prediction *prediction = &evaluation->predictions[i];
        mx_nature nature = mx_label_nature(row->label);
        evaluation->flow_files += mx_row_is_flow(row);
        evaluation->natures[nature].clips++;
        evaluation->natures[nature].uncertain += prediction->uncertain;
        if (nature != MX_NATURE_EXPRESSION) continue;
        tally_row(evaluation, i, &evaluation->tally);
        for (int unit = 0; unit < outputs->unit_count; unit++) {
            int state = row->action_units.states[outputs->units[unit]];
            if (state != MX_UNIT_UNKNOWN)
                mx_detections_add(&evaluation->units[unit], state == MX_UNIT_PRESENT,
                                  prediction->action_units[unit] >= UNIT_THRESHOLD);
        }
    }
    return count_subjects(evaluation, error);
}

const char *mx_evaluation_streams(const mx_evaluation *evaluation) {
    const mx_model *model = evaluation->model;
    bool appearance = mx_model_has_stream(model, MX_STREAM_SPATIAL) &&
                      model->appearance_weight > 0 && evaluation->route == MX_ROUTE_FULL &&
                      evaluation->flow_files < evaluation->manifest->count;
    return mx_streams_name(appearance, mx_model_has_stream(model, MX_STREAM_TEMPORAL));
}
