/* The parts of an analysis's JSON that other results repeat. */
#ifndef MX_REPORT_JSON_LINE_H
#define MX_REPORT_JSON_LINE_H

#include "cli/json.h"

#if MX_HAS_JANSSON
json_t *mx_moment_json(mx_moment moment);
json_t *mx_event_json(const mx_model *model, const mx_event *event);
#endif

#endif
