#include "cuda/layout.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "nn/idsscnn.h"
#include "nn/plan.h"

mx_divisor mx_divisor_of(int value) {
    const uint64_t by = (uint64_t)mx_max_int(value, 1);
    uint32_t shift = 0;
    while ((uint64_t)1 << shift < by) shift++;
    return (mx_divisor){value, (uint32_t)(((((uint64_t)1 << shift) - by) << 32) / by + 1), shift};
}

static mx_card_tensor tensor_of(const mx_node *node) {
    const mx_shape shape = node->shape;
    const int chunks = mx_blocks_for(shape.channels, MX_CHUNK);
    return (mx_card_tensor){.height = shape.height,
                            .width = shape.width,
                            .channels = shape.channels,
                            .chunks = mx_divisor_of(chunks),
                            .size = mx_divisor_of(shape.height * shape.width * chunks),
                            .relu = node->relu && node->kernel.count > 0};
}

/* The kernels do all that IDSSCNN is made of. */
static bool has_kernel(const mx_card_node *nodes, const mx_card_node *node) {
    if (node->op == MX_OP_INPUT) return true;
    const mx_card_node *a = &nodes[node->inputs[0]];
    const mx_card_tensor *b = node->inputs[1] < 0 ? &a->tensor : &nodes[node->inputs[1]].tensor;
    const bool are_whole = a->tensor.channels % MX_CHUNK == 0 && b->channels % MX_CHUNK == 0;
    const bool come_together = a->tensor.needs_appearance == b->needs_appearance;
    switch (node->op) {
    case MX_OP_CONVOLUTION:
        return !a->needs_gradient || node->window.stride * node->window.stride <= MX_MAX_SWEEPS;
    case MX_OP_CONCAT:
        return are_whole;
    case MX_OP_MEAN_MAX:
        return are_whole && come_together;
    case MX_OP_SCALE:
        return come_together;
    case MX_OP_DENSE:
    case MX_OP_POOL_PIXELS:
    case MX_OP_POOL_CHANNELS:
    case MX_OP_SUM_PIXELS:
    case MX_OP_SIGMOID:
    case MX_OP_DROPOUT:
        return true;
    default:
        return false;
    }
}

static bool place_weights(mx_card_layout *layout, mx_card_node *node, mx_error *error) {
    const mx_card_tensor *in = &layout->nodes[node->inputs[0]].tensor, *out = &node->tensor;
    const int64_t depth_chunks =
        node->op == MX_OP_DENSE
            ? in->size.value
            : node->window.height * node->window.width * (int64_t)in->chunks.value;
    const int64_t chunk_of_rows = (int64_t)MX_CHUNK * out->chunks.value * MX_CHUNK;
    mx_card_layer *layer = &node->layer;
    if (!mx_reserve((depth_chunks + 1) * chunk_of_rows, &layout->weights_size, &layer->at, error))
        return false;
    layer->size = (int)((depth_chunks + 1) * chunk_of_rows);
    layer->bias_at = layer->at + (int)(depth_chunks * chunk_of_rows);
    layer->pixels = out->height * out->width;
    layer->needs_appearance = out->needs_appearance;
    if (!layer->learns) return true;
    layout->block_count += mx_blocks_for(layer->size, MX_BLOCK_WEIGHTS);
    const int64_t slices = mx_blocks_for(layout->max_batch * layer->pixels, MX_SLICE_PIXELS);
    return mx_reserve(slices * layer->size, &layout->partials_size, &layer->partials_at, error);
}

