#include "clips/observer.h"

#include "base/memory.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "clips/labels.h"
#include "io/flo.h"
#include "io/reader.h"
#include "pipeline/clip.h"
#include "pipeline/flow_only.h"
#include "system/file.h"

struct mx_row_observer {
    mx_clip_settings settings;
    mx_clip *clips[2][2]; /* opened when first needed: [has landmarks][ends at its apex] */
    mx_observation observation;
    mx_clip_timing timing;
};

static bool observe_flow_file(mx_row_observer *observer, const char *path, mx_error *error) {
    mx_plane flow[2];
    if (!mx_flo_read(path, flow, error)) return false;
    mx_observe_flow(flow, observer->settings.simd, &observer->observation);
    mx_plane_free(&flow[0]);
    mx_plane_free(&flow[1]);
    return true;
}

static mx_clip *fresh_clip(mx_row_observer *observer, bool has_landmarks, bool ends_at_apex,
                           mx_error *error) {
    mx_clip **clip = &observer->clips[has_landmarks][ends_at_apex];
    if (*clip) {
        mx_clip_reset(*clip);
        return *clip;
    }
    mx_clip_settings settings = observer->settings;
    if (has_landmarks) settings.finder = NULL;
    settings.ends_at_apex = ends_at_apex;
    return mx_clip_open(&settings, clip, error) ? *clip : NULL;
}

static bool follow(mx_reader *reader, mx_clip *clip, const char *path, mx_row_observer *observer,
                   mx_error *error) {
    for (;;) {
        const mx_frame *frame;
        if (!mx_reader_advance(reader, &frame, error)) return false;
        if (!frame) break;
        if (mx_scene_needs_pixels(mx_clip_scene(clip), frame) && !mx_reader_load(reader, error))
            return false;
        if (!mx_clip_push(clip, frame, error)) return mx_fail_in(error, "%s", path);
    }
    return mx_clip_finish(clip, &observer->timing, &observer->observation, error) ||
           mx_fail_in(error, "%s", path);
}

/* An apex on the onset frame shows no movement, so it is found as a missing one is. */
static bool knows_apex(const mx_manifest_row *row) {
    return row->apex != MX_NO_FRAME && row->apex != row->onset;
}

static mx_reader_settings reading_of(const mx_manifest_row *row) {
    int64_t last = knows_apex(row) ? row->apex : row->offset;
    return (mx_reader_settings){
        .fps = row->fps,
        .landmarks = row->landmarks,
        .has_first = row->onset != MX_NO_FRAME,
        .first = row->onset,
        .has_last = last != MX_NO_FRAME,
        .last = last,
    };
}

static bool observe_frames(mx_row_observer *observer, const mx_manifest_row *row, mx_error *error) {
    const mx_reader_settings settings = reading_of(row);
    mx_clip *clip = fresh_clip(observer, row->landmarks != NULL, knows_apex(row), error);
    mx_reader *reader;
    if (!clip || !mx_reader_open(row->path, &settings, &reader, error)) return false;
    bool ok = follow(reader, clip, row->path, observer, error);
    mx_reader_close(reader);
    return ok;
}

mx_observation *mx_observe_row(mx_row_observer *observer, const mx_manifest_row *row,
                               mx_error *error) {
    bool ok = mx_row_is_flow(row) ? observe_flow_file(observer, row->path, error)
                                  : observe_frames(observer, row, error);
    return ok ? &observer->observation : NULL;
}

mx_moment mx_observed_apex(const mx_row_observer *observer) { return observer->timing.apex; }

typedef struct {
    const mx_clip_source *source;
    mx_row_task *task;
    void *context;
    mx_row_observer *observers; /* for each worker */
    mx_progress progress;
    atomic_int problems;
    bool is_check;       /* the rows have yet to prove that they can be opened */
    atomic_bool stopped; /* by a fault that is no row's, such as a full disk */
    mx_error cause;
} row_job;

static void run_row(void *context, int index, int worker) {
    row_job *job = context;
    if (job->stopped) return;
    mx_error problem;
    bool ok = job->task(job->context, index, worker, &job->observers[worker], &problem);
    if (!ok && !job->is_check &&
        (problem.status == MX_ERROR_SYSTEM || problem.status == MX_ERROR_MEMORY)) {
        if (!atomic_exchange(&job->stopped, true)) job->cause = problem;
    } else if (!ok) {
        mx_prefix_error(&problem, "%s, row %d", job->source->manifest_path,
                        job->source->manifest->rows[index].row);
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
    if (!job->observers) return false;
    mx_clip_settings settings = mx_default_clip_settings();
    settings.finder = finder;
    settings.preprocessing = source->preprocessing;
    for (int worker = 0; worker < workers; worker++) job->observers[worker].settings = settings;

    mx_progress_start(&job->progress, title, source->manifest->count);
    mx_parallel_for(source->parallel, run_row, job, source->manifest->count);
    mx_progress_finish(&job->progress);

    for (int worker = 0; worker < workers; worker++)
        for (int kind = 0; kind < 4; kind++)
            mx_clip_close(job->observers[worker].clips[kind / 2][kind % 2]);
    mx_free(job->observers);
    int problems = job->problems;
    if (job->stopped) *error = job->cause;
    if (job->stopped || problems == 0) return !job->stopped;
    return mx_fail(error, MX_ERROR_INPUT, "%s: %d of %d clips could not be used; mend or remove %s",
                   source->manifest_path, problems, source->manifest->count,
                   problems == 1 ? "its row" : "their rows");
}

/* A folder shows its two ends. A video shows only its first frame, as decoding up to the rest would
 * take a good part of the time that observing does. */
static bool check_frames(const mx_manifest_row *row, mx_error *error) {
    mx_reader_settings settings = reading_of(row);
    if (!mx_is_folder(row->path)) settings.has_first = settings.has_last = false;
    settings.ends_only = settings.has_last && row->fps > 0; /* it would excuse a missing rate */
    mx_reader *reader;
    if (!mx_reader_open(row->path, &settings, &reader, error)) return false;
    const mx_frame *frame;
    bool ok = mx_reader_next(reader, &frame, error) &&
              (!settings.ends_only || mx_reader_next(reader, &frame, error));
    mx_reader_close(reader);
    return ok;
}

static bool check_row(void *context, int index, int worker, mx_row_observer *observer,
                      mx_error *error) {
    (void)worker, (void)observer;
    const mx_manifest_row *row = &((const mx_manifest *)context)->rows[index];
    if (mx_is_pipe(row->path) || (row->landmarks && mx_is_pipe(row->landmarks))) return true;
    if (!mx_row_is_flow(row)) return check_frames(row, error);
    mx_plane flow[2];
    if (!mx_flo_read(row->path, flow, error)) return false;
    mx_plane_free(&flow[0]);
    mx_plane_free(&flow[1]);
    return true;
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
