/* A network as plain data: nodes in running order, each with its weights. Values are floats, laid
 * out row by row, pixel by pixel, channel by channel (HWC). */
#ifndef MX_NN_GRAPH_H
#define MX_NN_GRAPH_H

#include "base/error.h"

enum { MX_MAX_NODES = 1024, MX_MAX_INPUTS = 4 };

/* Model files store these numbers, so add only at the end. `a` and `b` are a node's inputs. Those
 * marked * have no backward pass. */
typedef enum {
    MX_OP_INPUT,         /* takes `shape` */
    MX_OP_CONVOLUTION,   /* takes `window`, `shape.channels`; kernel [out][y][x][in], bias [out] */
    MX_OP_DENSE,         /* takes `shape.channels`; kernel [out][all of a], bias [out] */
    MX_OP_DEPTHWISE,     /* * takes `window`; kernel [y][x][channel], bias [channel] */
    MX_OP_MAX_POOL,      /* * takes `window`; padding is left out of the maximum */
    MX_OP_RELU,          /* * */
    MX_OP_PRELU,         /* * kernel [channel]: the slopes below zero */
    MX_OP_ADD,           /* * a + b */
    MX_OP_PAD_CHANNELS,  /* * takes `shape.channels`; zeros follow each pixel's channels */
    MX_OP_CONCAT,        /* all of a, then all of b, as 1 x 1 x n; an absent input gives zeros */
    MX_OP_MEAN_MAX,      /* in each pixel, the channels of (a + b) / 2, then those of max(a, b) */
    MX_OP_POOL_PIXELS,   /* 1 x 2 x channels: the mean of all pixels, then their maximum */
    MX_OP_POOL_CHANNELS, /* height x width x 2: the mean of all channels, then their maximum */
    MX_OP_SUM_PIXELS,    /* 1 x 1 x channels */
    MX_OP_SIGMOID,
    MX_OP_SCALE,   /* a * b, where b is 1 x 1 x channels or height x width x 1 */
    MX_OP_DROPOUT, /* takes `drop_percent`; passes a on unchanged outside training */
    MX_OP_COUNT,
} mx_op;

typedef struct {
    int height, width, channels;
} mx_shape;

typedef struct {
    int height, width;
    int stride, dilation;
    int top, left, bottom, right; /* padding */
} mx_window;

typedef enum { MX_WEIGHTS_F32, MX_WEIGHTS_F16, MX_WEIGHTS_TYPE_COUNT } mx_weights_type;

typedef struct {
    mx_weights_type type;
    int count;
    const void *data; /* little-endian, at any alignment */
} mx_weights;

/* Fields that an operation does not take are ignored. */
typedef struct {
    mx_op op;
    int inputs[2]; /* earlier nodes */
    mx_shape shape;
    mx_window window;
    int drop_percent;
    bool relu;      /* for a convolution or a dense layer: ReLU after the bias */
    bool is_output; /* can be read after a run; may be set at any time */
    mx_weights kernel, bias;
} mx_node;

/* All zeros is an empty graph. Inputs are numbered in the order of their nodes. */
typedef struct {
    mx_node *nodes;
    int node_count;
    int input_count;
    size_t capacity;
} mx_graph;

/* Checks a node, which may come from an untrusted file, and appends it with its whole shape and a
 * copy of its weights; it becomes node `node_count - 1`. Weights whose `data` is NULL and whose
 * `count` is 0 are made, as zeros. */
bool mx_graph_add(mx_graph *graph, const mx_node *node, mx_error *error);
/* `copy` is overwritten, and gets weights of `type`. */
bool mx_graph_copy(const mx_graph *graph, mx_weights_type type, mx_graph *copy, mx_error *error);
void mx_graph_free(mx_graph *graph);
size_t mx_graph_parameter_count(const mx_graph *graph);
/* Whether they differ in nothing but their weights. */
bool mx_graphs_match(const mx_graph *first, const mx_graph *second);

const char *mx_op_name(mx_op op);
int mx_op_input_count(mx_op op);
static inline int mx_shape_size(mx_shape shape) {
    return shape.height * shape.width * shape.channels;
}
/* `window` with TensorFlow's SAME padding for this input. */
mx_window mx_window_same(mx_window window, mx_shape input);

size_t mx_weights_bytes(const mx_weights *weights);
float mx_weights_get(const mx_weights *weights, int index);
void mx_weights_read(const mx_weights *weights, int first, int count, float *values);
bool mx_weights_are_finite(const mx_weights *weights);
/* For weights that a graph owns. Rounds to the nearest finite value of their type. */
void mx_weights_set(mx_weights *weights, int index, float value);

#endif
