/* All that was found in one input. */
#ifndef MX_ANALYSIS_ANALYSIS_H
#define MX_ANALYSIS_ANALYSIS_H

#include "cli/progress.h"
#include "io/reader.h"

typedef struct {
    const char *path;
    mx_reader_settings reading;
} mx_input;

typedef struct {
    const char *input;
    const mx_model *model;
    mx_error error; /* unless its status is MX_OK, there are no results */
    mx_totals totals;
    mx_event *events; /* by onset, then by face */
    size_t event_count, event_capacity;
    mx_unjudged *unjudged; /* by start, then by face */
    size_t unjudged_count, unjudged_capacity;
} mx_analysis;

/* Reads the input to its end. `settings` without a finder need an input with landmarks. A failure
 * is kept in the analysis, which must be freed either way. */
void mx_analysis_run(const mx_model *model, const mx_settings *settings, const mx_input *input,
                     mx_progress *progress, mx_analysis *analysis);
void mx_analysis_free(mx_analysis *analysis);

static inline bool mx_analysis_failed(const mx_analysis *analysis) {
    return analysis->error.status != MX_OK;
}

#endif
