/* Trains a graph's weights. Results are the same to the bit with any number of workers. */
#ifndef MX_NN_TRAINER_H
#define MX_NN_TRAINER_H

#include "base/parallel.h"
#include "base/random.h"
#include "nn/network.h"
#include "nn/update.h"

typedef struct mx_trainer mx_trainer;

typedef struct {
    mx_simd simd;
    mx_parallel parallel;
    int max_batch;
    uint64_t seed;      /* for dropout */
    const bool *frozen; /* for each node, whether its weights stay as they are; NULL for none */
} mx_trainer_settings;

/* Copies the graph's weights. The loss is a function of the graph's last node. */
bool mx_trainer_open(const mx_graph *graph, const mx_trainer_settings *settings,
                     mx_trainer **trainer, mx_error *error);
void mx_trainer_close(mx_trainer *trainer);

/* Returns a sample's loss, and writes its derivative by each logit to `gradient`, which arrives as
 * zeros. Runs on the workers' threads, with the batch's context. */
typedef float mx_loss(void *context, int sample, const float *logits, float *gradient);

/* Runs from 1 to `max_batch` samples forward and backward. Keeps the gradient of their mean loss,
 * and returns that loss. */
float mx_trainer_backpropagate(mx_trainer *trainer, const mx_batch *batch, mx_loss *loss);

/* Takes a step along the kept gradient, and returns its norm before clipping. Layers that no sample
 * of the batch reached take no step, and no layer does if the norm is not finite. */
float mx_trainer_update(mx_trainer *trainer, const mx_update *update);

typedef enum {
    MX_TRAINED_WEIGHTS,
    MX_TRAINED_AVERAGE,
    MX_TRAINED_GRADIENT,
    MX_TRAINED_VELOCITY,
    MX_TRAINED_SQUARES,
} mx_trained;

/* Writes over the weights of `graph`: the one that the trainer was opened with, or a copy. */
void mx_trainer_export(const mx_trainer *trainer, mx_trained what, mx_graph *graph);

/* All that steps have changed, for a trainer that was opened in the same way to go on from. */
size_t mx_trainer_state_bytes(const mx_trainer *trainer);
void mx_trainer_save(const mx_trainer *trainer, uint8_t *state);
/* Changes nothing if it refuses the state. */
bool mx_trainer_restore(mx_trainer *trainer, const uint8_t *state, mx_error *error);

/* The parts of that state, for another device to take over and hand back. */
void mx_trainer_import(mx_trainer *trainer, mx_trained what, const mx_graph *graph);
int *mx_trainer_steps(mx_trainer *trainer, int node);
/* Each batch draws one seed from it. */
mx_random *mx_trainer_random(mx_trainer *trainer);

/* A sample's dropout at a node is that node's stream of this seed. */
static inline uint64_t mx_sample_seed(uint64_t batch_seed, int sample) {
    mx_random random = mx_random_stream(batch_seed, (uint64_t)sample);
    return mx_random_bits(&random);
}

#endif
