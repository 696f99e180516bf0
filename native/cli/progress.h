/* Progress on standard error: a bar with the time left in a terminal, and elsewhere a line now and
 * then. A short job shows nothing. */
#ifndef MX_CLI_PROGRESS_H
#define MX_CLI_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *task; /* "Training"; it must outlive the progress. NULL shows nothing. */
    int64_t total;    /* 0 when unknown; an estimate will do */
    bool in_terminal;
    int64_t started_ms;
    _Atomic int64_t done, due_ms;
    atomic_bool paused;
} mx_progress;

void mx_progress_start(mx_progress *progress, const char *task, int64_t total);
/* Cheap enough to call for every frame, from any thread. */
void mx_progress_add(mx_progress *progress, int64_t steps);
/* Clears the bar. Call it before printing results. */
void mx_progress_finish(mx_progress *progress);
/* To print results while other threads go on adding: the bar is cleared until it is resumed. */
void mx_progress_pause(mx_progress *progress);
void mx_progress_resume(mx_progress *progress);

#endif
