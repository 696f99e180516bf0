#include "nn/plan.h"

#include "base/dispatch.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "nn/shapes.h"

enum {
    MAX_BLOCK_FLOATS = MX_MAX_MODEL_BYTES / sizeof(float),
    LINE_FLOATS = MX_ALIGNMENT / sizeof(float)
};

/* Multiplications in a run: 100 times IDSSCNN's. It keeps a small file from asking for hours. */
static const double MAX_WORK = 1e10;

static bool check_size(int64_t floats, mx_error *error) {
    if (floats <= MAX_BLOCK_FLOATS) return true;
    return mx_fail(error, MX_ERROR_LIMIT, "the network needs a block of over %d MiB",
                   MX_MAX_MODEL_BYTES >> 20);
}

bool mx_reserve(int64_t count, int *size, int *at, mx_error *error) {
    if (!check_size(*size + count, error)) return false;
    *at = *size;
    *size += mx_round_up((int)count, LINE_FLOATS);
    return true;
}

static bool place_weights(const mx_graph *graph, int index, mx_plan *plan, mx_error *error) {
    const mx_node *node = &graph->nodes[index];
    if (node->kernel.count == 0) return true;
    bool in_panels = node->op == MX_OP_CONVOLUTION;
    mx_packing *packing = &plan->packings[index];
    packing->depth = node->kernel.count / node->shape.channels;
    packing->width = mx_round_up(node->shape.channels, in_panels ? MX_PANEL : MX_MAX_LANES);
    packing->panel = in_panels ? MX_PANEL : packing->width;
    return mx_reserve((packing->depth + (int64_t)1) * packing->width, &plan->weights_size,
                      &packing->at, error);
}

static mx_activation activation_of(const mx_node *node) {
    if (node->op == MX_OP_PRELU) return MX_PRELU;
    bool takes_relu = node->op == MX_OP_CONVOLUTION || node->op == MX_OP_DENSE;
    return node->op == MX_OP_RELU || (takes_relu && node->relu) ? MX_RELU : MX_LINEAR;
}

static bool is_rectified(const mx_layer *layers, const mx_layer *layer) {
    if (layer->op == MX_OP_DROPOUT) return layers[layer->inputs[0]].rectified;
    if (layer->op == MX_OP_CONCAT || layer->op == MX_OP_MEAN_MAX)
        return layers[layer->inputs[0]].rectified && layers[layer->inputs[1]].rectified;
    return layer->activation == MX_RELU;
}

static bool describe_layers(const mx_graph *graph, mx_plan *plan, mx_error *error) {
    int input_count = 0;
    double work = 0;
    for (int i = 0; i < graph->node_count; i++) {
        if (!place_weights(graph, i, plan, error)) return false;
        const mx_node *node = &graph->nodes[i];
        mx_layer *layer = &plan->layers[i];
        *layer = (mx_layer){
            .op = node->op,
            .inputs = {-1, -1},
            .input_number = node->op == MX_OP_INPUT ? input_count++ : -1,
            .window = node->window,
            .drop_percent = node->drop_percent,
            .activation = activation_of(node),
            .is_output = node->is_output,
            .packing = plan->packings[i],
            .slopes_at = plan->packings[i].at,
            .layout.shape = node->shape,
        };
        for (int side = 0; side < mx_op_input_count(node->op); side++)
            layer->inputs[side] = node->inputs[side];
        layer->rectified = is_rectified(plan->layers, layer);
        layer->reads_rectified = layer->inputs[0] >= 0 && plan->layers[layer->inputs[0]].rectified;
        int depth = node->op == MX_OP_MAX_POOL ? node->window.height * node->window.width
                                               : layer->packing.depth;
        work += (double)mx_max_int(depth, 1) * mx_layout_pixel_count(&layer->layout) *
                mx_round_up(node->shape.channels, MX_MAX_LANES);
    }
    if (work <= MAX_WORK) return true;
    return mx_fail(error, MX_ERROR_LIMIT,
                   "the network takes %.3g multiplications a run; the limit is %.3g", work,
                   MAX_WORK);
}

/* A transposed row has room for whole slices, and the last for the bias. It is an odd number of
 * cache lines long, so that the same slice of many rows spreads over the cache. */
