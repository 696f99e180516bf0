/* Takes the rows of a manifest through an observer, on all cores. */
#ifndef MX_CLIPS_ROWS_H
#define MX_CLIPS_ROWS_H

#include "base/parallel.h"
#include "clips/observer.h"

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
