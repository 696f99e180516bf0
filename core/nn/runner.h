/* The insides of networks and runners, which the trainer builds on. */
#ifndef MX_NN_RUNNER_H
#define MX_NN_RUNNER_H

#include "nn/network.h"
#include "nn/operations.h"

struct mx_network {
    mx_plan plan;
    mx_operations operations;
    mx_operation wide_convolution; /* all NULL where the processor has no wide vectors */
    float *weights;
    bool training; /* runners keep every layer's values, and dropout drops */
};

struct mx_runner {
    const mx_network *network;
    float *values, *outputs, *inputs, *scratch;
    bool present[MX_MAX_NODES];
    uint64_t seed; /* of this sample's dropout */
};

static inline const mx_operation *mx_operation_of(const mx_network *network,
                                                  const mx_layer *layer) {
    bool wide = layer->fills_wide && network->wide_convolution.forward;
    return wide ? &network->wide_convolution : &network->operations.of[layer->op];
}

bool mx_network_prepare(const mx_graph *graph, mx_simd simd, bool training, mx_network **network,
                        mx_error *error);

/* A layer's operands, as the last run left them. */
mx_call mx_runner_call(const mx_runner *runner, int index);
void mx_runner_run_sample(mx_runner *runner, const mx_batch *batch, int sample, int worker);

#endif
