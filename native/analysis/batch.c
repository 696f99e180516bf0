#include "analysis/batch.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "model/model.h"
#include "system/pool.h"

#include <stdio.h>

enum { STEPS_PER_INPUT = 1000 }; /* of the progress bar */

typedef struct {
    const mx_input_batch *batch;
    mx_finder *finder;
    mx_backbone_set *backbones;
    mx_progress progress;
    mx_analysis *analyses;
    atomic_bool *finished;
    atomic_int unattended; /* finished inputs that the handing thread has yet to look for */
    int handed;
    atomic_bool stopped;
    mx_error error; /* why it stopped */
} batch_job;

static void hand_over_finished(batch_job *job) {
    const mx_input_batch *batch = job->batch;
    for (; job->handed < batch->input_count && job->finished[job->handed]; job->handed++) {
        mx_analysis *analysis = &job->analyses[job->handed];
        mx_progress_pause(&job->progress);
        if (!job->stopped && !batch->handle(batch->context, job->handed, analysis, &job->error))
            job->stopped = true;
        fflush(stdout);
        mx_progress_resume(&job->progress);

        mx_analysis_free(analysis);
    }
}

/* The first thread to arrive does the handing, also for those that arrive meanwhile, so none waits.
 */
static void finish(batch_job *job, int index) {
    job->finished[index] = true;
    if (job->unattended++ > 0) return;
    do hand_over_finished(job);
    while (--job->unattended > 0);
}

static void analyse_input(void *context, int index, int worker) {
    (void)worker;
    batch_job *job = context;
    const mx_input_batch *batch = job->batch;
    if (job->stopped) return;
    mx_progress_share progress = {&job->progress, batch->input_count > 1 ? STEPS_PER_INPUT : 0};
    mx_input input = batch->inputs[index];
    input.reading.threads = mx_max_int(batch->threads / batch->input_count, 1);
    mx_settings settings = batch->settings;
    settings.finder = input.reading.landmarks ? NULL : job->finder;
    settings.runs_backbones = true;
    mx_analysis_run(batch->model, job->backbones, &settings, &input, progress,
                    &job->analyses[index]);
    finish(job, index);
}

static bool needs_finder(const mx_input_batch *batch) {
    for (int index = 0; index < batch->input_count; index++)
        if (!batch->inputs[index].reading.landmarks) return true;
    return false;
}

static bool run_job(batch_job *job, mx_error *error) {
    const mx_input_batch *batch = job->batch;
    mx_parallel parallel;
    if (!mx_pool_open(mx_min_int(batch->threads, batch->input_count), &parallel, error))
        return false;
    mx_progress_start(&job->progress, "Analysing", (int64_t)batch->input_count * STEPS_PER_INPUT);
    mx_parallel_for(&parallel, analyse_input, job, batch->input_count);
    mx_progress_finish(&job->progress);
    mx_pool_close(&parallel);
    for (int index = job->handed; index < batch->input_count; index++)
        mx_analysis_free(&job->analyses[index]);
    if (job->stopped) *error = job->error;
    return !job->stopped;
}

bool mx_analyze_batch(const mx_input_batch *batch, mx_error *error) {
    batch_job job = {.batch = batch};
    job.analyses = mx_allocate((size_t)batch->input_count, sizeof *job.analyses, error);
    job.finished = mx_allocate((size_t)batch->input_count, sizeof *job.finished, error);
    bool ok =
        job.analyses && job.finished &&
        (!needs_finder(batch) || mx_finder_open_default(&job.finder, error)) &&
        mx_backbone_set_find(&batch->model->backbones, batch->backbones, &job.backbones, error) &&
        run_job(&job, error);
    mx_backbone_set_close(job.backbones);
    mx_finder_close(job.finder);
    mx_free(job.finished);
    mx_free(job.analyses);
    return ok;
}
