#include "report/json_line.h"

#include "report/formats.h"
#include "report/wording.h"

#if MX_HAS_JANSSON

#include <math.h>

static json_int_t whole_ms(double ms) { return llround(ms); }

json_t *mx_moment_json(mx_moment moment) {
    return json_pack("{sIsI}", "frame", (json_int_t)moment.frame, "ms", whole_ms(moment.ms));
}

static json_t *probability_json(float probability) {
    return mx_json_number(probability, MX_PROBABILITY_DECIMALS);
}

static json_t *probabilities_json(const mx_model *model, const mx_event *event) {
    json_t *object = json_object();
    for (int index = 0; index < mx_model_class_count(model); index++)
        object = mx_json_with(object, mx_model_class_name(model, index),
                              probability_json(event->probabilities[index]));
    return object;
}

static json_t *action_units_json(const mx_model *model, const mx_event *event) {
    json_t *object = json_object();
    for (int index = 0; index < mx_model_action_unit_count(model); index++)
        object = mx_json_with(object, mx_phrase_of("AU%d", mx_model_action_unit(model, index)).text,
                              probability_json(event->action_units[index]));
    return object;
}

json_t *mx_event_json(const mx_model *model, const mx_event *event) {
    return json_pack("{si ss? sb sb so so so so so so}", "face", event->face, "kind",
                     mx_kind_name(event->kind), "truncated", event->truncated, "uncertain",
                     event->uncertain, "onset", mx_moment_json(event->onset), "apex",
                     mx_moment_json(event->apex), "offset", mx_moment_json(event->offset), "label",
                     mx_json_text(mx_model_class_name(model, event->label)), "probabilities",
                     probabilities_json(model, event), "actionUnits",
                     action_units_json(model, event));
}

static json_t *unjudged_json(const mx_unjudged *stretch) {
    return json_pack("{si sI sI ss}", "face", stretch->face, "fromMs", whole_ms(stretch->from_ms),
                     "toMs", whole_ms(stretch->to_ms), "reason", mx_reason_words(stretch->reason));
}

static json_t *analysis_json(const mx_analysis *analysis) {
    if (mx_analysis_failed(analysis))
        return json_pack("{so so}", "input", mx_json_text(analysis->input), "error",
                         mx_json_text(analysis->error.message));
    json_t *unjudged = json_array(), *events = json_array();
    for (size_t index = 0; index < analysis->unjudged_count; index++)
        unjudged = mx_json_and_then(unjudged, unjudged_json(&analysis->unjudged[index]));
    for (size_t index = 0; index < analysis->finding_count; index++)
        events = mx_json_and_then(events,
                                  mx_event_json(analysis->model, &analysis->findings[index].event));
    mx_totals totals = analysis->totals;
    return json_pack("{so sI sI sI so so}", "input", mx_json_text(analysis->input), "frames",
                     (json_int_t)totals.frames, "framesWithFace",
                     (json_int_t)totals.frames_with_face, "durationMs",
                     whole_ms(totals.duration_ms), "unjudged", unjudged, "events", events);
}

bool mx_print_json_line(const mx_analysis *analysis, mx_error *error) {
    return mx_json_print(analysis_json(analysis), error);
}

#else

bool mx_print_json_line(const mx_analysis *analysis, mx_error *error) {
    (void)analysis;
    return mx_json_check(error);
}

#endif
