#include "scoring/evaluation.h"

#include "base/memory.h"
#include "clips/labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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
    const mx_evaluation *evaluation;
    int column;
    bool is_subject;
} column_keys;

static const char *key_of(const void *context, int item) {
    const column_keys *keys = context;
    const mx_manifest_row *row = &keys->evaluation->manifest->rows[item];
    if (!has_class(row)) return NULL;
    return keys->is_subject ? keys->evaluation->subject_names[item].text
                            : mx_manifest_cell(row, keys->column);
}

static bool is_subject(const char *column) { return strcasecmp(column, "subject") == 0; }

static bool add_breakdown(mx_evaluation *evaluation, const char *column, bool asked_for,
                          mx_error *error) {
    column_keys keys = {evaluation, mx_manifest_find_column(evaluation->manifest, column),
                        is_subject(column)};
    if (keys.column < 0)
        return mx_fail(error, MX_ERROR_INPUT, "there is no column \"%s\" to group by", column);
    for (int i = 0; i < evaluation->breakdown_count; i++)
        if (strcasecmp(evaluation->breakdowns[i].column.text, column) == 0) return true;
    if (evaluation->breakdown_count == MX_MAX_BREAKDOWNS)
        return mx_fail(error, MX_ERROR_LIMIT, "results can be grouped by up to %d columns",
                       MX_MAX_BREAKDOWNS);
    mx_breakdown *breakdown = &evaluation->breakdowns[evaluation->breakdown_count++];
    snprintf(breakdown->column.text, sizeof breakdown->column.text, "%s", column);
    breakdown->asked_for = asked_for;
    if (!mx_groups_make(key_of, &keys, evaluation->manifest->count, &breakdown->groups, error))
        return false;
    breakdown->intervals =
        mx_allocate((size_t)breakdown->groups.count, sizeof *breakdown->intervals, error);
    return breakdown->intervals != NULL;
}

bool mx_evaluation_add_breakdowns(mx_evaluation *evaluation, const char *columns, mx_error *error) {
    const mx_manifest *manifest = evaluation->manifest;
    evaluation->subject_names = mx_allocate((size_t)manifest->count, sizeof(mx_name), error);
    if (!evaluation->subject_names) return false;
    for (int i = 0; i < manifest->count; i++)
        evaluation->subject_names[i] = mx_subject_name(&manifest->rows[i]);

    if (mx_manifest_find_column(manifest, "dataset") >= 0 &&
        !add_breakdown(evaluation, "dataset", true, error))
        return false;
    bool wants_subjects = false;
    while (columns && *columns) {
        int length = (int)strcspn(columns, ",");
        const mx_name column = mx_name_of("%.*s", length, columns);
        wants_subjects |= is_subject(column.text);
        if (!is_subject(column.text) && !add_breakdown(evaluation, column.text, true, error))
            return false;
        columns += length + (int)strspn(columns + length, ", ");
    }
    return add_breakdown(evaluation, "subject", wants_subjects, error);
}

void mx_evaluation_free(mx_evaluation *evaluation) {
    for (int i = 0; i < evaluation->breakdown_count; i++) {
        mx_groups_free(&evaluation->breakdowns[i].groups);
        mx_free(evaluation->breakdowns[i].intervals);
    }
    mx_free(evaluation->subject_names);
    mx_free(evaluation->rocs);
}

int mx_true_class(const mx_evaluation *evaluation, int index) {
    return mx_find_class(&evaluation->model->outputs, evaluation->manifest->rows[index].label);
}

double mx_printed_probability(float probability) {
    double scale = pow(10, MX_RESULT_DECIMALS);
    return round(probability * scale) / scale;
}

static void tally_row(const mx_evaluation *evaluation, int index, mx_tally *tally) {
    mx_tally_add(tally, mx_true_class(evaluation, index),
                 evaluation->predictions[index].probabilities);
}

void mx_tally_group(const mx_evaluation *evaluation, const mx_groups *groups, int group,
                    mx_tally *tally) {
    *tally = (mx_tally){.class_count = evaluation->tally.class_count};
    for (int i = groups->starts[group]; i < groups->starts[group + 1]; i++)
        tally_row(evaluation, groups->members[i].item, tally);
}

static void count_row(mx_evaluation *evaluation, int index) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    const mx_manifest_row *row = &evaluation->manifest->rows[index];
    const mx_prediction *prediction = &evaluation->predictions[index];
    mx_nature nature = mx_label_nature(row->label);
    evaluation->flow_files += mx_row_is_flow(row);
    evaluation->natures[nature].clips++;
    evaluation->natures[nature].uncertain += prediction->uncertain;
    if (nature != MX_NATURE_EXPRESSION) return;
    tally_row(evaluation, index, &evaluation->tally);
    for (int unit = 0; unit < outputs->unit_count; unit++) {
        int state = row->action_units.states[outputs->units[unit]];
        if (state != MX_UNIT_UNKNOWN)
            mx_detections_add(&evaluation->units[unit], state == MX_UNIT_PRESENT,
                              prediction->action_units[unit] >= MX_UNIT_THRESHOLD);
    }
}

