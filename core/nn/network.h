/* Runs a graph. A network is immutable, and threads may share it; a runner holds the values of one
 * stream, and allocates nothing after it opens. */
#ifndef MX_NN_NETWORK_H
#define MX_NN_NETWORK_H

#include "nn/graph.h"

typedef struct mx_network mx_network;
typedef struct mx_runner mx_runner;

/* Fuses layers, packs weights and plans memory. The graph may be freed afterwards. */
bool mx_network_open(const mx_graph *graph, mx_simd simd, mx_network **network, mx_error *error);
void mx_network_close(mx_network *network);
mx_shape mx_network_shape(const mx_network *network, int node);

/* The network must outlive the runner. */
bool mx_runner_open(const mx_network *network, mx_runner **runner, mx_error *error);
void mx_runner_close(mx_runner *runner);
/* Takes a pointer for each input of the graph. NULL makes that input absent, and with it every node
 * that depends on it, up to a CONCAT; those cost no time. */
void mx_runner_run(mx_runner *runner, const float *const *inputs);
/* The values of a node marked `is_output`, until the next run. Zeros if it was absent, and NULL if
 * it is not marked. */
const float *mx_runner_output(const mx_runner *runner, int node);

/* Samples that are made and used on the workers' threads, several at a time. */
typedef struct {
    int count;
    void *context;
    /* `inputs` arrives pointing at a buffer for each input. Fill it, or point at values of your own
     * that last until this worker's next call, or set it to NULL to make the input absent. */
    void (*load)(void *context, int sample, int worker, float **inputs);
} mx_batch;

#endif
