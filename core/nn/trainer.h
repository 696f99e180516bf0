/* Trains a graph's weights. Results are the same to the bit with any number of workers. */
#ifndef MX_NN_TRAINER_H
#define MX_NN_TRAINER_H

#include "nn/network.h"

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

typedef enum { MX_OPTIMISER_SGD, MX_OPTIMISER_ADAMW } mx_optimiser;

/* As PyTorch defines them, except that biases do not decay. Keep one optimiser for a trainer. */
typedef struct {
    mx_optimiser optimiser;
    float rate;
    float momentum;        /* AdamW's beta 1 */
    float square_momentum; /* AdamW's beta 2 */
    float weight_decay;
    float max_norm;     /* a longer gradient is scaled down to it; 0 for no limit */
    float average_keep; /* average = keep * average + (1 - keep) * weights */
} mx_update;

/* Takes a step along the kept gradient, and returns its norm before clipping. Layers that no sample
 * of the batch reached take no step, and no layer does if the norm is not finite. */
float mx_trainer_update(mx_trainer *trainer, const mx_update *update);

typedef enum { MX_TRAINED_WEIGHTS, MX_TRAINED_AVERAGE, MX_TRAINED_GRADIENT } mx_trained;

/* Writes over the weights of `graph`: the one that the trainer was opened with, or a copy. */
void mx_trainer_export(const mx_trainer *trainer, mx_trained what, mx_graph *graph);

/* All that steps have changed, for a trainer that was opened in the same way to go on from. */
size_t mx_trainer_state_bytes(const mx_trainer *trainer);
void mx_trainer_save(const mx_trainer *trainer, uint8_t *state);
void mx_trainer_restore(mx_trainer *trainer, const uint8_t *state);

#endif