/* The intervals of some members of a breakdown. `verdicts` has one for each row. */
static bool resample(const mx_evaluation *evaluation, const mx_verdict *verdicts,
                     const mx_member *members, int count, mx_intervals *intervals,
                     mx_error *error) {
    mx_verdict *chosen = mx_allocate((size_t)count, sizeof *chosen, error);
    if (!chosen) return false;
    for (int i = 0; i < count; i++) chosen[i] = verdicts[members[i].item];
    bool ok = mx_bootstrap(chosen, count, evaluation->tally.class_count, intervals, error);
    mx_free(chosen);
    return ok;
}

static bool find_intervals(mx_evaluation *evaluation, const mx_groups *subjects, mx_error *error) {
    mx_verdict *verdicts =
        mx_allocate((size_t)evaluation->manifest->count, sizeof *verdicts, error);
    if (!verdicts) return false;
    for (int subject = 0; subject < subjects->count; subject++)
        for (int i = subjects->starts[subject]; i < subjects->starts[subject + 1]; i++) {
            int row = subjects->members[i].item;
            verdicts[row] = (mx_verdict){subject, mx_true_class(evaluation, row),
                                         evaluation->predictions[row].label};
        }
    bool ok = resample(evaluation, verdicts, subjects->members, evaluation->tally.count,
                       &evaluation->intervals, error);
    for (int i = 0; i < evaluation->breakdown_count; i++) {
        const mx_breakdown *breakdown = &evaluation->breakdowns[i];
        const int *starts = breakdown->groups.starts;
        for (int group = 0; ok && group < breakdown->groups.count; group++)
            ok = resample(evaluation, verdicts, breakdown->groups.members + starts[group],
                          starts[group + 1] - starts[group], &breakdown->intervals[group], error);
    }
    mx_free(verdicts);
    return ok;
}

static bool find_rocs(mx_evaluation *evaluation, const mx_member *members, mx_error *error) {
    int count = evaluation->tally.count, class_count = evaluation->tally.class_count;
    evaluation->rocs = mx_allocate((size_t)class_count, sizeof *evaluation->rocs, error);
    mx_scored *items = evaluation->rocs ? mx_allocate((size_t)count, sizeof *items, error) : NULL;
    if (!items) return false;
    for (int label = 0; label < class_count; label++) {
        for (int i = 0; i < count; i++) {
            int row = members[i].item;
            double score =
                mx_printed_probability(evaluation->predictions[row].probabilities[label]);
            items[i] = (mx_scored){(float)score, mx_true_class(evaluation, row) == label};
        }
        mx_roc_measure(items, count, &evaluation->rocs[label]);
    }
    mx_free(items);
    return true;
}

bool mx_evaluate(mx_evaluation *evaluation, mx_error *error) {
    evaluation->tally.class_count = evaluation->model->outputs.class_count;
    for (int i = 0; i < evaluation->manifest->count; i++) count_row(evaluation, i);
    const mx_groups *subjects = &evaluation->breakdowns[evaluation->breakdown_count - 1].groups;
    mx_subject_count count;
    if (!mx_count_subjects(evaluation->manifest, evaluation->model, true, &count, error))
        return false;
    evaluation->subjects = count.all;
    evaluation->trained_subjects = count.trained;
    return find_intervals(evaluation, subjects, error) &&
           find_rocs(evaluation, subjects->members, error);
}

mx_description mx_describe_evaluation(const mx_evaluation *evaluation) {
    const mx_protocol_used *protocol = &evaluation->protocol;
    const mx_pipeline *pipeline = &evaluation->pipeline;
    mx_name tested;
    if (protocol->name)
        tested = mx_name_of("Protocol %s%s, %d folds, seed %" PRIu64, protocol->name,
                            protocol->subject_dependent ? " (subject-dependent)" : "",
                            protocol->fold_count, protocol->seed);
    else
        tested = mx_name_of("Model %08" PRIx32, evaluation->model->checksum);
    return MX_TEXT_OF(mx_description, "%s: %s%s, %s head; streams: %s; route: %s; microexpr %s",
                      tested.text, pipeline->method, pipeline->has_cbam ? " with CBAM" : "",
                      pipeline->head, pipeline->streams, mx_route_name(evaluation->route),
                      mx_version());
}
