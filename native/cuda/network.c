#include "cuda/network.h"

#include "base/memory.h"
#include "base/scalar.h"

enum { VIEW_BLOCKS_EACH = 2 }; /* as many as fit a multiprocessor */

static void place_tensors(mx_card_network *network, mx_card_memory *memory, size_t samples) {
    const mx_card_layout *layout = &network->layout;
    for (mx_card_node *node = layout->nodes; node < layout->nodes + layout->node_count; node++) {
        const bool is_unread = node->op == MX_OP_INPUT && node->first_reader < 0;
        const size_t chunks = is_unread ? 0 : samples * (size_t)node->tensor.size.value;
        node->tensor.values = mx_card_allocate(memory, chunks, sizeof(mx_chunk));
        node->tensor.gradients =
            mx_card_allocate(memory, node->needs_gradient ? chunks : 0, sizeof(mx_chunk));
    }
}

static void place_learning(mx_card_network *network, mx_card_memory *memory, size_t folds) {
    const mx_card_layout *layout = &network->layout;
    const size_t weights = folds * (size_t)layout->weights_size;
    const size_t nodes = (size_t)layout->node_count, blocks = (size_t)layout->block_count;
    mx_learning_arguments *all = &network->learning;
    *all = (mx_learning_arguments){.batch = network->batch,
                                   .node_count = layout->node_count,
                                   .block_count = layout->block_count,
                                   .weights_size = layout->weights_size,
                                   .partials_size = layout->partials_size};
    all->weights = mx_card_allocate_zeros(memory, weights, sizeof(float));
    all->rounded = mx_card_allocate(memory, weights / MX_CHUNK, sizeof(mx_chunk));
    if (layout->learning == MX_LEARNS_NOTHING) return;
    float **arrays[] = {&all->average, &all->gradient, &all->velocity, &all->squares};
    for (int i = 0; i < MX_COUNT(arrays); i++)
        *arrays[i] = mx_card_allocate_zeros(memory, weights, sizeof(float));
    all->partials = mx_card_allocate(memory, folds * (size_t)layout->partials_size, sizeof(float));
    all->layers = mx_card_allocate(memory, nodes, sizeof *all->layers);
    all->blocks = mx_card_allocate(memory, blocks, sizeof *all->blocks);
    all->block_squares = mx_card_allocate(memory, folds * blocks, sizeof(double));
    all->layer_states = mx_card_allocate_zeros(memory, folds * nodes, sizeof *all->layer_states);
    all->states = mx_card_allocate_zeros(memory, folds, sizeof *all->states);
    const size_t logits = (size_t)layout->nodes[nodes - 1].tensor.size.value * MX_CHUNK;
    network->loss_scratch =
        mx_card_allocate(memory, folds * (size_t)layout->max_batch, 2 * logits * sizeof(float));
}

static void place_all(mx_card_network *network, const mx_card_facts *facts, mx_card_memory *memory,
                      int fold_count) {
    const size_t folds = (size_t)fold_count, samples = folds * (size_t)network->layout.max_batch;
    mx_card_batch *batch = &network->batch;
    *batch = (mx_card_batch){.folds = fold_count, .max_batch = network->layout.max_batch};
    batch->steps = mx_card_allocate(memory, folds, sizeof *batch->steps);
    batch->lessons = mx_card_allocate(memory, samples, sizeof *batch->lessons);
    batch->courses = mx_card_allocate(memory, folds, sizeof *batch->courses);
    batch->attendance = mx_card_allocate(memory, folds, sizeof *batch->attendance);
    network->view_blocks = mx_min_int((int)samples, VIEW_BLOCKS_EACH * facts->multiprocessors);
    network->view_scratch =
        mx_card_allocate(memory, (size_t)network->view_blocks, sizeof *network->view_scratch);
    place_tensors(network, memory, samples);
    place_learning(network, memory, folds);
}

size_t mx_card_network_bytes(mx_card_network *network, const mx_link *link, int folds) {
    mx_card_memory tally = {0};
    place_all(network, &link->facts, &tally, folds);
    return tally.bytes;
}

static bool upload_tables(const mx_card_network *network, mx_error *error) {
    const mx_card_layout *layout = &network->layout;
    if (layout->learning == MX_LEARNS_NOTHING) return true;
    const size_t nodes = (size_t)layout->node_count, block_count = (size_t)layout->block_count;
    mx_card_layer *layers = mx_allocate(nodes, sizeof *layers, error);
    mx_card_block *blocks = mx_allocate(block_count, sizeof *blocks, error);
    const bool ok = layers && blocks;
    for (int node = 0, block = 0; ok && node < layout->node_count; node++) {
        const mx_card_layer layer = layers[node] = layout->nodes[node].layer;
        for (int first = 0; layer.learns && first < layer.size; first += MX_BLOCK_WEIGHTS)
            blocks[block++] = (mx_card_block){node, layer.at + first,
                                              mx_min_int(MX_BLOCK_WEIGHTS, layer.size - first)};
    }
    if (ok) {
        mx_link *link = network->link;
        mx_link_upload(link, network->learning.layers, layers, nodes * sizeof *layers);
        mx_link_upload(link, network->learning.blocks, blocks, block_count * sizeof *blocks);
    }
    mx_free(layers);
    mx_free(blocks);
    return ok;
}

static void capture_step(mx_card_network *network) {
    mx_link *link = network->link;
    if (link->status || (link->status = link->runtime->begin_capture())) return;
    mx_launch_step(network);
    const int status = link->runtime->end_capture(&network->graph);
    if (!link->status) link->status = status;
}

bool mx_card_network_open(mx_card_network *network, mx_link *link, int most_folds,
                          mx_error *error) {
    network->link = network->memory.link = link;
    const size_t room = mx_link_room(link);
    int folds = most_folds;
    while (folds > 0 && mx_card_network_bytes(network, link, folds) > room) folds--;
    if (folds == 0)
        return mx_link_refuse(link, "the network", mx_card_network_bytes(network, link, 1), room,
                              error);
    place_all(network, &link->facts, &network->memory, folds);
    network->steps = mx_allocate((size_t)folds, sizeof *network->steps, error);
    network->lessons = mx_allocate((size_t)folds * (size_t)network->batch.max_batch,
                                   sizeof *network->lessons, error);
    if (!network->steps || !network->lessons || !upload_tables(network, error)) return false;
    capture_step(network);
    return mx_link_check(link, error);
}

void mx_card_network_close(mx_card_network *network) {
    mx_card_release(&network->memory);
    if (network->graph) network->link->runtime->drop_graph(network->graph);
    mx_card_layout_free(&network->layout);
    mx_free(network->steps);
    mx_free(network->lessons);
    *network = (mx_card_network){0};
}

void mx_card_round_weights(const mx_card_network *network) {
    const int blocks =
        mx_blocks_for(network->layout.weights_size / 4, mx_kernel_threads(MX_KERNEL_round_weights));
    mx_link_launch(network->link, MX_KERNEL_round_weights,
                   (mx_grid){blocks, 1, network->batch.folds}, &network->learning);
}

void mx_card_start_step(const mx_card_network *network) {
    const mx_card_batch *batch = &network->batch;
    const size_t folds = (size_t)batch->folds;
    mx_link_upload(network->link, batch->steps, network->steps, folds * sizeof *batch->steps);
    mx_link_upload(network->link, batch->lessons, network->lessons,
                   folds * (size_t)batch->max_batch * sizeof *batch->lessons);
    mx_link_replay(network->link, network->graph);
}
