/* bench_idsscnn REPEATS SAMPLES THREADS SPATIAL_SAMPLES, where only the first SPATIAL_SAMPLES have
 * both streams. In: the weights, the inputs and the labels. Out: what each sample gives at each
 * output node; then the gradient, and the weights after REPEATS steps of SGD. The time is that of a
 * step. */
#include "support/driver.h"

#include "base/memory.h"
#include "nn/idsscnn.h"
#include "nn/runner.h"
#include "nn/trainer.h"
#include "system/clock.h"
#include "system/pool.h"

enum { CLASSES = 3, INPUT_VALUES = MX_CROP_SIDE * MX_CROP_SIDE * 3 };

/* The paper's settings. */
static const mx_update SGD = {
    .optimiser = MX_OPTIMISER_SGD, .rate = 1e-4F, .momentum = 0.9F, .weight_decay = 5e-4F};

typedef struct {
    mx_graph graph;
    mx_batch batch;
    int spatial_samples, repeats;
    float *inputs, *labels;
    mx_trainer *trainer;
} experiment;

static void write_trained(experiment *job, mx_trained what) {
    mx_trainer_export(job->trainer, what, &job->graph);
    for (int i = 0; i < job->graph.node_count; i++) {
        const mx_node *node = &job->graph.nodes[i];
        if (node->kernel.count == 0) continue;
        write_floats(node->kernel.data, (size_t)node->kernel.count);
        write_floats(node->bias.data, (size_t)node->bias.count);
    }
}

static void load(void *context, int sample, int worker, float **inputs) {
    (void)worker;
    const experiment *job = context;
    float *first = job->inputs + (ptrdiff_t)sample * MX_STREAM_COUNT * INPUT_VALUES;
    inputs[MX_STREAM_SPATIAL] = sample < job->spatial_samples ? first : NULL;
    inputs[MX_STREAM_TEMPORAL] = first + INPUT_VALUES;
}

static float cross_entropy(void *context, int sample, const float *logits, float *gradient) {
    int label = (int)((const experiment *)context)->labels[sample];
    float sum = 0;
    for (int i = 0; i < CLASSES; i++) sum += expf(logits[i]);
    for (int i = 0; i < CLASSES; i++) gradient[i] = expf(logits[i]) / sum - (float)(i == label);
    return logf(sum) - logits[label];
}

static void write_outputs(const mx_graph *graph, const mx_runner *runner) {
    for (int i = 0; i < graph->node_count; i++)
        if (graph->nodes[i].is_output)
            write_floats(mx_runner_output(runner, i), (size_t)mx_shape_size(graph->nodes[i].shape));
}

static void infer(const experiment *job) {
    mx_error error;
    mx_network *network;
    mx_runner *runner;
    require(mx_network_open(&job->graph, mx_best_simd(), &network, &error) &&
                mx_runner_open(network, &runner, &error),
            error.message);
    for (int sample = 0; sample < job->batch.count; sample++) {
        mx_runner_run_sample(runner, &job->batch, sample, 0);
        write_outputs(&job->graph, runner);
    }
    mx_runner_close(runner);
    mx_network_close(network);
}

static void take_step(void *context) {
    experiment *job = context;
    mx_trainer_backpropagate(job->trainer, &job->batch, cross_entropy);
    mx_trainer_update(job->trainer, &SGD);
}

/* Processor time would hide what threads gain, so theirs is the time on the clock. */
static float train(experiment *job, int threads) {
    mx_error error;
    mx_trainer_settings settings = {.simd = mx_best_simd(), .max_batch = job->batch.count};
    require(mx_pool_open(threads, &settings.parallel, &error) &&
                mx_trainer_open(&job->graph, &settings, &job->trainer, &error),
            error.message);
    float least_ms = INFINITY;
    for (int i = 0; i < job->repeats; i++) {
        double start_ms = mx_clock_ms();
        float processor_ms = fastest_ms(take_step, job, 1);
        least_ms = fminf(least_ms, threads == 1 ? processor_ms : (float)(mx_clock_ms() - start_ms));
        if (i == 0) write_trained(job, MX_TRAINED_GRADIENT);
    }
    write_trained(job, MX_TRAINED_WEIGHTS);
    mx_trainer_close(job->trainer);
    mx_pool_close(&settings.parallel);
    return least_ms;
}

int main(int count, char **words) {
    experiment job = {.repeats = argument(count, words, 1),
                      .spatial_samples = argument(count, words, 4)};
    job.batch = (mx_batch){.count = argument(count, words, 2), .context = &job, .load = load};
    int threads = argument(count, words, 3);
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    mx_error error;
    require(mx_idsscnn_build(&settings, &job.graph, &error), error.message);
    for (int i = 0; i < job.graph.node_count; i++) {
        const mx_node *node = &job.graph.nodes[i];
        read_into((void *)node->kernel.data, (size_t)node->kernel.count);
        read_into((void *)node->bias.data, (size_t)node->bias.count);
    }
    job.inputs = read_floats((size_t)job.batch.count * MX_STREAM_COUNT * INPUT_VALUES);
    job.labels = read_floats((size_t)job.batch.count);

    infer(&job);
    float ms = train(&job, threads);
    write_floats(&ms, 1);
    mx_free(job.inputs);
    mx_free(job.labels);
    mx_graph_free(&job.graph);
    return 0;
}
