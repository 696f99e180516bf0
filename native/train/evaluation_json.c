#include "train/evaluation.h"

#include "cli/json.h"
#include "train/labels.h"

#include <inttypes.h>

#if MX_HAS_JANSSON

static json_t *number(double value) { return mx_json_number(value, 6); }

static json_t *with_unit(json_t *object, int unit, json_t *value) {
    char key[16];
    snprintf(key, sizeof key, "AU%d", unit);
    return mx_json_with(object, key, value);
}

static json_t *measures(const mx_tally *tally) {
    json_t *confusion = json_array();
    for (int truth = 0; truth < tally->class_count; truth++) {
        json_t *row = json_array();
        for (int named = 0; named < tally->class_count; named++)
            row = mx_json_and_then(row, json_integer(tally->confusion[truth][named]));
        confusion = mx_json_and_then(confusion, row);
    }
    return json_pack("{si so so so so so}", "clips", tally->count, "accuracy",
                     number(mx_accuracy(tally)), "uf1", number(mx_uf1(tally)), "uar",
                     number(mx_uar(tally)), "ece", number(mx_calibration_error(tally)), "confusion",
                     confusion);
}

static json_t *detections(mx_detections counts) {
    return json_pack("{so so so si}", "f1", number(mx_f1(counts)), "precision",
                     number(mx_precision(counts)), "recall", number(mx_recall(counts)), "clips",
                     mx_positives(counts));
}

static json_t *with_classes(json_t *result, const mx_evaluation *evaluation) {
    const mx_outputs *outputs = &evaluation->model->outputs;
    json_t *names = json_array(), *each = json_object();
    for (int i = 0; i < outputs->class_count; i++) {
        names = mx_json_and_then(names, mx_json_text(outputs->classes[i].text));
        each = mx_json_with(each, outputs->classes[i].text,
                            detections(mx_tally_class(&evaluation->tally, i)));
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
    char checksum[16];
    snprintf(checksum, sizeof checksum, "%08" PRIx32, model->checksum);
    return json_pack("{ss ss ss sb ss so sb si si ss ss}", "method", "idsscnn", "head",
                     mx_head_name(model->head), "streams", mx_evaluation_streams(evaluation),
                     "cbam", mx_model_has_attention(model), "route",
                     mx_route_name(evaluation->route), "appearanceWeight",
                     number(model->appearance_weight), "averagesMirror", model->averages_mirror,
                     "clipsFromFrames", evaluation->manifest->count - evaluation->flow_files,
                     "clipsFromFlowFiles", evaluation->flow_files, "model", checksum, "version",
                     mx_version());
}

static json_t *breakdowns(const mx_evaluation *evaluation) {
    json_t *columns = json_object();
    for (int i = 0; i < evaluation->breakdown_count; i++) {
        const mx_groups *groups = &evaluation->breakdowns[i].groups;
        json_t *values = json_object();
        for (int group = 0; group < groups->count; group++) {
            mx_tally tally;
            mx_tally_group(evaluation, groups, group, &tally);
            values = mx_json_with(values, mx_group_key(groups, group), measures(&tally));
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

bool mx_evaluation_print_json(const mx_evaluation *evaluation, mx_error *error) {
    json_t *predictions = json_array();
    for (int i = 0; i < evaluation->manifest->count; i++)
        predictions = mx_json_and_then(predictions, prediction(&evaluation->manifest->rows[i],
                                                               &evaluation->predictions[i],
                                                               &evaluation->model->outputs));
    json_t *result = with_units(with_classes(measures(&evaluation->tally), evaluation), evaluation);
    result = mx_json_with(result, "subjects", json_integer(evaluation->subjects));
    result = mx_json_with(result, "subjectsInTraining", json_integer(evaluation->trained_subjects));
    result = mx_json_with(result, "pipeline", pipeline(evaluation));
    result = mx_json_with(result, "by", breakdowns(evaluation));
    result = mx_json_with(result, "movements", movements(evaluation));
    return mx_json_print(mx_json_with(result, "predictions", predictions), error);
}

#else

bool mx_evaluation_print_json(const mx_evaluation *evaluation, mx_error *error) {
    (void)evaluation;
    return mx_json_check(error);
}

#endif
