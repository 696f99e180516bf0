/* Predictions held against a manifest's labels, and the two ways to print the outcome. */
#ifndef MX_TRAIN_EVALUATION_H
#define MX_TRAIN_EVALUATION_H

#include "learn/metrics.h"
#include "train/groups.h"
#include "train/predict.h"

enum { MX_MAX_BREAKDOWNS = 8 };

/* The rows of classes, grouped by one of the manifest's columns. */
typedef struct {
    mx_name column;
    mx_groups groups;
} mx_breakdown;

typedef struct {
    const mx_manifest *manifest;
    const mx_model *model;
    mx_route route;
    const mx_prediction *predictions; /* for each row */
    mx_breakdown breakdowns[MX_MAX_BREAKDOWNS];
    int breakdown_count;

    /* Filled by mx_evaluate. Rows with reserved labels count only in `natures`. */
    mx_tally tally;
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
/* Needs only `manifest`. A column that has been added before is passed over. */
bool mx_evaluation_add_breakdown(mx_evaluation *evaluation, const char *column, mx_error *error);
bool mx_evaluate(mx_evaluation *evaluation, mx_error *error);
/* Frees the breakdowns. */
void mx_evaluation_free(mx_evaluation *evaluation);

void mx_tally_group(const mx_evaluation *evaluation, const mx_groups *groups, int group,
                    mx_tally *tally);
/* The streams that ran on any clip, by mx_streams_name. */
const char *mx_evaluation_streams(const mx_evaluation *evaluation);

void mx_evaluation_print(const mx_evaluation *evaluation);
bool mx_evaluation_print_json(const mx_evaluation *evaluation, mx_error *error);

#endif
