/* The CPU as a device. Its cohorts have one member, whose state lives in the cohort's trainer. */
#include "train/device.h"

#include "base/memory.h"
#include "pipeline/network_input.h"

typedef struct {
    mx_augmenter augmenter;
    mx_input_scratch scratch;
} loader;

typedef struct {
    mx_cohort base;
    mx_graph *graph;
    const mx_training_course *course;
    loader *loaders; /* for each worker */
    const mx_lesson *lessons;
    double loss;
} cpu_cohort;

static bool open_cohort(void *state, const mx_cohort_settings *settings, mx_cohort **cohort,
                        mx_error *error) {
    (void)state;
    cpu_cohort *made = mx_allocate(1, sizeof *made, error);
    *cohort = (mx_cohort *)made;
    if (!made) return false;
    made->base.count = 1;
    made->graph = settings->graphs[0];
    made->course = settings->courses;
    made->loaders =
        mx_allocate((size_t)mx_parallel_workers(settings->parallel), sizeof(loader), error);

    bool frozen[MX_MAX_NODES] = {0};
    for (int node = 0; node < made->graph->node_count - 1; node++) frozen[node] = settings->freeze;
    const mx_trainer_settings training = {.simd = mx_best_simd(),
                                          .parallel = *settings->parallel,
                                          .max_batch = settings->max_batch,
                                          .seed = settings->seed,
                                          .frozen = frozen};
    return made->loaders && mx_trainer_open(made->graph, &training, &made->base.trainer, error);
}

static void close_cohort(mx_cohort *cohort) {
    if (!cohort) return;
    mx_trainer_close(cohort->trainer);
    mx_free(((cpu_cohort *)cohort)->loaders);
    mx_free(cohort);
}

static void load_sample(void *context, int sample, int worker, float **inputs) {
    const cpu_cohort *cohort = context;
    loader *own = &cohort->loaders[worker];
    mx_view view = cohort->lessons[sample].view;
    const mx_observation *seen =
        mx_augment(&own->augmenter, &cohort->course->augmentation, view.clip, &view.random);
    mx_flow_input(seen, &own->scratch, inputs[MX_STREAM_TEMPORAL]);
    if (seen->has_appearance)
        mx_appearance_input(seen, inputs[MX_STREAM_SPATIAL]);
    else
        inputs[MX_STREAM_SPATIAL] = NULL;
}

static float sample_loss(void *context, int sample, const float *logits, float *gradient) {
    const cpu_cohort *cohort = context;
    return mx_target_loss(&cohort->course->objective, &cohort->lessons[sample].target, logits,
                          gradient);
}

static bool take_step(mx_cohort *cohort, const mx_step *step, mx_error *error) {
    (void)error;
    cpu_cohort *own = (cpu_cohort *)cohort;
    own->lessons = step->lessons;
    const mx_batch batch = {.count = step->count, .context = own, .load = load_sample};
    own->loss +=
        (double)step->count * mx_trainer_backpropagate(cohort->trainer, &batch, sample_loss);
    mx_trainer_update(cohort->trainer, &step->update);
    return true;
}

static bool take_losses(mx_cohort *cohort, double *sums, mx_error *error) {
    (void)error;
    cpu_cohort *own = (cpu_cohort *)cohort;
    sums[0] = own->loss;
    own->loss = 0;
    return true;
}

static bool leave_state(mx_cohort *cohort, int member, mx_error *error) {
    (void)cohort, (void)member, (void)error;
    return true;
}

static bool export_graphs(mx_cohort *cohort, mx_trained what, mx_error *error) {
    (void)error;
    mx_trainer_export(cohort->trainer, what, ((cpu_cohort *)cohort)->graph);
    return true;
}

typedef struct {
    mx_recognizer *recognizer;
    mx_augmenter augmenter;
} reader;

typedef struct {
    const mx_reading_order *order;
    reader *readers; /* for each worker */
} reading_job;

static void read_view(void *context, int index, int worker) {
    const reading_job *job = context;
    const mx_reading_order *order = job->order;
    reader *own = &job->readers[worker];
    mx_view view = order->view(order->context, index);
    mx_network_reading reading;
    mx_recognizer_read(own->recognizer,
                       mx_augment(&own->augmenter, &order->augmentation, view.clip, &view.random),
                       &reading);
    order->take(order->context, index, own->recognizer, &reading);
}

static bool read_views(void *state, const mx_reading_order *order, mx_error *error) {
    (void)state;
    const int workers = mx_parallel_workers(order->parallel);
    reading_job job = {order, mx_allocate((size_t)workers, sizeof(reader), error)};
    if (!job.readers) return false;
    bool ok = true;
    for (int i = 0; ok && i < workers; i++)
        ok = mx_recognizer_open(order->model, mx_best_simd(), &job.readers[i].recognizer, error);
    if (ok) mx_parallel_for(order->parallel, read_view, &job, order->count);
    for (int i = 0; i < workers; i++) mx_recognizer_close(job.readers[i].recognizer);
    mx_free(job.readers);
    return ok;
}

const mx_device mx_cpu = {
    .most_networks = 1,
    .open = open_cohort,
    .close = close_cohort,
    .step = take_step,
    .take_losses = take_losses,
    .fetch = leave_state,
    .place = leave_state,
    .export_graphs = export_graphs,
    .read = read_views,
};
