/* Predictions held against a manifest's labels, and pooled. `score` and `crossval` share it. */
#ifndef MX_SCORING_EVALUATION_H
#define MX_SCORING_EVALUATION_H

#include "cli/setting_list.h"
#include "clips/groups.h"
#include "learn/bootstrap.h"
#include "learn/metrics.h"
#include "learn/roc.h"
#include "scoring/predict.h"
#include "scoring/searches.h"

#define MX_BY_OPTION                                                                               \
    {.name = "by",                                                                                 \
     .type = MX_OPTION_TEXT,                                                                       \
     .value = "COLUMN,..",                                                                         \
     .help = "also give results for each value of these columns"}
#define MX_PREDICTIONS_OPTION                                                                      \
    {.name = "predictions",                                                                        \
     .type = MX_OPTION_TEXT,                                                                       \
     .value = "FILE.csv",                                                                          \
     .help = "also write every clip's prediction"}

#define MX_SUBJECT_DEPENDENT_WARNING                                                               \
    "These results are subject-dependent: the same people are in training and in testing, so "     \
    "they do not show how the method does on new people."

enum { MX_MAX_BREAKDOWNS = 10, MX_RESULT_DECIMALS = 6 };

/* What really ran. */
typedef struct {
    const char *method;
    const char *head;    /* by mx_head_name */
    const char *streams; /* by mx_streams_name */
    bool has_cbam;
} mx_pipeline;

/* How the clips were split. All zeros when one finished model was tested. */
typedef struct {
    const char *name;
    int fold_count;
    const int *folds; /* the one that tested each row, from 0; outputs count them from 1 */
    bool subject_dependent;
    uint64_t seed;
} mx_protocol_used;

/* The rows of classes, grouped by one of the manifest's columns. */
typedef struct {
    mx_name column;
    bool asked_for;
    mx_groups groups;
    mx_intervals *intervals; /* for each group */
} mx_breakdown;

typedef struct {
    const mx_manifest *manifest;
    const mx_model *model; /* for its outputs, settings and provenance; it needs no weights */
    mx_route route;
    const mx_prediction *predictions; /* for each row */
    mx_pipeline pipeline;
    mx_protocol_used protocol;
    mx_searches searches;
    mx_setting_list settings;

    /* Filled by mx_evaluation_add_breakdowns. The last is by subject. */
    mx_breakdown breakdowns[MX_MAX_BREAKDOWNS];
    int breakdown_count;
    mx_name *subject_names; /* of each row */

    /* Filled by mx_evaluate. Rows with reserved labels count only in `natures`. */
    mx_tally tally;
    mx_intervals intervals;
    mx_roc *rocs;                   /* for each class */
    int subjects, trained_subjects; /* the second are those that the model was trained on */
    int flow_files;
    mx_detections units[MX_MAX_ACTION_UNITS];
    struct {
        int clips, uncertain;
    } natures[MX_NATURE_COUNT];
} mx_evaluation;

/* Refuses labels that are neither reserved nor among the model's classes. */
bool mx_check_labels(const mx_manifest *manifest, const char *manifest_path,
                     const mx_outputs *outputs, mx_error *error);

/* By data set, by `columns` ("age,gender", or NULL) and by subject. It needs only `manifest`, so
 * call it before the long work. */
bool mx_evaluation_add_breakdowns(mx_evaluation *evaluation, const char *columns, mx_error *error);
/* Call it once, after mx_evaluation_add_breakdowns. */
bool mx_evaluate(mx_evaluation *evaluation, mx_error *error);
void mx_evaluation_free(mx_evaluation *evaluation);

/* A row's true class, or -1 if its label is reserved. */
int mx_true_class(const mx_evaluation *evaluation, int index);
void mx_tally_group(const mx_evaluation *evaluation, const mx_groups *groups, int group,
                    mx_tally *tally);
/* A probability as the outputs give it. ROC curves rank these, so that a reader can redo them. */
double mx_printed_probability(float probability);

typedef struct {
    char text[320];
} mx_description;

/* "Protocol loso, 34 folds, seed 1" or "Model 1f2e3d4c"; then the pipeline and the version. */
mx_description mx_describe_evaluation(const mx_evaluation *evaluation);

#endif
