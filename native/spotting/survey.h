/* A manifest's long recordings analysed, and their events held against its rows. */
#ifndef MX_SPOTTING_SURVEY_H
#define MX_SPOTTING_SURVEY_H

#include "backbones/set.h"
#include "io/manifest.h"
#include "learn/spotting.h"

/* A true event, a found one, or a pair of them. */
typedef struct {
    const char *path;
    const mx_manifest_row *row; /* NULL for a false event */
    mx_moment onset, offset;    /* the row's; frames count from 0, as an event's do */
    bool macro;
    bool found; /* false for a missed event */
    mx_event event;
    double overlap; /* with its partner; without one, the most with any of the other side */
} mx_outcome;

typedef struct {
    const mx_manifest *manifest;
    const char *manifest_path;
    const mx_model *model;
    mx_backbone_choice backbones;
    mx_settings settings;

    /* Filled by mx_survey_run. Rows with reserved labels have no outcome. */
    int recordings, subjects,
        trained_subjects; /* the last are those that the model was trained on */
    mx_spotting_tally tally;
    mx_outcome *outcomes;
    size_t outcome_count, outcome_capacity;
} mx_survey;

/* Fails with the first recording that does: a score without it would mislead. */
bool mx_survey_run(mx_survey *survey, int threads, mx_error *error);
void mx_survey_free(mx_survey *survey);

#endif
