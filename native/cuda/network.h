/* Several folds of one network in a card's memory, and their step as a CUDA graph. */
#ifndef MX_CUDA_NETWORK_H
#define MX_CUDA_NETWORK_H

#include "cuda/layout.h"
#include "cuda/link.h"

typedef struct {
    mx_link *link;
    mx_card_layout layout; /* its tensors point into `memory` */
    mx_card_memory memory;
    mx_card_batch batch;
    mx_view_scratch *view_scratch;
    int view_blocks;
    float *loss_scratch;
    mx_learning_arguments learning; /* only the weights, in a network that learns nothing */
    void *graph;

    /* In the CPU's memory, for the caller to fill before each step. */
    mx_card_step *steps;
    mx_card_lesson *lessons; /* [fold][sample] */
} mx_card_network;

/* The network's layout must be made. It gets as many of the folds as the card has room for, with
 * weights of zero. Close it even if this fails. */
bool mx_card_network_open(mx_card_network *network, mx_link *link, int most_folds, mx_error *error);
void mx_card_network_close(mx_card_network *network);
/* What that would take of the card's memory. */
size_t mx_card_network_bytes(mx_card_network *network, const mx_link *link, int folds);

/* Call it after writing to the weights. */
void mx_card_round_weights(const mx_card_network *network);
/* Starts a step of all folds. Without learning, it ends with the forward pass. */
void mx_card_start_step(const mx_card_network *network);

/* Launches the kernels of that step, in order. */
void mx_launch_step(const mx_card_network *network);

#endif
