#include "nn/graph.h"

#include "base/memory.h"
#include "nn/shapes.h"

#include <math.h>
#include <string.h>

enum { MAX_WEIGHTS = MX_MAX_MODEL_BYTES / sizeof(float) };

static const struct {
    const char *name;
    int input_count;
} OPS[MX_OP_COUNT] = {
    [MX_OP_INPUT] = {"input", 0},
    [MX_OP_CONVOLUTION] = {"convolution", 1},
    [MX_OP_DENSE] = {"dense", 1},
    [MX_OP_DEPTHWISE] = {"depthwise", 1},
    [MX_OP_MAX_POOL] = {"max pool", 1},
    [MX_OP_RELU] = {"ReLU", 1},
    [MX_OP_PRELU] = {"PReLU", 1},
    [MX_OP_ADD] = {"add", 2},
    [MX_OP_PAD_CHANNELS] = {"pad channels", 1},
    [MX_OP_CONCAT] = {"concat", 2},
    [MX_OP_MEAN_MAX] = {"mean and max", 2},
    [MX_OP_POOL_PIXELS] = {"pool pixels", 1},
    [MX_OP_POOL_CHANNELS] = {"pool channels", 1},
    [MX_OP_SUM_PIXELS] = {"sum pixels", 1},
    [MX_OP_SIGMOID] = {"sigmoid", 1},
    [MX_OP_SCALE] = {"scale", 2},
    [MX_OP_DROPOUT] = {"dropout", 1},
};

static bool is_known(mx_op op) { return (unsigned)op < MX_OP_COUNT; }
const char *mx_op_name(mx_op op) { return is_known(op) ? OPS[op].name : "unknown"; }
int mx_op_input_count(mx_op op) { return is_known(op) ? OPS[op].input_count : 0; }

static bool check_weights(const mx_weights *given, int64_t count, const char *name,
                          mx_error *error) {
    if (count > MAX_WEIGHTS)
        return mx_fail(error, MX_ERROR_LIMIT, "its %s has %.0f weights; the limit is %d", name,
                       (double)count, MAX_WEIGHTS);
    if ((unsigned)given->type >= MX_WEIGHTS_TYPE_COUNT)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a %s of 16-bit or 32-bit floats, got type %d", name,
                       (int)given->type);
    if (given->count != (given->data ? count : 0))
        return mx_fail(error, MX_ERROR_INPUT, "expected %d weights in its %s, got %d", (int)count,
                       name, given->data ? given->count : 0);
    if (mx_weights_are_finite(given)) return true;
    int at = 0;
    while (isfinite(mx_weights_get(given, at))) at++;
    return mx_fail(error, MX_ERROR_INPUT, "weight %d of its %s is not a finite number", at, name);
}

static bool own_weights(const mx_weights *given, int64_t count, const char *name, mx_weights *owned,
                        mx_error *error) {
    if (count == 0) return true;
    if (!check_weights(given, count, name, error)) return false;
    *owned = (mx_weights){.type = given->type, .count = (int)count};
    void *data = mx_allocate(mx_weights_bytes(owned), 1, error);
    if (data && given->data) memcpy(data, given->data, mx_weights_bytes(owned));
    owned->data = data;
    return data != NULL;
}

static void free_weights(const mx_node *node) {
    mx_free((void *)node->kernel.data);
    mx_free((void *)node->bias.data);
}

