#include "base/memory.h"
#include "base/scalar.h"
#include "nn/training.h"

#include <math.h>
#include <string.h>

/* Weights in a block: few enough to share out evenly, and to be summed in the first-level cache. */
enum { BLOCK_FLOATS = 4096 };

static bool describe_layer(mx_trainer *trainer, int index, bool frozen, mx_error *error) {
    const mx_layer *layer = &trainer->network->plan.layers[index];
    const mx_operation *operation = &trainer->network->operations.of[layer->op];
    mx_trained_layer *trained = &trainer->layers[index];
    trained->learns = trained->needs_gradient = layer->packing.depth > 0 && !frozen;
    trained->has_records = operation->sum_records != NULL;
    for (int side = 0; side < 2; side++)
        if (layer->inputs[side] >= 0 && trainer->layers[layer->inputs[side]].needs_gradient)
            trained->needs_gradient = true;
    if (trained->needs_gradient && !operation->backward)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "node %d (%s) has no backward pass; freeze it and the nodes before it",
                       index, mx_op_name(layer->op));

    if (!trained->learns) return true;
    if (trained->has_records)
        return mx_reserve(mx_record_size(&layer->trained), &trainer->records_size,
                          &trained->gradient_at, error);
    return mx_reserve(mx_packing_size(&layer->trained), &trainer->shard_size, &trained->gradient_at,
                      error);
}

static bool list_blocks(mx_trainer *trainer, mx_error *error) {
    const mx_plan *plan = &trainer->network->plan;
    size_t capacity = 0;
    for (int i = 0; i < plan->layer_count; i++) {
        const mx_packing *packing = &plan->layers[i].trained;
        for (int row = 0; trainer->layers[i].learns && row <= packing->depth;) {
            mx_weight_block *blocks =
                mx_grow(trainer->blocks, &capacity, (size_t)trainer->block_count + 1,
                        sizeof *blocks, error);
            if (!blocks) return false;
            int count =
                mx_max_int(mx_min_int(BLOCK_FLOATS / packing->width, packing->depth - row), 1);
            blocks[trainer->block_count++] =
                (mx_weight_block){.layer = i, .first_row = row, .row_count = count};
            trainer->blocks = blocks;
            row += count;
        }
    }
    return true;
}

static bool allocate(float **floats, int count, mx_error *error) {
    *floats = mx_allocate((size_t)count, sizeof(float), error);
    return *floats != NULL;
}

static bool allocate_state(mx_trainer *trainer, int max_batch, mx_error *error) {
    int size = trainer->network->plan.weights_size;
    mx_optimiser_state *state = &trainer->state;
    state->weights = trainer->network->weights;
    trainer->records =
        mx_allocate((size_t)max_batch, (size_t)trainer->records_size * sizeof(float), error);
    bool allocated =
        trainer->records && allocate(&trainer->losses, max_batch, error) &&

        allocate(&state->gradient, size, error) && allocate(&state->average, size, error) &&
        allocate(&state->velocity, size, error) && allocate(&state->squares, size, error);
    for (int shard = 0; shard < mx_min_int(max_batch, MX_SHARDS) && allocated; shard++)
        allocated = allocate(&trainer->shards[shard], trainer->shard_size, error);
    if (allocated) memcpy(state->average, state->weights, (size_t)size * sizeof(float));
    return allocated;
}

static bool open_workers(mx_trainer *trainer, mx_error *error) {
    const mx_network *network = trainer->network;
    int count = mx_parallel_workers(&trainer->parallel);
    int logits = mx_shape_size(mx_network_shape(network, network->plan.layer_count - 1));
    trainer->workers = mx_allocate((size_t)count, sizeof *trainer->workers, error);
    for (int i = 0; i < count && trainer->workers; i++) {
        mx_worker *worker = &trainer->workers[i];
        if (!mx_runner_open(network, &worker->runner, error) ||
            !allocate(&worker->gradients, network->plan.shared_size, error) ||
            !allocate(&worker->loss_gradient, logits, error))
            return false;
    }
    return trainer->workers != NULL;
}

