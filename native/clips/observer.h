/* Observes the clips of a manifest on all cores, by the code that `analyze --single` uses. */
#ifndef MX_CLIPS_OBSERVER_H
#define MX_CLIPS_OBSERVER_H

#include "base/parallel.h"
#include "io/manifest.h"
#include "pipeline/observation.h"

/* One thread's means to observe. */
typedef struct mx_row_observer mx_row_observer;

/* The observation is the observer's, and may be changed. NULL on failure. */
mx_observation *mx_observe_row(mx_row_observer *observer, const mx_manifest_row *row,
                               mx_error *error);
/* Of the row of frames that was last observed. Frames count from the onset. */
mx_moment mx_observed_apex(const mx_row_observer *observer);

typedef struct {
    const mx_manifest *manifest;
    const char *manifest_path; /* for messages */
    mx_preprocessing preprocessing;
    const mx_parallel *parallel;
} mx_clip_source;

typedef bool mx_row_task(void *context, int index, int worker, mx_row_observer *observer,
                         mx_error *error);

/* Opens each row's files, which is quick, and prints the problem of every row that fails. */
bool mx_check_rows(const mx_clip_source *source, mx_error *error);
/* Runs `task` for each row and shows progress under `title`. It prints the problem of every row
 * that fails, and then fails. A fault of the machine, such as a full disk, ends it at once. */
bool mx_for_each_row(const mx_clip_source *source, const char *title, mx_row_task *task,
                     void *context, mx_error *error);

#endif