/* `added` arrives as a copy of `node` without weights. */
static bool complete_node(const mx_graph *graph, const mx_node *node, mx_node *added,
                          mx_error *error) {
    if (!is_known(node->op))
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected an operation below %d, got %d; a newer microexpr may know it",
                       MX_OP_COUNT, (int)node->op);
    if (node->op == MX_OP_INPUT && graph->input_count == MX_MAX_INPUTS)
        return mx_fail(error, MX_ERROR_LIMIT, "a network has at most %d inputs", MX_MAX_INPUTS);
    mx_shape shapes[2] = {{0}, {0}};
    for (int i = 0; i < 2 && i < mx_op_input_count(node->op); i++) {
        if (node->inputs[i] < 0 || node->inputs[i] >= graph->node_count)
            return mx_fail(error, MX_ERROR_INPUT, "expected an earlier node as input, got %d",
                           node->inputs[i]);
        shapes[i] = graph->nodes[node->inputs[i]].shape;
    }
    if (!mx_infer_shape(added, shapes[0], shapes[1], error)) return false;

    int64_t depth = mx_kernel_depth(added, shapes[0]);
    bool has_bias = depth > 0 && node->op != MX_OP_PRELU;
    int channels = added->shape.channels;
    return own_weights(&node->kernel, depth * channels, "kernel", &added->kernel, error) &&
           own_weights(&node->bias, has_bias ? channels : 0, "bias", &added->bias, error);
}

bool mx_graph_add(mx_graph *graph, const mx_node *node, mx_error *error) {
    if (graph->node_count == MX_MAX_NODES)
        return mx_fail(error, MX_ERROR_LIMIT, "a network has at most %d nodes", MX_MAX_NODES);
    mx_node added = *node;
    added.kernel = added.bias = (mx_weights){0};
    mx_node *nodes = NULL;
    if (complete_node(graph, node, &added, error))
        nodes = mx_grow(graph->nodes, &graph->capacity, (size_t)graph->node_count + 1,
                        sizeof *nodes, error);
    if (!nodes) {
        free_weights(&added);
        return mx_fail_in(error, "node %d (%s)", graph->node_count, mx_op_name(added.op));
    }
    graph->nodes = nodes;
    nodes[graph->node_count++] = added;
    graph->input_count += added.op == MX_OP_INPUT;
    return true;
}

static void convert_weights(const mx_weights *from, mx_weights *to) {
    for (int i = 0; i < from->count; i++) mx_weights_set(to, i, mx_weights_get(from, i));
}

bool mx_graph_copy(const mx_graph *graph, mx_weights_type type, mx_graph *copy, mx_error *error) {
    *copy = (mx_graph){0};
    for (int i = 0; i < graph->node_count; i++) {
        mx_node blank = graph->nodes[i];
        blank.kernel = blank.bias = (mx_weights){.type = type};
        if (!mx_graph_add(copy, &blank, error)) {
            mx_graph_free(copy);
            return false;
        }
        convert_weights(&graph->nodes[i].kernel, &copy->nodes[i].kernel);
        convert_weights(&graph->nodes[i].bias, &copy->nodes[i].bias);
    }
    return true;
}

void mx_graph_free(mx_graph *graph) {
    for (int i = 0; i < graph->node_count; i++) free_weights(&graph->nodes[i]);
    mx_free(graph->nodes);
    *graph = (mx_graph){0};
}

size_t mx_graph_parameter_count(const mx_graph *graph) {
    size_t count = 0;
    for (int i = 0; i < graph->node_count; i++)
        count += (size_t)graph->nodes[i].kernel.count + (size_t)graph->nodes[i].bias.count;
    return count;
}

static bool nodes_match(const mx_node *a, const mx_node *b) {
    return a->op == b->op && a->relu == b->relu && a->is_output == b->is_output &&
           a->drop_percent == b->drop_percent &&
           memcmp(a->inputs, b->inputs, sizeof a->inputs) == 0 &&
           memcmp(&a->shape, &b->shape, sizeof a->shape) == 0 &&
           memcmp(&a->window, &b->window, sizeof a->window) == 0;
}

bool mx_graphs_match(const mx_graph *first, const mx_graph *second) {
    if (first->node_count != second->node_count) return false;
    for (int i = 0; i < first->node_count; i++)
        if (!nodes_match(&first->nodes[i], &second->nodes[i])) return false;
    return true;
}
