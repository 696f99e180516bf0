#include "fuzz/support/fuzz.h"

#include "support/graphs.h"
#include "train/checkpoint.h"

enum { SIDE = 3 };

static mx_graph graph;

static mx_trainer *open_trainer(void) {
    const mx_trainer_settings settings = {.simd = mx_best_simd(), .max_batch = 1};
    mx_trainer *trainer;
    mx_error error;
    allow_vector_loads(true);
    require(mx_trainer_open(&graph, &settings, &trainer, &error));
    allow_vector_loads(false);
    return trainer;
}

static void load(void *context, int sample, int worker, float **inputs) {
    (void)context, (void)sample, (void)worker;
    for (int i = 0; i < SIDE * SIDE; i++) inputs[0][i] = (float)i;
}

static float loss(void *context, int sample, const float *logits, float *gradient) {
    (void)context, (void)sample;
    return gradient[0] = logits[0];
}

static void take_step(mx_trainer *trainer) {
    mx_trainer_backpropagate(trainer, &(mx_batch){.count = 1, .load = load}, loss);
    mx_trainer_update(trainer, &(mx_update){MX_OPTIMISER_ADAMW, 0.01F, 0.9F, 0.99F, 0.1F, 1, 0.5F});
}

void seed_checkpoint(void) {
    int node = add_window(&graph, MX_OP_CONVOLUTION, add_input(&graph, SIDE, SIDE, 1), 2, 2, 1);
    node = add_node(&graph, (mx_node){.op = MX_OP_DROPOUT, .inputs = {node}, .drop_percent = 30});
    add_node(
        &graph,
        (mx_node){.op = MX_OP_DENSE, .inputs = {node}, .shape.channels = 2, .is_output = true});
    mx_trainer *trainer = open_trainer();
    take_step(trainer);
    mx_error error;
    require(mx_checkpoint_write("input.training", &(mx_checkpoint){1, 0.5F, 1, false}, trainer,
                                &error));
    add_seed_from("input.training");
    mx_trainer_close(trainer);
}

/* Training goes on from a checkpoint that opens, and its weights are taken out. */
void fuzz_checkpoint(fuzz_input input) {
    mx_trainer *trainer = open_trainer();
    mx_checkpoint checkpoint;
    mx_graph trained = {0};
    mx_error error = {0};
    const char *path = save_as("input.training", input);
    if (succeeded(mx_checkpoint_read(path, &checkpoint, trainer, &error), &error)) {
        require(checkpoint.epochs_done > 0);
        take_step(trainer);
        require(mx_graph_copy(&graph, MX_WEIGHTS_F16, &trained, &error));
        mx_trainer_export(trainer, MX_TRAINED_AVERAGE, &trained);
    }
    mx_graph_free(&trained);
    mx_trainer_close(trainer);
}
