#include "model/graph_file.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

/* The file's form of a node. Changing it changes the format. */
typedef struct {
    int32_t op;
    int32_t inputs[2];
    mx_shape shape;
    mx_window window;
    int32_t drop_percent;
    int32_t relu, is_output;
} node_row;

enum { ROW_FIELDS = 17 };
_Static_assert(sizeof(node_row) == ROW_FIELDS * sizeof(int32_t), "a row is plain integers");

static const mx_gguf_type TENSOR_TYPES[MX_WEIGHTS_TYPE_COUNT] = {
    [MX_WEIGHTS_F32] = MX_GGUF_F32,
    [MX_WEIGHTS_F16] = MX_GGUF_F16,
};

/* One byte longer than a name may be, so that a name which is cut short is still refused. */
typedef struct {
    char text[MX_GGUF_NAME_SIZE + 1];
} tensor_name;

static tensor_name table_name(const char *graph) {
    return MX_TEXT_OF(tensor_name, "%s.nodes", graph);
}

static tensor_name weights_name(const char *graph, int node, const char *role) {
    return MX_TEXT_OF(tensor_name, "%s.%d.%s", graph, node, role);
}

static void write_weights(mx_gguf_writer *writer, tensor_name name, const mx_weights *weights) {
    if (weights->count == 0) return;
    mx_gguf_tensor tensor = {TENSOR_TYPES[weights->type], 1, {weights->count}, weights->data};
    mx_gguf_put_tensor(writer, name.text, &tensor);
}

bool mx_graph_write(mx_gguf_writer *writer, const char *name, const mx_graph *graph,
                    mx_error *error) {
    node_row *rows = mx_allocate((size_t)graph->node_count, sizeof *rows, error);
    if (!rows) return false;
    for (int index = 0; index < graph->node_count; index++) {
        const mx_node *node = &graph->nodes[index];
        rows[index] = (node_row){.op = (int32_t)node->op,
                                 .inputs = {node->inputs[0], node->inputs[1]},
                                 .shape = node->shape,
                                 .window = node->window,
                                 .drop_percent = node->drop_percent,
                                 .relu = node->relu,
                                 .is_output = node->is_output};
        write_weights(writer, weights_name(name, index, "kernel"), &node->kernel);
        write_weights(writer, weights_name(name, index, "bias"), &node->bias);
    }
    mx_gguf_tensor table = {MX_GGUF_I32, 2, {ROW_FIELDS, graph->node_count}, rows};
    tensor_name rows_name = table_name(name);
    mx_gguf_put_tensor(writer, rows_name.text, &table);
    mx_free(rows);
    return true;
}

static bool read_weights(const mx_gguf *gguf, tensor_name name, mx_weights *weights,
                         mx_error *error) {
    /* Not NULL, which would have the graph make up zeros for weights that the file lacks. */
    *weights = (mx_weights){.data = ""};
    if (!mx_gguf_has(gguf, name.text)) return true;
    mx_gguf_tensor tensor;
    if (!mx_gguf_get_tensor(gguf, name.text, &tensor, error)) return false;
    for (int type = 0; type < MX_WEIGHTS_TYPE_COUNT; type++) {
        if (TENSOR_TYPES[type] != tensor.type) continue;
        *weights = (mx_weights){type, (int)mx_gguf_tensor_items(&tensor), tensor.data};
        return true;
    }
    return mx_fail(error, MX_ERROR_INPUT, "\"%s\" should hold floats, but has tensor type %d",
                   name.text, (int)tensor.type);
}

static bool read_node(const mx_gguf *gguf, const char *name, const node_row *row, mx_graph *graph,
                      mx_error *error) {
    int index = graph->node_count;
    if (row->op < 0 || row->op >= MX_OP_COUNT)
        return mx_fail(error, MX_ERROR_INPUT,
                       "node %d has the unknown operation %d; a newer microexpr may know it", index,
                       (int)row->op);
    mx_node node = {.op = (mx_op)row->op,
                    .inputs = {row->inputs[0], row->inputs[1]},
                    .shape = row->shape,
                    .window = row->window,
                    .drop_percent = row->drop_percent,
                    .relu = row->relu != 0,
                    .is_output = row->is_output != 0};
    return read_weights(gguf, weights_name(name, index, "kernel"), &node.kernel, error) &&
           read_weights(gguf, weights_name(name, index, "bias"), &node.bias, error) &&
           mx_graph_add(graph, &node, error);
}

bool mx_graph_read(const mx_gguf *gguf, const char *name, mx_graph *graph, mx_error *error) {
    *graph = (mx_graph){0};
    mx_gguf_tensor table;
    tensor_name rows_name = table_name(name);
    if (!mx_gguf_get_tensor(gguf, rows_name.text, &table, error)) return false;
    if (table.type != MX_GGUF_I32 || table.rank != 2 || table.shape[0] != ROW_FIELDS)
        return mx_fail(error, MX_ERROR_INPUT, "\"%s\" should be rows of %d integers, but is not",
                       rows_name.text, ROW_FIELDS);
    for (int index = 0; index < table.shape[1]; index++) {
        node_row row;
        memcpy(&row, (const uint8_t *)table.data + (size_t)index * sizeof row, sizeof row);
        if (!read_node(gguf, name, &row, graph, error)) {
            mx_graph_free(graph);
            return mx_fail_in(error, "the network \"%s\"", name);
        }
    }
    return true;
}
