/* Observes a manifest's row, by the code that `analyze --single` uses. */
#ifndef MX_CLIPS_OBSERVER_H
#define MX_CLIPS_OBSERVER_H

#include "clips/readers.h"
#include "pipeline/clip.h"

/* One thread's means to observe. It starts as its settings and zeros. */
typedef struct {
    mx_clip_settings settings;
    mx_clip *clips[2][2]; /* opened when first needed: [has landmarks][ends at its apex] */
    mx_readers readers;
    mx_observation observation;
    mx_clip_timing timing; /* of the row of frames that was last observed; from its onset */
} mx_row_observer;

/* The observation is the observer's, and may be changed. NULL on failure. */
mx_observation *mx_observe_row(mx_row_observer *observer, const mx_manifest_row *row,
                               mx_error *error);
/* Only opens the row's files, which is quick. */
bool mx_check_row(mx_row_observer *observer, const mx_manifest_row *row, mx_error *error);
void mx_row_observer_free(mx_row_observer *observer);

#endif
