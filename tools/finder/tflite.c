#include "tflite.h"

#include <string.h>

/* ---- FlatBuffers ---- */

typedef const uint8_t *table;

typedef struct {
    const uint8_t *items;
    int count;
} vector;

static int read_int(const uint8_t *at) {
    int32_t number;
    memcpy(&number, at, sizeof number);
    return number;
}

static int read_short(const uint8_t *at) { return at[0] | at[1] << 8; }
static const uint8_t *follow(const uint8_t *offset) { return offset + read_int(offset); }

/* NULL for a field that the table leaves out. */
static const uint8_t *field(table from, int number) {
    const uint8_t *layout = from - read_int(from);
    int slot = 4 + 2 * number;
    int offset = slot < read_short(layout) ? read_short(layout + slot) : 0;
    return offset ? from + offset : NULL;
}

/* Every number that is read here is 0 by default. */
static int byte_field(table from, int number) {
    const uint8_t *at = field(from, number);
    return at ? *at : 0;
}

static int int_field(table from, int number) {
    const uint8_t *at = field(from, number);
    return at ? read_int(at) : 0;
}

static table table_field(table from, int number) { return follow(field(from, number)); }

static vector vector_field(table from, int number) {
    const uint8_t *start = table_field(from, number);
    return (vector){start + 4, read_int(start)};
}

static int int_at(vector from, int index) { return read_int(from.items + (ptrdiff_t)4 * index); }
static table table_at(vector from, int index) { return follow(from.items + (ptrdiff_t)4 * index); }

/* ---- TensorFlow Lite's schema.fbs ---- */

enum { MODEL_CODES = 1, MODEL_SUBGRAPHS = 2, MODEL_BUFFERS = 4 };
enum { SUBGRAPH_TENSORS, SUBGRAPH_INPUTS, SUBGRAPH_OUTPUTS, SUBGRAPH_OPERATORS };
enum { TENSOR_SHAPE = 0, TENSOR_BUFFER = 2 };
enum { OPERATOR_CODE = 0, OPERATOR_INPUTS = 1, OPERATOR_OUTPUTS = 2, OPERATOR_OPTIONS = 4 };
enum { OPTION_PADDING = 0, OPTION_STRIDE = 1, OPTION_POOL_WIDTH = 3, OPTION_POOL_HEIGHT = 4 };
enum { CODE_BUILTIN = 0, BUFFER_DATA = 0, PADDING_SAME = 0 };
enum {
    ADD = 0,
    CONCATENATION = 2,
    CONV_2D = 3,
    DEPTHWISE_CONV_2D = 4,
    DEQUANTIZE = 6,
    MAX_POOL_2D = 17,
    RELU = 19,
    RESHAPE = 22,
    PAD = 34,
    PRELU = 54,
};

typedef struct {
    vector codes, buffers, tensors;
    /* For each tensor: the node that computes it, or for weights the tensor that stores them. */
    int sources[MX_MAX_NODES];
    mx_graph *graph;
} conversion;

/* Of a tensor with four axes, the first of which counts samples or output channels. */
static mx_shape shape_of(const conversion *state, int tensor) {
    vector axes = vector_field(table_at(state->tensors, tensor), TENSOR_SHAPE);
    if (axes.count != 4) return (mx_shape){0};
    return (mx_shape){int_at(axes, 1), int_at(axes, 2), int_at(axes, 3)};
}

/* All weights are 16-bit floats. Others would have a count that the graph refuses. */
static mx_weights weights_of(const conversion *state, int tensor) {
    table stored = table_at(state->tensors, state->sources[tensor]);
    table buffer = table_at(state->buffers, int_field(stored, TENSOR_BUFFER));
    vector bytes = vector_field(buffer, BUFFER_DATA);
    return (mx_weights){MX_WEIGHTS_F16, bytes.count / 2, bytes.items};
}

static mx_window window_of(table operation, int height, int width, mx_shape input) {
    table options = table_field(operation, OPERATOR_OPTIONS);
    int stride = int_field(options, OPTION_STRIDE);
    mx_window window = {.height = height, .width = width, .stride = stride, .dilation = 1};
    return byte_field(options, OPTION_PADDING) == PADDING_SAME ? mx_window_same(window, input)
                                                               : window;
}

