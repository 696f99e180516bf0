/* The launches of a step. Grids are sized for full batches, and blocks without work leave at once,
 * so one CUDA graph serves every step. */
#include "cuda/network.h"

#include "base/scalar.h"
#include "nn/idsscnn.h"

static void launch(const mx_card_network *network, mx_cuda_kernel kernel, int x, int y,
                   const void *arguments) {
    mx_link_launch(network->link, kernel, (mx_grid){x, y, network->batch.folds}, arguments);
}

static void launch_views(const mx_card_network *network) {
    const mx_card_layout *layout = &network->layout;
    const mx_view_arguments arguments = {
        network->batch, network->view_scratch,
        layout->nodes[layout->stream_nodes[MX_STREAM_SPATIAL]].tensor.values,
        layout->nodes[layout->stream_nodes[MX_STREAM_TEMPORAL]].tensor.values};
    mx_link_launch(network->link, MX_KERNEL_make_views, (mx_grid){network->view_blocks, 1, 1},
                   &arguments);
    launch(network, MX_KERNEL_take_attendance, 1, 1, &network->batch);
}

/* ---- Convolutions and dense layers ---- */

/* One direction of a window. */
typedef struct {
    int taps, stride, dilation, padding;
} reach;

static mx_axis forward_axis(reach window, int places) {
    return (mx_axis){.places = places,
                     .origin = -window.padding,
                     .stride = window.stride,
                     .taps = window.taps,
                     .tap_step = window.dilation,
                     .tap_skip = 1,
                     .target_step = 1};
}

/* For the input's pixels from `first` on, a stride apart: the taps that meet them. */
static mx_axis backward_axis(reach window, int size, int first) {
    mx_axis axis = {.places = mx_blocks_for(size - first, window.stride),
                    .stride = 1,
                    .first_target = first,
                    .target_step = window.stride};
    for (int tap = 0; tap < window.taps; tap++) {
        const int shift = first + window.padding - tap * window.dilation;
        if (shift % window.stride != 0) continue;
        if (axis.taps == 0) {
            axis.first_tap = tap;
            axis.origin = shift / window.stride;
        } else if (axis.taps == 1) {
            axis.tap_skip = tap - axis.first_tap;
            axis.tap_step = shift / window.stride - axis.origin;
        }
        axis.taps++;
    }
    return axis;
}

static mx_sweep sweep_of(mx_axis y, mx_axis x) {
    return (mx_sweep){y, x, mx_divisor_of(y.places * x.places), mx_divisor_of(x.places),
                      mx_divisor_of(x.taps)};
}

typedef struct {
    mx_product_arguments arguments; /* with the forward sweep */
    reach down, across;
} convolution;

/* A dense layer is a 1 x 1 convolution of one long pixel. */
static convolution convolution_of(const mx_card_network *network, const mx_card_node *node,
                                  mx_card_tensor in) {
    mx_window window = node->window;
    if (node->op == MX_OP_DENSE) {
        window = (mx_window){.height = 1, .width = 1, .stride = 1, .dilation = 1};
        in.height = in.width = 1;
        in.chunks = in.size;
    }
    const reach down = {window.height, window.stride, window.dilation, window.top};
    const reach across = {window.width, window.stride, window.dilation, window.left};
    const mx_learning_arguments *all = &network->learning;
    const mx_card_tensor *out = &node->tensor;
    const mx_product_arguments arguments = {
        .batch = network->batch,
        .in = in,
        .out = *out,
        .sweeps = {sweep_of(forward_axis(down, out->height), forward_axis(across, out->width))},
        .sweep_count = 1,
        .kernel_width = window.width,
        .rounded = all->rounded + node->layer.at / MX_CHUNK,
        .bias = all->weights + node->layer.bias_at,
        .partials = node->layer.learns ? all->partials + node->layer.partials_at : NULL,
        .weights_size = all->weights_size,
        .partials_size = all->partials_size,
    };
    return (convolution){arguments, down, across};
}

/* In kernels.def, the wide kernel follows the narrow one. */
static void launch_product(const mx_card_network *network, mx_cuda_kernel narrow,
                           const mx_product_arguments *arguments, int rows, int slices) {
    const mx_card_tensor *target =
        narrow == MX_KERNEL_convolve_back_narrow ? &arguments->in : &arguments->out;
    const int columns = target->chunks.value * MX_CHUNK;
    const bool is_wide = columns > MX_NARROW_TILE;
    launch(network, (mx_cuda_kernel)(narrow + is_wide),
           mx_blocks_for(rows, MX_TILE_ROWS) * arguments->sweep_count,
           mx_blocks_for(columns, is_wide ? MX_WIDE_TILE : MX_NARROW_TILE) * slices, arguments);
}

static void launch_convolution(const mx_card_network *network, const mx_card_node *node) {
    const convolution layer =
        convolution_of(network, node, network->layout.nodes[node->inputs[0]].tensor);
    launch_product(network, MX_KERNEL_convolve_narrow, &layer.arguments,
                   network->batch.max_batch * node->layer.pixels, 1);
}

