#include "base/scalar.h"
#include "nn/training.h"

#include <math.h>
#include <string.h>

/* A sample that is already right gives gradients that shrink, layer by layer, into the numbers on
 * which processors are slow. Smaller derivatives of the loss count as zero. */
static const float LEAST_DERIVATIVE = 1e-12F;

typedef struct {
    mx_trainer *trainer;
    const mx_batch *batch;
    mx_loss *loss;
    uint64_t seed;
} batch_job;

typedef struct {
    mx_trainer *trainer;
    const mx_worker *worker;
    int shard;
    float *records;
    bool
        started[MX_MAX_NODES]; /* whether a layer's gradient has been cleared and can be added to */
} sample_pass;

static mx_tensor gradient_of(sample_pass *pass, int index) {
    if (index < 0 || !pass->trainer->layers[index].needs_gradient ||
        !pass->worker->runner->present[index])
        return (mx_tensor){0};
    const mx_layer *layer = &pass->trainer->network->plan.layers[index];
    mx_tensor gradient = {pass->worker->gradients + layer->shared_at + layer->layout.origin,
                          &layer->layout};
    if (!pass->started[index]) mx_tensor_clear(gradient);
    pass->started[index] = true;
    return gradient;
}

static float *weight_gradient_of(const sample_pass *pass, int index) {
    mx_trained_layer *trained = &pass->trainer->layers[index];
    if (!trained->learns) return NULL;
    bool first = !trained->reached[pass->shard];
    trained->reached[pass->shard] = true;
    if (trained->has_records) return pass->records + trained->gradient_at;
    float *gradient = pass->trainer->shards[pass->shard] + trained->gradient_at;
    int size = mx_packing_size(&pass->trainer->network->plan.layers[index].trained);
    if (first) memset(gradient, 0, (size_t)size * sizeof *gradient);
    return gradient;
}

static void run_backward(sample_pass *pass) {
    const mx_trainer *trainer = pass->trainer;
    const mx_plan *plan = &trainer->network->plan;
    for (int i = plan->layer_count - 1; i >= 0; i--) {
        if (!pass->started[i]) continue;
        const mx_layer *layer = &plan->layers[i];
        mx_call call = mx_runner_call(pass->worker->runner, i);
        mx_gradients gradients = {
            .a = gradient_of(pass, layer->inputs[0]),
            .b = gradient_of(pass, layer->inputs[1]),
            .out = gradient_of(pass, i),
            .weights = weight_gradient_of(pass, i),
        };
        if (gradients.a.data || gradients.b.data || gradients.weights)
            mx_operation_of(trainer->network, layer)->backward(&call, &gradients);
    }
}

static void learn_from_sample(const batch_job *job, int shard, int sample, int worker_index) {
    mx_trainer *trainer = job->trainer;
    const mx_worker *worker = &trainer->workers[worker_index];
    worker->runner->seed = mx_sample_seed(job->seed, sample);
    mx_runner_run_sample(worker->runner, job->batch, sample, worker_index);

    int last = trainer->network->plan.layer_count - 1;
    int width = mx_shape_size(mx_network_shape(trainer->network, last));
    float *derivatives = worker->loss_gradient;
    memset(derivatives, 0, (size_t)width * sizeof *derivatives);
    trainer->losses[sample] =
        job->loss(job->batch->context, sample, mx_runner_output(worker->runner, last), derivatives);
    for (int i = 0; i < width; i++)
        derivatives[i] = fabsf(derivatives[i]) < LEAST_DERIVATIVE
                             ? 0
                             : derivatives[i] / (float)job->batch->count;

    sample_pass pass = {.trainer = trainer,
                        .worker = worker,
                        .shard = shard,
                        .records = trainer->records + (ptrdiff_t)sample * trainer->records_size};
    memset(pass.records, 0, (size_t)trainer->records_size * sizeof *pass.records);
    mx_tensor gradient = gradient_of(&pass, last);
    if (gradient.data) mx_tensor_write(gradient, derivatives);
    run_backward(&pass);
}

/* Shards interleave, which evens out their work where samples come sorted by kind. */
static void learn_from_shard(void *context, int shard, int worker) {
    const batch_job *job = context;
    for (int sample = shard; sample < job->batch->count; sample += MX_SHARDS)
        learn_from_sample(job, shard, sample, worker);
}

static void sum_block(void *context, int index, int worker) {
    (void)worker;
    const batch_job *job = context;
    const mx_trainer *trainer = job->trainer;
    mx_weight_block *block = &trainer->blocks[index];
    const mx_trained_layer *trained = &trainer->layers[block->layer];
    const mx_layer *layer = &trainer->network->plan.layers[block->layer];
    int offset = mx_block_offset(block, &layer->trained),
        count = block->row_count * layer->trained.width;
    float *gradient = trainer->state.gradient + layer->trained.at + offset;

    if (!mx_layer_was_reached(trained)) {
        memset(gradient, 0, (size_t)count * sizeof *gradient);
        block->sum_squares = 0;
        return;
    }
    if (trained->has_records) {
        mx_records records = {&layer->trained, trainer->records + trained->gradient_at,
                              trainer->records_size, job->batch->count};
        trainer->network->operations.of[layer->op].sum_records(&records, block->first_row,
                                                               block->row_count, gradient);
    } else {
        const float *parts[MX_SHARDS];
        int part_count = 0;
        for (int shard = 0; shard < MX_SHARDS; shard++)
            if (trained->reached[shard])
                parts[part_count++] = trainer->shards[shard] + trained->gradient_at + offset;
        trainer->kernels->add_up(parts, part_count, count, gradient);
    }
    block->sum_squares = trainer->kernels->sum_squares(gradient, count);
}

float mx_trainer_backpropagate(mx_trainer *trainer, const mx_batch *batch, mx_loss *loss) {
    for (int i = 0; i < trainer->network->plan.layer_count; i++)
        memset(trainer->layers[i].reached, 0, sizeof trainer->layers[i].reached);
    batch_job job = {trainer, batch, loss, mx_random_bits(&trainer->random)};
    mx_parallel_for(&trainer->parallel, learn_from_shard, &job,
                    mx_min_int(batch->count, MX_SHARDS));
    mx_parallel_for(&trainer->parallel, sum_block, &job, trainer->block_count);

    double sum = 0;
    for (int sample = 0; sample < batch->count; sample++) sum += trainer->losses[sample];
    return (float)(sum / batch->count);
}
