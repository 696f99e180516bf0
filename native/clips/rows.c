#include "clips/rows.h"

#include "base/memory.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "clips/labels.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const mx_manifest_row *row;
    const mx_manifest_row *leader; /* the first in the manifest that has its path */
} turn;

static int compare_paths(const void *first, const void *second) {
    const turn *a = first, *b = second;
    const int order = strcmp(a->row->path, b->row->path);
    return order ? order : (int)(a->row - b->row);
}

static int compare_turns(const void *first, const void *second) {
    const turn *a = first, *b = second;
    if (a->leader != b->leader) return (int)(a->leader - b->leader);
    if (a->row->onset != b->row->onset) return a->row->onset < b->row->onset ? -1 : 1;
    return (int)(a->row - b->row);
}

/* The manifest's order, but with each recording's rows together and in order of time. */
static turn *list_turns(const mx_manifest *manifest, mx_error *error) {
    turn *turns = mx_allocate((size_t)manifest->count, sizeof *turns, error);
    if (!turns) return NULL;
    for (int i = 0; i < manifest->count; i++) turns[i].row = turns[i].leader = &manifest->rows[i];
    qsort(turns, (size_t)manifest->count, sizeof *turns, compare_paths);
    for (int i = 1; i < manifest->count; i++)
        if (strcmp(turns[i].row->path, turns[i - 1].row->path) == 0)
            turns[i].leader = turns[i - 1].leader;
    qsort(turns, (size_t)manifest->count, sizeof *turns, compare_turns);
    return turns;
}

typedef struct {
    const mx_clip_source *source;
    mx_row_task *task;
    void *context;
    turn *turns;
    mx_row_observer *observers; /* for each worker */
    mx_progress progress;
    atomic_int problems;
    bool is_check;       /* the rows have yet to prove that they can be opened */
    atomic_bool stopped; /* by a fault that is no row's, such as a full disk */
    mx_error cause;
} row_job;

static void run_row(void *context, int place, int worker) {
    row_job *job = context;
    if (job->stopped) return;
    const mx_manifest_row *row = job->turns[place].row;
    const int index = (int)(row - job->source->manifest->rows);
    mx_error problem;
    bool ok = job->task(job->context, index, worker, &job->observers[worker], &problem);
    if (!ok && !job->is_check &&
        (problem.status == MX_ERROR_SYSTEM || problem.status == MX_ERROR_MEMORY)) {
        if (!atomic_exchange(&job->stopped, true)) job->cause = problem;
    } else if (!ok) {
        mx_prefix_error(&problem, "%s, row %d", job->source->manifest_path, row->row);
        mx_print_error(&problem);
        job->problems++;
    }
    mx_progress_add(&job->progress, 1);
}

static bool needs_finder(const mx_manifest *manifest) {
    for (int i = 0; i < manifest->count; i++)
        if (!manifest->rows[i].landmarks && !mx_row_is_flow(&manifest->rows[i])) return true;
    return false;
}

static bool run_rows(row_job *job, const char *title, const mx_finder *finder, mx_error *error) {
    const mx_clip_source *source = job->source;
    int workers = mx_parallel_workers(source->parallel);
    job->observers = mx_allocate((size_t)workers, sizeof(mx_row_observer), error);
    job->turns = job->observers ? list_turns(source->manifest, error) : NULL;
    if (!job->turns) {
        mx_free(job->observers);
        return false;
    }
    mx_clip_settings settings = mx_default_clip_settings();
    settings.finder = finder;
    settings.preprocessing = source->preprocessing;
    for (int worker = 0; worker < workers; worker++) job->observers[worker].settings = settings;

    mx_progress_start(&job->progress, title, source->manifest->count);
    mx_parallel_for(source->parallel, run_row, job, source->manifest->count);
    mx_progress_finish(&job->progress);

    for (int worker = 0; worker < workers; worker++) mx_row_observer_free(&job->observers[worker]);
    mx_free(job->observers);
    mx_free(job->turns);
    int problems = job->problems;
    if (job->stopped) *error = job->cause;
    if (job->stopped || problems == 0) return !job->stopped;
    return mx_fail(error, MX_ERROR_INPUT, "%s: %d of %d clips could not be used; mend or remove %s",
                   source->manifest_path, problems, source->manifest->count,
                   problems == 1 ? "its row" : "their rows");
}

static bool check_row(void *context, int index, int worker, mx_row_observer *observer,
                      mx_error *error) {
    (void)worker;
    return mx_check_row(observer, &((const mx_manifest *)context)->rows[index], error);
}

bool mx_check_rows(const mx_clip_source *source, mx_error *error) {
    row_job job = {
        .source = source, .task = check_row, .context = (void *)source->manifest, .is_check = true};
    return run_rows(&job, "Checking clips", NULL, error);
}

bool mx_for_each_row(const mx_clip_source *source, const char *title, mx_row_task *task,
                     void *context, mx_error *error) {
    mx_finder *finder = NULL;
    if (needs_finder(source->manifest) && !mx_finder_open_default(&finder, error)) return false;
    row_job job = {.source = source, .task = task, .context = context};
    bool ok = run_rows(&job, title, finder, error);
    mx_finder_close(finder);
    return ok;
}
