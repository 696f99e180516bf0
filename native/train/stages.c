#include "train/stages.h"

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
    const mx_stage *stage;
    const mx_view_list *views;
    mx_progress progress;
} view_job;

static mx_view give_view(void *context, int index) {
    const view_job *job = context;
    const int example = job->views->examples ? job->views->examples[index] : index;
    return (mx_view){job->stage->examples.items[example].observation,
                     mx_stage_random(job->stage, job->views->use, index)};
}

static void pass_reading(void *context, int index, mx_recognizer *recognizer,
                         const mx_network_reading *reading) {
    view_job *job = context;
    job->views->take(job->views->context, index, recognizer, reading);
    mx_progress_add(&job->progress, 1);
}

bool mx_read_views(const mx_stage *stage, const mx_model *model, const mx_view_list *views,
                   mx_error *error) {
    const mx_device *device = mx_device_or_cpu(stage->device);
    view_job job = {.stage = stage, .views = views};
    const mx_reading_order order = {
        model,       mx_stage_augmentation(stage), stage->parallel, views->count, &job, give_view,
        pass_reading};
    mx_progress_start(&job.progress, mx_stage_title(stage, views->title), views->count);
    const bool ok = device->read(device->state, &order, error);
    mx_progress_finish(&job.progress);
    return ok;
}
