/* The parts of an analysis's JSON that other results repeat. */
#ifndef MX_REPORT_JSON_LINE_H
#define MX_REPORT_JSON_LINE_H

#include "cli/json.h"

#if MX_HAS_JANSSON
json_t *mx_moment_json(mx_moment moment);
json_t *mx_event_json(const mx_model *model, const mx_event *event);

/* On failure the array becomes NULL, so that no result is printed with an item missing. */
static inline void mx_json_append(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) == 0) return;
    json_decref(*array);
    *array = NULL;
}
#endif

#endif
