#include "report/survey.h"

#include "model/model.h"
#include "report/json_line.h"

#if MX_HAS_JANSSON

#include <inttypes.h>

static json_t *number(double value) { return mx_json_number(value, 6); }

static json_t *measures(mx_detections counts) {
    return json_pack("{si si si si so so so}", "events", mx_positives(counts), "hits", counts.hits,
                     "missed", counts.misses, "false", counts.false_alarms, "precision",
                     number(mx_precision(counts)), "recall", number(mx_recall(counts)), "f1",
                     number(mx_f1(counts)));
}

static json_t *truth_json(const mx_outcome *outcome) {
    return json_pack("{si ss so so so}", "row", outcome->row->row, "kind",
                     mx_kind_name(outcome->macro ? MX_KIND_MACRO : MX_KIND_MICRO), "onset",
                     mx_moment_json(outcome->onset), "offset", mx_moment_json(outcome->offset),
                     "label", mx_json_text(outcome->row->label));
}

static json_t *outcomes(const mx_survey *survey, bool is_true, bool found) {
    json_t *list = json_array();
    for (size_t index = 0; index < survey->outcome_count; index++) {
        const mx_outcome *outcome = &survey->outcomes[index];
        if ((outcome->row != NULL) != is_true || outcome->found != found) continue;
        list = mx_json_and_then(
            list, json_pack("{so so so so}", "path", mx_json_text(outcome->path), "iou",
                            number(outcome->overlap), "truth",
                            outcome->row ? truth_json(outcome) : json_null(), "event",
                            found ? mx_event_json(survey->model, &outcome->event) : json_null()));
    }
    return list;
}

static json_t *pipeline(const mx_survey *survey) {
    const mx_name checksum = mx_name_of("%08" PRIx32, survey->model->checksum);
    return json_pack("{so ss ss ss}", "sensitivity", number(survey->settings.sensitivity), "head",
                     mx_head_name(survey->model->head), "model", checksum.text, "version",
                     mx_version());
}

bool mx_survey_print_json(const mx_survey *survey, mx_error *error) {
    const mx_spotting_tally *tally = &survey->tally;
    json_t *result = json_pack(
        "{si si si so so so so so so si si so so so so}", "recordings", survey->recordings,
        "subjects", survey->subjects, "subjectsInTraining", survey->trained_subjects, "minutes",
        number(tally->duration_ms / 60000), "micro", measures(tally->micro), "macro",
        measures(tally->macro), "all", measures(tally->all), "falsePerMinute",
        number(mx_false_events_per_minute(tally)), "labelAccuracy",
        tally->labelled > 0 ? number(mx_label_accuracy(tally)) : json_null(), "labelledHits",
        tally->labelled, "onUnclassed", tally->excused, "pipeline", pipeline(survey), "hits",
        outcomes(survey, true, true), "missed", outcomes(survey, true, false), "false",
        outcomes(survey, false, true));
    return mx_json_print(result, error);
}

#else

bool mx_survey_print_json(const mx_survey *survey, mx_error *error) {
    (void)survey;
    return mx_json_check(error);
}

#endif
