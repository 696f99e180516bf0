#include "nn/idsscnn.h"

#include "base/random.h"

#include <math.h>

enum { ATTENTION_REDUCTION = 8, ATTENTION_WINDOW = 7 };

/* Keeps the first logits near zero, so that training starts from an even guess. */
static const float HEAD_VARIANCE = 0.1F;

/* After a failure, adding does nothing, so that the network reads as a list of layers. */
typedef struct {
    const mx_idsscnn_settings *settings;
    mx_graph *graph;
    mx_error *error;
    bool failed;
} builder;

static int add(builder *build, mx_node node) {
    build->failed = build->failed || !mx_graph_add(build->graph, &node, build->error);
    return build->graph->node_count - 1;
}

static int apply(builder *build, mx_op op, int a, int b) {
    return add(build, (mx_node){.op = op, .inputs = {a, b}});
}

static int convolve(builder *build, int input, int channels, mx_window window, bool relu) {
    window.top = window.left = window.bottom = window.right = window.height / 2 * window.dilation;
    return add(build, (mx_node){.op = MX_OP_CONVOLUTION,
                                .inputs = {input},
                                .shape.channels = channels,
                                .window = window,
                                .relu = relu});
}

static mx_window square(int side, int stride, int dilation) {
    return (mx_window){.height = side, .width = side, .stride = stride, .dilation = dilation};
}

static int halve(builder *build, int input, int channels, int dilation) {
    return convolve(build, input, channels, square(3, 2, dilation), true);
}

/* CBAM (Woo et al. 2018). Its shared perceptron is two 1 x 1 convolutions over two pixels. */
static int attend(builder *build, int input, int channels) {
    int pooled = apply(build, MX_OP_POOL_PIXELS, input, 0);
    int hidden = convolve(build, pooled, channels / ATTENTION_REDUCTION, square(1, 1, 1), true);
    int scores = convolve(build, hidden, channels, square(1, 1, 1), false);
    int gate = apply(build, MX_OP_SIGMOID, apply(build, MX_OP_SUM_PIXELS, scores, 0), 0);
    int gated = apply(build, MX_OP_SCALE, input, gate);

    pooled = apply(build, MX_OP_POOL_CHANNELS, gated, 0);
    scores = convolve(build, pooled, 1, square(ATTENTION_WINDOW, 1, 1), false);
    int map = add(build, (mx_node){.op = MX_OP_SIGMOID, .inputs = {scores}, .is_output = true});
    return apply(build, MX_OP_SCALE, gated, map);
}

static int add_stream(builder *build, int input) {
    int first = halve(build, input, 32, 1);
    int near = halve(build, first, 64, 1);
    int wide = halve(build, first, 64, 2);
    int fused = apply(build, MX_OP_MEAN_MAX, near, wide);
    int deep = halve(build, halve(build, fused, 64, 1), 128, 1);
    if (build->settings->attention) deep = attend(build, deep, 128);
    return halve(build, deep, 64, 1);
}

static int add_dense(builder *build, int input, int width, bool relu) {
    int drop_percent = build->settings->drop_percent;
    if (drop_percent != 0)
        input = add(
            build, (mx_node){.op = MX_OP_DROPOUT, .inputs = {input}, .drop_percent = drop_percent});
    return add(build, (mx_node){.op = MX_OP_DENSE,
                                .inputs = {input},
                                .shape.channels = width,
                                .relu = relu,
                                .is_output = true});
}

static void draw_weights(mx_graph *graph, uint64_t seed) {
    for (int i = 0; i < graph->node_count; i++) {
        mx_node *node = &graph->nodes[i];
        if (node->kernel.count == 0) continue;
        float gain = node->relu ? 2 : 1;
        if (i == graph->node_count - 1) gain = HEAD_VARIANCE;
        /* A uniform draw within a bound has a third of its square as variance. */
        float bound = sqrtf(3 * gain * (float)node->shape.channels / (float)node->kernel.count);
        mx_random random = mx_random_stream(seed, (uint64_t)i);
        for (int k = 0; k < node->kernel.count; k++)
            mx_weights_set(&node->kernel, k, mx_random_uniform(&random, -bound, bound));
    }
}

mx_idsscnn_settings mx_idsscnn_defaults(void) {
    return (mx_idsscnn_settings){
        .side = MX_CROP_SIDE, .head_width = 3, .streams = {true, true}, .attention = true};
}

bool mx_idsscnn_build(const mx_idsscnn_settings *settings, mx_graph *graph, mx_error *error) {
    *graph = (mx_graph){0};
    builder build = {.settings = settings, .graph = graph, .error = error};
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++)
        add(&build, (mx_node){.op = MX_OP_INPUT, .shape = {settings->side, settings->side, 3}});

    int joined = -1;
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++) {
        if (!settings->streams[stream]) continue;
        int end = add_stream(&build, stream);
        joined = joined < 0 ? end : apply(&build, MX_OP_CONCAT, joined, end);
    }
    if (joined < 0 && !build.failed) {
        mx_graph_free(graph);
        return mx_fail(error, MX_ERROR_ARGUMENT, "IDSSCNN needs at least one stream");
    }
    add_dense(&build, add_dense(&build, joined, MX_IDSSCNN_FEATURES, true), settings->head_width,
              false);
    if (build.failed) mx_graph_free(graph);
    draw_weights(graph, settings->seed);
    return !build.failed;
}

mx_idsscnn_nodes mx_idsscnn_find_nodes(const mx_graph *graph) {
    mx_idsscnn_nodes found = {.attention = {-1, -1}, .features = -1, .logits = -1};
    for (int i = 0; i < graph->node_count; i++) {
        const mx_node *node = &graph->nodes[i];
        if (!node->is_output) continue;
        if (node->op == MX_OP_DENSE) {
            found.features = found.logits;
            found.logits = i;
        } else if (node->op == MX_OP_SIGMOID) {
            int source = i;
            while (graph->nodes[source].op != MX_OP_INPUT) source = graph->nodes[source].inputs[0];
            if (source < MX_STREAM_COUNT) found.attention[source] = i;
        }
    }
    return found;
}
