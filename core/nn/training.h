/* The insides of a trainer.
 *
 * A batch is cut into shards by its size alone. A worker takes a shard's samples through the
 * network in turn, and adds their gradients to the shard's own; shards are then summed in order. So
 * no sum depends on which worker ran what. */
#ifndef MX_NN_TRAINING_H
#define MX_NN_TRAINING_H

#include "nn/optimiser_kernels.h"
#include "nn/runner.h"

/* More shards can keep more workers busy; each costs a pass over the convolutions' weights. */
enum { MX_SHARDS = 16 };

typedef struct {
    bool learns;
    bool needs_gradient; /* it or a layer before it learns */
    bool has_records;    /* its gradient is in each sample's record, not in each shard */
    bool reached[MX_SHARDS];
    int gradient_at; /* in a shard, or in a sample's records */

    int steps;
} mx_trained_layer;

/* The unit of work on weights: some rows of a layer's packing, or its bias. */
typedef struct {
    int layer, first_row, row_count;
    float sum_squares; /* of the gradient */
} mx_weight_block;

typedef struct {
    mx_runner *runner;
    float *gradients; /* of the layers' values; each lives as long as a value does in inference */
    float *loss_gradient;
} mx_worker;

struct mx_trainer {
    mx_network *network;
    const mx_optimiser_kernels *kernels;
    mx_parallel parallel;
    mx_random random;

    mx_trained_layer *layers;
    mx_weight_block *blocks;
    int block_count;
    mx_worker *workers;

    mx_optimiser_state state; /* its weights are the network's */

    float *shards[MX_SHARDS];
    float *records, *losses; /* by sample */
    int shard_size, records_size;
};

static inline bool mx_layer_was_reached(const mx_trained_layer *layer) {
    for (int shard = 0; shard < MX_SHARDS; shard++)
        if (layer->reached[shard]) return true;
    return false;
}

/* Where a block starts within its layer's weights. */
static inline int mx_block_offset(const mx_weight_block *block, const mx_packing *packing) {
    return block->first_row * packing->width;
}

#endif
