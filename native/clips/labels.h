/* What a manifest's row says of its clip, in a model's terms. */
#ifndef MX_CLIPS_LABELS_H
#define MX_CLIPS_LABELS_H

#include "io/manifest.h"
#include "model/model.h"

/* The labels "none" and "unclassed" are reserved, and are no classes. */
mx_nature mx_label_nature(const char *label);
/* "expression", "unclassed" or "none". */
const char *mx_nature_name(mx_nature nature);

/* "dataset/subject", or the subject alone: subject numbers repeat across data sets. */
mx_name mx_subject_name(const mx_manifest_row *row);
/* For qsort and bsearch. */
int mx_compare_names(const void *first, const void *second);
/* Sorts the names, drops repeated ones, and returns how many are left. */
int mx_sort_unique_names(mx_name *names, int count);
/* Adds a class if it is new, and keeps the classes in alphabetical order. */
bool mx_add_class(mx_outputs *outputs, const char *label, mx_error *error);

typedef struct {
    int all, trained;                     /* the second are those that the model was trained on */
    const mx_manifest_row *first_trained; /* NULL if there are none */
} mx_subject_count;

/* With `classes_only`, rows with reserved labels are left out. */
bool mx_count_subjects(const mx_manifest *manifest, const mx_model *model, bool classes_only,
                       mx_subject_count *subjects, mx_error *error);

/* 1 if the action unit is present, 0 if it is absent, and -1 if that is unknown. */
static inline int mx_unit_label(const mx_action_units *units, int number) {
    const int state = units->states[number];
    return state == MX_UNIT_UNKNOWN ? -1 : state == MX_UNIT_PRESENT;
}

bool mx_row_is_flow(const mx_manifest_row *row);
int mx_count_flow_files(const mx_manifest *manifest);
/* Refuses flow files, for a network that sees only appearance. */
bool mx_require_frames(const mx_manifest *manifest, const char *manifest_path, mx_error *error);

/* "flow", "appearance" or "both". */
const char *mx_streams_name(bool appearance, bool flow);

#endif
