/* The words for times and events, which the table and the page share. */
#ifndef MX_REPORT_WORDING_H
#define MX_REPORT_WORDING_H

#include "analysis/analysis.h"
#include "base/text.h"

/* "1:05.433", or "1:01:05.433" from an hour on. */
mx_phrase mx_time_phrase(double ms);
/* The same without the zeros at its end, for an axis: "1:05". */
mx_phrase mx_tick_phrase(double ms);
/* "100 frames, 3.3 s, a face in 97". */
mx_phrase mx_totals_phrase(mx_totals totals);
/* "brows lowered", or "AU99" for a unit without a name. */
mx_phrase mx_action_unit_phrase(int number);
/* "AU4 brows lowered". */
mx_phrase mx_numbered_unit_phrase(int number);
/* "micro", "macro", "truncated" or "macro, truncated". */
const char *mx_kind_words(const mx_event *event);
mx_phrase mx_unjudged_phrase(const mx_unjudged *stretch);
/* Why an analysis has no events. */
const char *mx_no_events_sentence(const mx_analysis *analysis);

#endif
