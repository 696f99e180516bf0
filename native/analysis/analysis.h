/* All that was found in one input. */
#ifndef MX_ANALYSIS_ANALYSIS_H
#define MX_ANALYSIS_ANALYSIS_H

#include "analysis/exhibit.h"
#include "analysis/timeline.h"
#include "backbones/set.h"
#include "cli/progress.h"
#include "io/reader.h"

typedef struct {
    const char *path;
    mx_reader_settings reading;
    bool keeps_stamps; /* which take memory for every frame */
} mx_input;

typedef struct {
    mx_event event;
    mx_exhibit *exhibit; /* NULL unless the settings asked for evidence */
} mx_finding;

typedef struct {
    int64_t number; /* as the input counts: in a folder, that in the file's name */
    double ms;
} mx_stamp;

typedef struct {
    const char *input;
    const mx_model *model;
    mx_error error; /* unless its status is MX_OK, there are no results */
    mx_totals totals;
    mx_finding *findings; /* by onset, then by face */
    size_t finding_count, finding_capacity;
    mx_unjudged *unjudged; /* by start, then by face */
    size_t unjudged_count, unjudged_capacity;
    mx_timeline timeline; /* empty unless the settings asked for evidence */
    mx_stamp *stamps;     /* for each frame, if the input asked for them */
    size_t stamp_count, stamp_capacity;
} mx_analysis;

/* An input's part of a progress bar. With no `steps` it has all of it, and counts frames. */
typedef struct {
    mx_progress *bar;
    int64_t steps;
} mx_progress_share;

/* Reads the input to its end. `backbones` are the model's, or NULL if it has none. `settings`
 * without a finder need an input with landmarks. A failure is kept in the analysis, which must be
 * freed either way. */
void mx_analysis_run(const mx_model *model, const mx_backbone_set *backbones,
                     const mx_settings *settings, const mx_input *input, mx_progress_share progress,
                     mx_analysis *analysis);
void mx_analysis_free(mx_analysis *analysis);

static inline bool mx_analysis_failed(const mx_analysis *analysis) {
    return analysis->error.status != MX_OK;
}

#endif
