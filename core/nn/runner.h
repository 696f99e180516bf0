/* The insides of networks and runners, which the trainer builds on. */
#ifndef MX_NN_RUNNER_H
#define MX_NN_RUNNER_H

#include "nn/network.h"
#include "nn/operations.h"

struct mx_network {
    mx_plan plan;
    mx_operations operations;
    float *weights;
    bool training; /* runners keep every layer's values, and dropout drops */
};

struct mx_runner {
    const mx_network *network;
    float *values, *outputs, *inputs, *scratch;
    bool present[MX_MAX_NODES];
    uint64_t seed; /* of this sample's dropout */
};

bool mx_network_prepare(const mx_graph *graph, mx_simd simd, bool training, mx_network **network,
                        mx_error *error);

/* A layer's operands, as the last run left them. */
mx_call mx_runner_call(const mx_runner *runner, int index);
void mx_runner_run_sample(mx_runner *runner, const mx_batch *batch, int sample, int worker);

#endif