static bool describe_node(mx_card_layout *layout, const mx_node *from, int index, mx_error *error) {
    mx_card_node *node = &layout->nodes[index];
    const bool is_free =
        layout->learning == MX_LEARNS_ALL ||
        (layout->learning == MX_LEARNS_LAST_LAYER && index == layout->node_count - 1);
    *node = (mx_card_node){.op = from->op,
                           .inputs = {-1, -1},
                           .window = from->window,
                           .drop_percent = from->drop_percent,
                           .first_reader = -1,
                           .tensor = tensor_of(from),
                           .layer.learns = is_free && from->kernel.count > 0};
    node->needs_gradient = node->layer.learns;
    node->tensor.needs_appearance = index == layout->stream_nodes[MX_STREAM_SPATIAL];
    for (int side = 0; side < mx_op_input_count(from->op); side++) {
        mx_card_node *input = &layout->nodes[node->inputs[side] = from->inputs[side]];
        if (input->first_reader < 0) input->first_reader = index;
        node->needs_gradient |= input->needs_gradient;
        node->tensor.needs_appearance |= input->tensor.needs_appearance && from->op != MX_OP_CONCAT;
    }
    if (!has_kernel(layout->nodes, node))
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "node %d (%s) of this network cannot run on a card; use --device cpu", index,
                       mx_op_name(node->op));
    return from->kernel.count == 0 || place_weights(layout, node, error);
}

bool mx_card_layout_make(const mx_graph *graph, mx_learning learning, int max_batch,
                         mx_card_layout *layout, mx_error *error) {
    *layout = (mx_card_layout){
        .node_count = graph->node_count, .learning = learning, .max_batch = max_batch};
    if (max_batch > MX_MAX_CARD_BATCH)
        return mx_fail(error, MX_ERROR_LIMIT, "a card takes batches of up to %d clips, got %d",
                       MX_MAX_CARD_BATCH, max_batch);
    layout->nodes = mx_allocate((size_t)graph->node_count, sizeof *layout->nodes, error);
    if (!layout->nodes) return false;
    for (int i = 0, stream = 0; i < graph->node_count; i++)
        if (graph->nodes[i].op == MX_OP_INPUT) layout->stream_nodes[stream++] = i;
    for (int i = 0; i < graph->node_count; i++)
        if (!describe_node(layout, &graph->nodes[i], i, error)) return false;
    for (int i = 0; i < graph->node_count - 1; i++)
        if (layout->nodes[i].first_reader < 0 && layout->nodes[i].op != MX_OP_INPUT)
            return mx_fail(error, MX_ERROR_UNAVAILABLE,
                           "node %d of this network leads nowhere, so it cannot run on a card; use "
                           "--device cpu",
                           i);
    return true;
}

void mx_card_layout_free(mx_card_layout *layout) {
    mx_free(layout->nodes);
    *layout = (mx_card_layout){0};
}

/* Copies to the graph's weight if `packs` is false. */
static void move_weight(mx_weights *stored, int index, float *packed, bool packs) {
    if (packs)
        *packed = mx_weights_get(stored, index);
    else
        mx_weights_set(stored, index, *packed);
}

/* It takes a few columns at a time, so that both sides are walked along cache lines. */
static void move_layer(const mx_card_layout *layout, int index, mx_node *stored, float *weights,
                       bool packs) {
    enum { COLUMNS_AT_ONCE = 8 };
    const mx_card_node *node = &layout->nodes[index];
    const mx_card_tensor *in = &layout->nodes[node->inputs[0]].tensor;
    const int columns = node->tensor.channels, depth = stored->kernel.count / columns;
    const int pitch = node->tensor.chunks.value * MX_CHUNK;
    for (int first = 0; first < columns; first += COLUMNS_AT_ONCE) {
        for (int term = 0; term < depth; term++) {
            const int row = term / in->channels * in->chunks.value * MX_CHUNK + term % in->channels;
            for (int column = first; column < mx_min_int(first + COLUMNS_AT_ONCE, columns);
                 column++)
                move_weight(&stored->kernel, column * depth + term,
                            &weights[node->layer.at + row * pitch + column], packs);
        }
    }
    for (int column = 0; column < columns; column++)
        move_weight(&stored->bias, column, &weights[node->layer.bias_at + column], packs);
}

void mx_card_pack(const mx_card_layout *layout, const mx_graph *graph, float *weights) {
    for (int i = 0; i < layout->node_count; i++)
        if (layout->nodes[i].layer.size > 0) move_layer(layout, i, &graph->nodes[i], weights, true);
}

void mx_card_unpack(const mx_card_layout *layout, const float *weights, mx_graph *graph) {
    for (int i = 0; i < layout->node_count; i++)
        if (layout->nodes[i].layer.size > 0)
            move_layer(layout, i, &graph->nodes[i], (float *)weights, false);
}
