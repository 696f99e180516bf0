#include "report/evaluation.h"

#include "clips/labels.h"
#include "report/searches.h"

#include <inttypes.h>

#if MX_HAS_JANSSON

static json_t *number(double value) { return mx_json_number(value, MX_RESULT_DECIMALS); }

static json_t *with_unit(json_t *object, int unit, json_t *value) {
    char key[16];
    snprintf(key, sizeof key, "AU%d", unit);
    return mx_json_with(object, key, value);
}

static json_t *bounds(mx_interval interval) {
    return json_pack("[o o]", number(interval.low), number(interval.high));
}

static json_t *all_bounds(const mx_intervals *intervals) {
    if (intervals->subjects < 2) return json_null();
    return json_pack("{so so so}", "accuracy", bounds(intervals->accuracy), "uf1",
                     bounds(intervals->uf1), "uar", bounds(intervals->uar));
}

static json_t *measures(const mx_tally *tally, const mx_intervals *intervals) {
    json_t *confusion = json_array();
    for (int truth = 0; truth < tally->class_count; truth++) {
        json_t *row = json_array();
        for (int named = 0; named < tally->class_count; named++)
            row = mx_json_and_then(row, json_integer(tally->confusion[truth][named]));
        confusion = mx_json_and_then(confusion, row);
    }
    return json_pack("{si si so so so so so so}", "clips", tally->count, "subjects",
                     intervals->subjects, "accuracy", number(mx_accuracy(tally)), "uf1",
                     number(mx_uf1(tally)), "uar", number(mx_uar(tally)), "ece",
                     number(mx_calibration_error(tally)), "intervals", all_bounds(intervals),
                     "confusion", confusion);
}

static json_t *detections(mx_detections counts) {
    return json_pack("{so so so so si}", "f1", number(mx_f1(counts)), "precision",
                     number(mx_precision(counts)), "recall", number(mx_recall(counts)),
                     "specificity", number(mx_specificity(counts)), "clips", mx_positives(counts));
}

static json_t *with_classes(json_t *result, const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    json_t *names = json_array(), *each = json_object();
    for (int i = 0; i < outputs->class_count; i++) {
        names = mx_json_and_then(names, mx_json_text(outputs->classes[i].text));
        json_t *own = detections(mx_tally_class(&evaluation->tally, i));
        each = mx_json_with(each, outputs->classes[i].text,
                            mx_json_with(own, "rocAuc", number(evaluation->rocs[i].area)));
    }
    return mx_json_with(mx_json_with(result, "classes", names), "perClass", each);
}

static json_t *with_units(json_t *result, const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    json_t *units = json_object();
    for (int i = 0; i < outputs->unit_count; i++)
        if (mx_positives(evaluation->units[i]) > 0)
            units = with_unit(units, outputs->units[i], detections(evaluation->units[i]));
    if (!units || json_object_size(units) > 0) return mx_json_with(result, "actionUnits", units);
    json_decref(units);
    return result;
}

static json_t *pipeline(const mx_evaluation *evaluation) {
    const mx_model *model = evaluation->model;
    const mx_pipeline *ran = &evaluation->pipeline;
    char checksum[16];
    snprintf(checksum, sizeof checksum, "%08" PRIx32, model->checksum);
    return json_pack("{ss ss ss sb ss so sb si si ss* ss}", "method", ran->method, "head",
                     ran->head, "streams", ran->streams, "cbam", ran->has_cbam, "route",
                     mx_route_name(evaluation->route), "appearanceWeight",
                     number(model->appearance_weight), "averagesMirror", model->averages_mirror,
                     "clipsFromFrames", evaluation->manifest->count - evaluation->flow_files,
                     "clipsFromFlowFiles", evaluation->flow_files, "model",
                     evaluation->protocol.name ? NULL : checksum, "version", mx_version());
}

static json_t *with_protocol(json_t *result, const mx_protocol_used *protocol) {
    if (!protocol->name) return result;
    result = mx_json_with(result, "protocol", json_string(protocol->name));
    result = mx_json_with(result, "subjectDependent", json_boolean(protocol->subject_dependent));
    if (protocol->subject_dependent)
        result = mx_json_with(result, "warning", json_string(MX_SUBJECT_DEPENDENT_WARNING));
    result = mx_json_with(result, "folds", json_integer(protocol->fold_count));
    return mx_json_with(result, "seed", json_integer((json_int_t)protocol->seed));
}