static bool describe_node(const conversion *state, table operation, int code, mx_node *node,
                          mx_error *error) {
    vector inputs = vector_field(operation, OPERATOR_INPUTS);
    mx_shape input = shape_of(state, int_at(inputs, 0));
    node->inputs[0] = state->sources[int_at(inputs, 0)];
    switch (code) {
    case CONV_2D:
    case DEPTHWISE_CONV_2D: {
        mx_shape kernel = shape_of(state, int_at(inputs, 1));
        node->op = code == CONV_2D ? MX_OP_CONVOLUTION : MX_OP_DEPTHWISE;
        node->window = window_of(operation, kernel.height, kernel.width, input);
        node->kernel = weights_of(state, int_at(inputs, 1));
        node->bias = weights_of(state, int_at(inputs, 2));
        return true;
    }
    case MAX_POOL_2D: {
        table options = table_field(operation, OPERATOR_OPTIONS);
        node->op = MX_OP_MAX_POOL;
        node->window = window_of(operation, int_field(options, OPTION_POOL_HEIGHT),
                                 int_field(options, OPTION_POOL_WIDTH), input);
        return true;
    }
    case ADD:
    case CONCATENATION:
        node->op = code == ADD ? MX_OP_ADD : MX_OP_CONCAT;
        node->inputs[1] = state->sources[int_at(inputs, 1)];
        return true;
    case PRELU:
        node->op = MX_OP_PRELU;
        node->kernel = weights_of(state, int_at(inputs, 1));
        return true;
    case RELU:
        node->op = MX_OP_RELU;
        return true;
    case PAD:
        node->op = MX_OP_PAD_CHANNELS;
        return true;
    default:
        return mx_fail(error, MX_ERROR_INPUT, "TensorFlow Lite's operator %d is not known", code);
    }
}

static bool add_node(conversion *state, const mx_node *node, int tensor, mx_error *error) {
    state->sources[tensor] = state->graph->node_count;
    return mx_graph_add(state->graph, node, error);
}

static bool add_operation(conversion *state, table operation, mx_error *error) {
    table code_table = table_at(state->codes, int_field(operation, OPERATOR_CODE));
    int code = byte_field(code_table, CODE_BUILTIN);
    int input = int_at(vector_field(operation, OPERATOR_INPUTS), 0);
    int output = int_at(vector_field(operation, OPERATOR_OUTPUTS), 0);
    if (code == DEQUANTIZE || code == RESHAPE) {
        state->sources[output] = state->sources[input];
        return true;
    }
    mx_node node = {.shape = shape_of(state, output)};
    return describe_node(state, operation, code, &node, error) &&
           add_node(state, &node, output, error);
}

bool mx_tflite_read(const uint8_t *file, mx_graph *graph, mx_error *error) {
    table model = follow(file);
    table subgraph = table_at(vector_field(model, MODEL_SUBGRAPHS), 0);
    conversion state = {.codes = vector_field(model, MODEL_CODES),
                        .buffers = vector_field(model, MODEL_BUFFERS),
                        .tensors = vector_field(subgraph, SUBGRAPH_TENSORS),
                        .graph = graph};
    if (state.tensors.count > MX_MAX_NODES)
        return mx_fail(error, MX_ERROR_LIMIT, "a network may have %d tensors, but this has %d",
                       MX_MAX_NODES, state.tensors.count);
    for (int tensor = 0; tensor < state.tensors.count; tensor++) state.sources[tensor] = tensor;

    int input = int_at(vector_field(subgraph, SUBGRAPH_INPUTS), 0);
    mx_node first = {.op = MX_OP_INPUT, .shape = shape_of(&state, input)};
    if (!add_node(&state, &first, input, error)) return false;

    vector operations = vector_field(subgraph, SUBGRAPH_OPERATORS);
    for (int index = 0; index < operations.count; index++)
        if (!add_operation(&state, table_at(operations, index), error)) return false;

    vector outputs = vector_field(subgraph, SUBGRAPH_OUTPUTS);
    for (int index = 0; index < outputs.count; index++)
        graph->nodes[state.sources[int_at(outputs, index)]].is_output = true;
    return true;
}