static bool fill_trainer(mx_trainer *trainer, const mx_graph *graph,
                         const mx_trainer_settings *settings, mx_error *error) {
    if (!mx_network_prepare(graph, settings->simd, true, &trainer->network, error)) return false;
    trainer->layers = mx_allocate((size_t)graph->node_count, sizeof *trainer->layers, error);
    if (!trainer->layers) return false;
    for (int i = 0; i < graph->node_count; i++)
        if (!describe_layer(trainer, i, settings->frozen && settings->frozen[i], error))
            return false;
    return list_blocks(trainer, error) && allocate_state(trainer, settings->max_batch, error) &&
           open_workers(trainer, error);
}

bool mx_trainer_open(const mx_graph *graph, const mx_trainer_settings *settings,
                     mx_trainer **trainer, mx_error *error) {
    *trainer = NULL;
    if (settings->max_batch < 1)
        return mx_fail(error, MX_ERROR_ARGUMENT, "expected batches of at least 1 sample, got %d",
                       settings->max_batch);
    mx_trainer *made = mx_allocate(1, sizeof *made, error);
    if (!made) return false;
    made->kernels = MX_PICK_KERNELS(mx_optimiser_kernels, settings->simd);
    made->parallel = settings->parallel;
    made->random = mx_random_stream(settings->seed, 0);
    if (!fill_trainer(made, graph, settings, error)) {
        mx_trainer_close(made);
        return false;
    }
    *trainer = made;
    return true;
}

void mx_trainer_close(mx_trainer *trainer) {
    if (!trainer) return;
    for (int i = 0; trainer->workers && i < mx_parallel_workers(&trainer->parallel); i++) {
        mx_runner_close(trainer->workers[i].runner);
        mx_free(trainer->workers[i].gradients);
        mx_free(trainer->workers[i].loss_gradient);
    }
    for (int shard = 0; shard < MX_SHARDS; shard++) mx_free(trainer->shards[shard]);
    void *owned[] = {trainer->workers,       trainer->layers,         trainer->blocks,
                     trainer->records,       trainer->losses,         trainer->state.gradient,
                     trainer->state.average, trainer->state.velocity, trainer->state.squares};
    for (int i = 0; i < MX_COUNT(owned); i++) mx_free(owned[i]);
    mx_network_close(trainer->network);
    mx_free(trainer);
}

typedef struct {
    mx_trainer *trainer;
    mx_optimiser_step step;
} update_job;

static void update_block(void *context, int index, int worker) {
    (void)worker;
    const update_job *job = context;
    const mx_trainer *trainer = job->trainer;
    const mx_weight_block *block = &trainer->blocks[index];
    const mx_trained_layer *trained = &trainer->layers[block->layer];
    if (!mx_layer_was_reached(trained)) return;
    const mx_packing *packing = &trainer->network->plan.layers[block->layer].trained;
    mx_optimiser_step step = job->step;
    step.number = trained->steps + 1;
    if (block->first_row == packing->depth) step.update.weight_decay = 0;
    trainer->kernels->step(&step, &trainer->state, packing->at + mx_block_offset(block, packing),
                           block->row_count * packing->width);
}

static void finish_layer(void *context, int index, int worker) {
    (void)worker;
    mx_trainer *trainer = context;
    if (!mx_layer_was_reached(&trainer->layers[index])) return;
    trainer->layers[index].steps++;
    const mx_layer *layer = &trainer->network->plan.layers[index];
    if (layer->trained.transposed)
        mx_transpose_weights(&layer->trained, &layer->packing, trainer->state.weights);
}

float mx_trainer_update(mx_trainer *trainer, const mx_update *update) {
    double sum_squares = 0;
    for (int i = 0; i < trainer->block_count; i++) sum_squares += trainer->blocks[i].sum_squares;
    float norm = (float)sqrt(sum_squares);
    if (!isfinite(norm)) return norm;

    update_job job = {trainer, {.update = *update, .gradient_scale = mx_clip_scale(update, norm)}};
    mx_parallel_for(&trainer->parallel, update_block, &job, trainer->block_count);
    mx_parallel_for(&trainer->parallel, finish_layer, trainer, trainer->network->plan.layer_count);
    return norm;
}