static bool prepare_training(mx_plan *plan, mx_error *error) {
    plan->layers[plan->layer_count - 1].is_output = true;
    for (mx_layer *layer = plan->layers; layer < plan->layers + plan->layer_count; layer++) {
        layer->trained = layer->packing;
        if (layer->op != MX_OP_CONVOLUTION) continue;
        int channels = layer->layout.shape.channels;
        int width =
            mx_round_up(mx_max_int(layer->packing.depth, channels), 2 * LINE_FLOATS) + LINE_FLOATS;
        layer->trained =
            (mx_packing){.depth = channels, .panel = width, .width = width, .transposed = true};
        if (!mx_reserve((channels + (int64_t)1) * width, &plan->weights_size, &layer->trained.at,
                        error))
            return false;
    }
    return true;
}

static void widen_border(mx_layout *layout, const mx_window *window) {
    layout->top = mx_max_int(layout->top, window->top);
    layout->left = mx_max_int(layout->left, window->left);
    layout->bottom = mx_max_int(layout->bottom, window->bottom);
    layout->right = mx_max_int(layout->right, window->right);
}

/* Gives each layout what its readers need. A convolution reads single values, so the three channels
 * of a picture stay unpadded if nothing else reads them. */
static void serve_readers(mx_plan *plan) {
    for (int i = 0; i < plan->layer_count; i++) {
        mx_layer *layer = &plan->layers[i];
        int channels = layer->layout.shape.channels;
        layer->layout.pixel =
            layer->op == MX_OP_INPUT ? channels : mx_round_up(channels, MX_MAX_LANES);
        layer->last_reader = i;
        for (int side = 0; side < 2 && !layer->folded; side++) {
            if (layer->inputs[side] < 0) continue;
            const mx_layer *reader = layer->depthwise ? layer->depthwise : layer;
            mx_layer *source = &plan->layers[layer->inputs[side]];
            source->last_reader = i;
            if (side == 1 || reader->op != MX_OP_CONVOLUTION)
                source->layout.pixel = mx_round_up(source->layout.pixel, MX_MAX_LANES);
            if (side == 0 && (reader->op == MX_OP_CONVOLUTION || reader->op == MX_OP_DEPTHWISE))
                widen_border(&source->layout, &reader->window);
        }
    }
}

static bool complete_layout(mx_layout *layout, mx_error *error) {
    int64_t row = (int64_t)(layout->left + layout->shape.width + layout->right) * layout->pixel;
    int64_t size = row * (layout->top + layout->shape.height + layout->bottom);
    if (!check_size(size, error)) return false;
    layout->row = (int)row;
    layout->size = (int)size;
    layout->origin = mx_pixel_offset(layout, layout->top, layout->left);
    return true;
}

static int shared_end(const mx_layer *layer) {
    return layer->shared_at + mx_round_up(layer->layout.size, LINE_FLOATS);
}

/* The lowest place that no layer still to be read overlaps. */
static bool place_shared(mx_plan *plan, int index, mx_error *error) {
    mx_layer *layer = &plan->layers[index];
    for (bool moved = true; moved;) {
        moved = false;
        for (const mx_layer *other = plan->layers; other < layer; other++) {
            if (other->last_reader < index || shared_end(other) <= layer->shared_at ||
                shared_end(layer) <= other->shared_at)
                continue;
            layer->shared_at = shared_end(other);
            moved = true;
        }
    }
    plan->shared_size = mx_max_int(plan->shared_size, shared_end(layer));
    return check_size(plan->shared_size, error);
}

static bool place_values(mx_plan *plan, int index, bool training, mx_error *error) {
    mx_layer *layer = &plan->layers[index];
    int values = mx_shape_size(layer->layout.shape);
    if (layer->op == MX_OP_DENSE)
        plan->scratch_size = mx_max_int(plan->scratch_size, layer->packing.depth);
    return place_shared(plan, index, error) &&
           mx_reserve(training ? layer->layout.size : 0, &plan->kept_size, &layer->kept_at,
                      error) &&
           mx_reserve(layer->is_output ? values : 0, &plan->outputs_size, &layer->output_at,
                      error) &&
           mx_reserve(layer->op == MX_OP_INPUT ? values : 0, &plan->inputs_size, &layer->input_at,
                      error);
}

static const mx_layout *windowed_layout(const mx_plan *plan, const mx_layer *layer) {
    return layer->depthwise ? &layer->depthwise->layout : &plan->layers[layer->inputs[0]].layout;
}

