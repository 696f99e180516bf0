/* Random graphs, and the plainest way to run one. */
#ifndef MX_TESTS_SUPPORT_GRAPHS_H
#define MX_TESTS_SUPPORT_GRAPHS_H

#include "base/random.h"
#include "nn/network.h"
#include "support/test.h"

#include <stdlib.h>

static inline float *random_values(int count, mx_random *random) {
    float *values = calloc((size_t)count, sizeof *values);
    assert_non_null(values);
    for (int i = 0; i < count; i++) values[i] = mx_random_uniform(random, -1, 1);
    return values;
}

static inline void draw_last_weights(mx_graph *graph) {
    mx_node *added = &graph->nodes[graph->node_count - 1];
    mx_random random = mx_random_stream(7, (uint64_t)graph->node_count);
    for (int i = 0; i < added->kernel.count; i++) {
        float bound = sqrtf(3 * (float)added->shape.channels / (float)added->kernel.count);
        mx_weights_set(&added->kernel, i, mx_random_uniform(&random, -bound, bound));
    }
    for (int i = 0; i < added->bias.count; i++)
        mx_weights_set(&added->bias, i, mx_random_uniform(&random, -0.3F, 0.3F));
}

/* Appends a node with random weights, and returns its number. */
static inline int add_node(mx_graph *graph, mx_node node) {
    assert_ok(mx_graph_add(graph, &node, &error));
    draw_last_weights(graph);
    return graph->node_count - 1;
}

static inline int add_input(mx_graph *graph, int height, int width, int channels) {
    return add_node(graph, (mx_node){.op = MX_OP_INPUT, .shape = {height, width, channels}});
}

static inline int add_op(mx_graph *graph, mx_op op, int a, int b) {
    return add_node(graph, (mx_node){.op = op, .inputs = {a, b}});
}

/* A square window with SAME padding. */
static inline int add_window(mx_graph *graph, mx_op op, int input, int side, int stride,
                             int channels) {
    mx_window window = {.height = side, .width = side, .stride = stride, .dilation = 1};
    return add_node(graph, (mx_node){.op = op,
                                     .inputs = {input},
                                     .shape.channels = channels,
                                     .window = mx_window_same(window, graph->nodes[input].shape)});
}

static inline int random_between(mx_random *random, int low, int high) {
    return low + mx_random_below(random, high - low + 1);
}

/* Fits any input of at least 7 x 7. */
static inline mx_window random_window(mx_random *random, int max_dilation) {
    mx_window window = {.height = random_between(random, 1, 4),
                        .width = random_between(random, 1, 4),
                        .stride = random_between(random, 1, 3),
                        .dilation = random_between(random, 1, max_dilation)};
    window.top = mx_random_below(random, window.height);
    window.bottom = mx_random_below(random, window.height);
    window.left = mx_random_below(random, window.width);
    window.right = mx_random_below(random, window.width);
    return window;
}

/* ---- The reference: each value straight from its definition, in double precision ---- */

typedef struct {
    mx_shape shape;
    double *values;
} plain_tensor;

static inline double value_at(plain_tensor tensor, int y, int x, int c) {
    return tensor.values[(y * tensor.shape.width + x) * tensor.shape.channels + c];
}

static inline double window_value(const mx_node *node, plain_tensor a, int y, int x, int c) {
    mx_window window = node->window;
    int taps = window.height * window.width, channels = a.shape.channels;
    double result = node->op == MX_OP_MAX_POOL ? -INFINITY : mx_weights_get(&node->bias, c);
    for (int tap = 0; tap < taps; tap++) {
        int row = y * window.stride - window.top + tap / window.width * window.dilation;
        int column = x * window.stride - window.left + tap % window.width * window.dilation;
        if (row < 0 || row >= a.shape.height || column < 0 || column >= a.shape.width) continue;
        if (node->op == MX_OP_MAX_POOL) result = fmax(result, value_at(a, row, column, c));
        if (node->op == MX_OP_DEPTHWISE)
            result +=
                value_at(a, row, column, c) * mx_weights_get(&node->kernel, tap * channels + c);
        for (int i = 0; i < channels && node->op == MX_OP_CONVOLUTION; i++)
            result += value_at(a, row, column, i) *
                      mx_weights_get(&node->kernel, (c * taps + tap) * channels + i);
    }
    return result;
}

static inline double dense_value(const mx_node *node, plain_tensor a, int c) {
    int count = mx_shape_size(a.shape);
    double sum = mx_weights_get(&node->bias, c);
    for (int i = 0; i < count; i++)
        sum += a.values[i] * mx_weights_get(&node->kernel, c * count + i);
    return sum;
}

static inline double mean_or_max(const double *values, int count, int step, bool maximum) {
    double sum = 0, best = -INFINITY;
    for (int i = 0; i < count * step; i += step) {
        sum += values[i];
        best = fmax(best, values[i]);
    }
    return maximum ? best : sum / count;
}

