#include "train/stages.h"

#include "base/memory.h"
#include "cli/progress.h"

mx_random mx_stage_random(const mx_stage *stage, mx_draw use, int64_t index) {
    return mx_random_stream(stage->recipe->seed, (uint64_t)(use + 1) << 56 | (uint64_t)index);
}

mx_augmentation mx_stage_augmentation(const mx_stage *stage) {
    mx_augmentation settings = stage->recipe->augmentation;
    if (!stage->recipe->streams[MX_STREAM_SPATIAL]) settings.drop_appearance = 1;
    if (!stage->recipe->streams[MX_STREAM_TEMPORAL])
        settings.drop_appearance = settings.coarse = settings.noise = 0;
    return settings;
}

void mx_class_weights(const mx_stage *stage, const mx_outputs *outputs, float *weights) {
    int counts[MX_MAX_CLASSES] = {0}, total = 0;
    for (int i = 0; i < stage->examples.count; i++) {
        int label = mx_find_class(outputs, stage->examples.items[i].label);
        if (label < 0) continue;
        counts[label]++;
        total++;
    }
    for (int label = 0; label < outputs->class_count; label++)
        weights[label] = stage->recipe->balances_classes && counts[label] > 0
                             ? (float)total / (float)(counts[label] * outputs->class_count)
                             : 1;
}

typedef struct {
    mx_recognizer *recognizer;
    mx_augmenter augmenter;
} view_worker;

typedef struct {
    const mx_stage *stage;
    const mx_views *views;
    mx_augmentation augmentation;
    view_worker *workers;
    mx_progress progress;
} view_job;

static void read_view(void *context, int view, int worker) {
    view_job *job = context;
    const mx_views *views = job->views;
    view_worker *own = &job->workers[worker];
    int example = views->examples ? views->examples[view] : view;
    mx_random random = mx_stage_random(job->stage, views->use, view);
    const mx_observation *seen =
        mx_augment(&own->augmenter, &job->augmentation,
                   job->stage->examples.items[example].observation, &random);
    mx_network_reading reading;
    mx_recognizer_read(own->recognizer, seen, &reading);
    views->take(views->context, view, own->recognizer, &reading);
    mx_progress_add(&job->progress, 1);
}

bool mx_read_views(const mx_stage *stage, const mx_model *model, const mx_views *views,
                   mx_error *error) {
    int workers = mx_parallel_workers(stage->parallel);
    view_job job = {.stage = stage, .views = views, .augmentation = mx_stage_augmentation(stage)};
    job.workers = mx_allocate((size_t)workers, sizeof *job.workers, error);
    if (!job.workers) return false;
    bool ok = true;
    for (int i = 0; ok && i < workers; i++)
        ok = mx_recognizer_open(model, mx_best_simd(), &job.workers[i].recognizer, error);
    if (ok) {
        mx_progress_start(&job.progress, mx_stage_title(stage, views->title), views->count);
        mx_parallel_for(stage->parallel, read_view, &job, views->count);
        mx_progress_finish(&job.progress);
    }
    for (int i = 0; i < workers; i++) mx_recognizer_close(job.workers[i].recognizer);
    mx_free(job.workers);
    return ok;
}