static json_t *settings(const mx_evaluation *evaluation) {
    json_t *values = json_object();
    for (int i = 0; i < evaluation->settings.count; i++)
        values = mx_json_with(values, evaluation->settings.items[i].name,
                              mx_json_text(evaluation->settings.items[i].value));
    return values;
}

static json_t *breakdowns(const mx_evaluation *evaluation) {
    json_t *columns = json_object();
    for (int i = 0; i < evaluation->breakdown_count; i++) {
        const mx_groups *groups = &evaluation->breakdowns[i].groups;
        json_t *values = json_object();
        for (int group = 0; group < groups->count; group++) {
            mx_tally tally;
            mx_tally_group(evaluation, groups, group, &tally);
            values = mx_json_with(values, mx_group_key(groups, group),
                                  measures(&tally, &evaluation->breakdowns[i].intervals[group]));
        }
        columns = mx_json_with(columns, evaluation->breakdowns[i].column.text, values);
    }
    return columns;
}

static json_t *movements(const mx_evaluation *evaluation) {
    json_t *natures = json_object();
    for (mx_nature nature = 0; nature < MX_NATURE_COUNT; nature++)
        natures = mx_json_with(natures, mx_nature_name(nature),
                               json_pack("{si si}", "clips", evaluation->natures[nature].clips,
                                         "uncertain", evaluation->natures[nature].uncertain));
    return natures;
}

static json_t *prediction(const mx_manifest_row *row, const mx_prediction *answer,
                          const mx_outputs *outputs) {
    json_t *probabilities = json_object(), *units = json_object(), *nature = json_object();
    for (int i = 0; i < outputs->class_count; i++)
        probabilities =
            mx_json_with(probabilities, outputs->classes[i].text, number(answer->probabilities[i]));
    for (int i = 0; i < outputs->unit_count; i++)
        units = with_unit(units, outputs->units[i], number(answer->action_units[i]));
    for (mx_nature i = 0; i < MX_NATURE_COUNT; i++)
        nature = mx_json_with(nature, mx_nature_name(i), number(answer->nature[i]));
    return json_pack(
        "{si so so so so so so sb so so so}", "row", row->row, "dataset",
        mx_json_text(row->dataset), "subject", mx_json_text(row->subject), "clip",
        mx_json_text(row->clip), "path", mx_json_text(row->path), "truth", mx_json_text(row->label),
        "label", mx_json_text(outputs->classes[answer->label].text), "uncertain", answer->uncertain,
        "probabilities", probabilities, "actionUnits", units, "movement", nature);
}

static json_t *predictions(const mx_evaluation *evaluation) {
    const int *folds = evaluation->protocol.folds;
    json_t *all = json_array();
    for (int i = 0; i < evaluation->manifest->count; i++) {
        json_t *one = prediction(&evaluation->manifest->rows[i], &evaluation->predictions[i],
                                 &evaluation->model->outputs);
        all = mx_json_and_then(all,
                               folds ? mx_json_with(one, "fold", json_integer(folds[i] + 1)) : one);
    }
    return all;
}

json_t *mx_evaluation_json(const mx_evaluation *evaluation) {
    json_t *result = measures(&evaluation->tally, &evaluation->intervals);
    result = with_protocol(result, &evaluation->protocol);
    result = with_units(with_classes(result, evaluation), evaluation);
    result = mx_json_with(result, "subjectsInTraining", json_integer(evaluation->trained_subjects));
    result = mx_json_with(result, "pipeline", pipeline(evaluation));
    result = mx_json_with(result, "settings", settings(evaluation));
    result = mx_json_with_searches(result, evaluation->searches);
    result = mx_json_with(result, "by", breakdowns(evaluation));
    result = mx_json_with(result, "movements", movements(evaluation));
    return mx_json_with(result, "predictions", predictions(evaluation));
}

bool mx_evaluation_print_json(const mx_evaluation *evaluation, mx_error *error) {
    return mx_json_print(mx_evaluation_json(evaluation), error);
}

#else

bool mx_evaluation_print_json(const mx_evaluation *evaluation, mx_error *error) {
    (void)evaluation;
    return mx_json_check(error);
}

#endif