static inline double plain_value(const mx_node *node, plain_tensor a, plain_tensor b, int y, int x,
                                 int c) {
    int channels = a.shape.channels, pixels = a.shape.height * a.shape.width;
    int pixel = (y * a.shape.width + x) * channels;
    switch (node->op) {
    case MX_OP_DENSE:
        return dense_value(node, a, c);
    case MX_OP_RELU:
        return fmax(a.values[pixel + c], 0);
    case MX_OP_PRELU:
        return a.values[pixel + c] *
               (a.values[pixel + c] < 0 ? mx_weights_get(&node->kernel, c) : 1);
    case MX_OP_ADD:
        return a.values[pixel + c] + b.values[pixel + c];
    case MX_OP_PAD_CHANNELS:
    case MX_OP_DROPOUT:
        return c < channels ? a.values[pixel + c] : 0;
    case MX_OP_CONCAT:
        return c < pixels * channels ? a.values[c] : b.values[c - pixels * channels];
    case MX_OP_MEAN_MAX:
        return mean_or_max(
            (double[]){a.values[pixel + c % channels], b.values[pixel + c % channels]}, 2, 1,
            c >= channels);
    case MX_OP_POOL_PIXELS:
        return mean_or_max(a.values + c, pixels, channels, x == 1);
    case MX_OP_POOL_CHANNELS:
        return mean_or_max(a.values + pixel, channels, 1, c == 1);
    case MX_OP_SUM_PIXELS:
        return mean_or_max(a.values + c, pixels, channels, false) * pixels;
    case MX_OP_SIGMOID:
        return 1 / (1 + exp(-a.values[pixel + c]));
    case MX_OP_SCALE:
        return a.values[pixel + c] *
               value_at(b, y % b.shape.height, x % b.shape.width, c % b.shape.channels);
    default:
        return window_value(node, a, y, x, c);
    }
}

/* The values of every node, for free_plain. An absent input leaves zeros. */
static inline plain_tensor *run_plain(const mx_graph *graph, const float *const *inputs) {
    plain_tensor *tensors = calloc((size_t)graph->node_count, sizeof *tensors);
    bool absent[MX_MAX_NODES] = {0};
    for (int n = 0; n < graph->node_count; n++) {
        const mx_node *node = &graph->nodes[n];
        int size = mx_shape_size(node->shape), channels = node->shape.channels;
        const float *given = node->op == MX_OP_INPUT ? *inputs++ : NULL;
        absent[n] =
            node->op == MX_OP_INPUT ? !given : node->op != MX_OP_CONCAT && absent[node->inputs[0]];
        tensors[n] = (plain_tensor){node->shape, calloc((size_t)size, sizeof(double))};
        for (int i = 0; i < size && !absent[n]; i++) {
            double value =
                given ? given[i]
                      : plain_value(node, tensors[node->inputs[0]], tensors[node->inputs[1]],
                                    i / channels / node->shape.width,
                                    i / channels % node->shape.width, i % channels);
            tensors[n].values[i] = node->relu ? fmax(value, 0) : value;
        }
    }
    return tensors;
}

static inline void free_plain(const mx_graph *graph, plain_tensor *tensors) {
    for (int n = 0; n < graph->node_count; n++) free(tensors[n].values);
    free(tensors);
}

static inline void assert_outputs(const mx_graph *graph, const mx_runner *runner,
                                  const plain_tensor *expected) {
    for (int n = 0; n < graph->node_count; n++) {
        const float *output = mx_runner_output(runner, n);
        assert_true((output != NULL) == graph->nodes[n].is_output);
        for (int i = 0; output && i < mx_shape_size(graph->nodes[n].shape); i++)
            assert_near(output[i], expected[n].values[i], 2e-5 * (1 + fabs(expected[n].values[i])));
    }
}

/* Each runner first sees other values, as what a run leaves in memory must not reach the next. */
static inline void assert_matches_reference(mx_graph *graph, int absent_input) {
    graph->nodes[graph->node_count - 1].is_output = true;
    mx_random random = mx_random_stream(1, 0);
    float *values = random_values(mx_shape_size(graph->nodes[0].shape) + 3, &random);
    const float *others[] = {values + 2, values + 3}, *inputs[] = {values, values + 1};
    if (absent_input >= 0) inputs[absent_input] = NULL;
    plain_tensor *expected = run_plain(graph, inputs);
    FOR_EACH_SIMD(simd) {
        mx_network *network;
        mx_runner *runner;
        assert_ok(mx_network_open(graph, simd, &network, &error));
        assert_ok(mx_runner_open(network, &runner, &error));
        mx_runner_run(runner, others);
        mx_runner_run(runner, inputs);
        assert_outputs(graph, runner, expected);
        mx_runner_close(runner);
        mx_network_close(network);
    }
    free_plain(graph, expected);
    free(values);
    mx_graph_free(graph);
}

#endif