/* Kernels that skip zeros, and backward passes, take the input in vectors too. */
static bool fills_wide(const mx_plan *plan, const mx_layer *layer) {
    if (layer->op != MX_OP_CONVOLUTION || layer->layout.pixel % MX_WIDE_LANES != 0) return false;
    const mx_layout *in = windowed_layout(plan, layer);
    if (layer->inputs[1] >= 0 && plan->layers[layer->inputs[1]].layout.pixel % MX_WIDE_LANES != 0)
        return false;
    return in->pixel % MX_WIDE_LANES == 0 || in->pixel % MX_MAX_LANES != 0;
}

static void list_offsets(const mx_plan *plan, const mx_layer *layer, int listed) {
    const mx_layout *in = windowed_layout(plan, layer);
    const mx_layout *residual =
        layer->inputs[1] < 0 ? &layer->layout : &plan->layers[layer->inputs[1]].layout;
    const mx_window *window = &layer->window;
    const mx_offsets *offsets = &layer->offsets;
    for (int i = 0; i < listed; i++) {
        int pixel = mx_min_int(i, mx_layout_pixel_count(&layer->layout) - 1);
        int y = pixel / layer->layout.shape.width, x = pixel % layer->layout.shape.width;
        offsets->pixels[i] = layer->folded ? i % MX_STRIP_PIXELS * MX_STRIP_STEP
                                           : mx_pixel_offset(&layer->layout, y, x);
        offsets->residual[i] = mx_pixel_offset(residual, y, x);
        offsets->windows[i] = mx_pixel_offset(in, y * window->stride - window->top,
                                              x * window->stride - window->left);
    }
    int channels = layer->op == MX_OP_CONVOLUTION ? in->shape.channels : 1;
    for (int row = 0; row < layer->packing.depth; row++) {
        int y = row / channels / window->width, x = row / channels % window->width;
        offsets->taps[row] =
            mx_pixel_offset(in, y * window->dilation, x * window->dilation) + row % channels;
    }
}

/* `total` keeps the tables of all layers together within the limit of one block. */
static bool make_offsets(const mx_plan *plan, mx_layer *layer, int64_t *total, mx_error *error) {
    if (layer->op != MX_OP_DEPTHWISE && (layer->op != MX_OP_CONVOLUTION || layer->folded))
        return true;
    int pixels = mx_layout_pixel_count(&layer->layout) + MX_MOST_TILE_ROWS;
    int count = 3 * pixels + layer->packing.depth;
    *total += count;
    if (!check_size(*total, error)) return false;
    mx_offsets *offsets = &layer->offsets;
    offsets->pixels = mx_allocate((size_t)count, sizeof(int), error);
    if (!offsets->pixels) return false;
    offsets->windows = offsets->pixels + pixels;
    offsets->residual = offsets->windows + pixels;
    offsets->taps = offsets->residual + pixels;
    list_offsets(plan, layer, pixels);
    return true;
}

bool mx_plan_make(const mx_graph *graph, bool training, mx_plan *plan, mx_error *error) {
    *plan = (mx_plan){.scratch_size = MX_LEAST_SCRATCH};
    if (graph->node_count == 0) return mx_fail(error, MX_ERROR_INPUT, "the network has no nodes");
    plan->layers = mx_allocate((size_t)graph->node_count, sizeof *plan->layers, error);
    plan->packings = mx_allocate((size_t)graph->node_count, sizeof *plan->packings, error);
    if (!plan->layers || !plan->packings) return false;
    plan->layer_count = graph->node_count;
    if (!describe_layers(graph, plan, error)) return false;
    if (!training)
        mx_fuse_layers(plan->layers, plan->layer_count);
    else if (!prepare_training(plan, error))
        return false;
    serve_readers(plan);

    int64_t offset_count = 0;
    for (int i = 0; i < plan->layer_count; i++) {
        mx_layer *layer = &plan->layers[i];
        if (!complete_layout(&layer->layout, error) ||
            !make_offsets(plan, layer, &offset_count, error))
            return false;
        layer->fills_wide = fills_wide(plan, layer);
        if (!layer->folded && !place_values(plan, i, training, error)) return false;
    }
    return true;
}

void mx_plan_free(mx_plan *plan) {
    for (int i = 0; i < plan->layer_count; i++) mx_free(plan->layers[i].offsets.pixels);
    mx_free(plan->layers);
    mx_free(plan->packings);
    *plan = (mx_plan){0};
}