static void launch_weight_gradient(const mx_card_network *network, const mx_card_node *node) {
    const convolution layer =
        convolution_of(network, node, network->layout.nodes[node->inputs[0]].tensor);
    launch_product(network, MX_KERNEL_correlate_narrow, &layer.arguments,
                   node->layer.size / (node->tensor.chunks.value * MX_CHUNK),
                   mx_blocks_for(network->batch.max_batch * node->layer.pixels, MX_SLICE_PIXELS));
}

static void launch_input_gradient(const mx_card_network *network, const mx_card_node *node,
                                  mx_card_tensor input) {
    convolution layer = convolution_of(network, node, input);
    mx_product_arguments *arguments = &layer.arguments;
    arguments->sweep_count = 0;
    for (int y = 0; y < layer.down.stride; y++)
        for (int x = 0; x < layer.across.stride; x++)
            arguments->sweeps[arguments->sweep_count++] =
                sweep_of(backward_axis(layer.down, arguments->in.height, y),
                         backward_axis(layer.across, arguments->in.width, x));
    launch_product(network, MX_KERNEL_convolve_back_narrow, arguments,
                   network->batch.max_batch * arguments->sweeps[0].places.value, 1);
}

/* ---- The other layers ---- */

static mx_layer_arguments layer_arguments(const mx_card_network *network, int index) {
    const mx_card_node *node = &network->layout.nodes[index];
    mx_layer_arguments arguments = {
        .batch = network->batch, .out = node->tensor, .op = node->op, .node = index};
    if (network->layout.learning != MX_LEARNS_NOTHING)
        arguments.drop_share = (float)node->drop_percent / 100;
    for (int side = 0; side < 2 && node->inputs[side] >= 0; side++)
        arguments.inputs[side] = network->layout.nodes[node->inputs[side]].tensor;
    return arguments;
}

static void launch_layer(const mx_card_network *network, mx_cuda_kernel kernel,
                         const mx_layer_arguments *arguments, const mx_card_tensor *covered) {
    const int chunks = network->batch.max_batch * covered->size.value;
    launch(network, kernel, mx_blocks_for(chunks, mx_kernel_threads(kernel)), 1, arguments);
}

/* ---- A step ---- */

static void launch_forward(const mx_card_network *network) {
    for (int i = 0; i < network->layout.node_count; i++) {
        const mx_card_node *node = &network->layout.nodes[i];
        if (node->layer.size > 0) {
            launch_convolution(network, node);
        } else if (node->op != MX_OP_INPUT) {
            const mx_layer_arguments arguments = layer_arguments(network, i);
            if (node->op == MX_OP_MEAN_MAX)
                launch_layer(network, MX_KERNEL_mean_max, &arguments, arguments.inputs);
            else
                launch_layer(network, MX_KERNEL_run_layer, &arguments, &arguments.out);
        }
    }
}

/* Readers write a node's gradient from the last to the first, who applies its ReLU. */
static mx_card_tensor gradient_target(const mx_card_network *network, int reader, int side,
                                      bool *written) {
    const int *inputs = network->layout.nodes[reader].inputs;
    const mx_card_node *input = &network->layout.nodes[inputs[side]];
    mx_card_tensor target = input->tensor;
    target.adds = written[inputs[side]];
    target.masks = target.relu && input->first_reader == reader;
    written[inputs[side]] = true;
    return target;
}

static void launch_node_back(const mx_card_network *network, int index, bool *written) {
    const mx_card_node *nodes = network->layout.nodes, *node = &nodes[index];
    if (node->layer.learns) launch_weight_gradient(network, node);
    bool wanted[2];
    for (int side = 0; side < 2; side++)
        wanted[side] = node->inputs[side] >= 0 && nodes[node->inputs[side]].needs_gradient;
    if (node->layer.size > 0) {
        if (wanted[0])
            launch_input_gradient(network, node, gradient_target(network, index, 0, written));
        return;
    }
    mx_layer_arguments arguments = layer_arguments(network, index);
    for (int side = 0; side < 2; side++)
        if (wanted[side]) arguments.inputs[side] = gradient_target(network, index, side, written);
    if (node->op == MX_OP_MEAN_MAX) {
        if (node->needs_gradient)
            launch_layer(network, MX_KERNEL_mean_max_back, &arguments, arguments.inputs);
        return;
    }
    for (arguments.side = 0; arguments.side < 2; arguments.side++)
        if (wanted[arguments.side])
            launch_layer(network, MX_KERNEL_run_layer_back, &arguments,
                         &arguments.inputs[arguments.side]);
}

void mx_launch_step(const mx_card_network *network) {
    const mx_card_layout *layout = &network->layout;
    launch_views(network);
    launch_forward(network);
    if (layout->learning == MX_LEARNS_NOTHING) return;

    const mx_learning_arguments *learning = &network->learning;
    mx_loss_arguments loss = {network->batch, layout->nodes[layout->node_count - 1].tensor,
                              network->loss_scratch, learning->states};
    loss.logits.masks = loss.logits.relu;
    launch(network, MX_KERNEL_judge_logits, 1, 1, &loss);
    bool written[MX_MAX_NODES] = {0};
    for (int i = layout->node_count - 1; i >= 0; i--) launch_node_back(network, i, written);
    launch(network, MX_KERNEL_sum_partials, layout->block_count, 1, learning);
    launch(network, MX_KERNEL_plan_update, 1, 1, learning);
    launch(network, MX_KERNEL_update_weights, layout->block_count, 1, learning);
}
