#include "nn/shapes.h"

#include "base/scalar.h"

/* Far above what our networks need, and low enough that no product of them overflows. */
enum { MAX_VALUES = 1 << 22, MAX_WINDOW_SIDE = 32, MAX_DROP_PERCENT = 99 };

static bool within(int value, int low, int high) { return value >= low && value <= high; }

static bool same_shape(mx_shape a, mx_shape b) {
    return a.height == b.height && a.width == b.width && a.channels == b.channels;
}

static int reach(int side, int dilation) { return (side - 1) * dilation + 1; }

static bool window_in_range(const mx_window *window) {
    return within(window->height, 1, MAX_WINDOW_SIDE) &&
           within(window->width, 1, MAX_WINDOW_SIDE) &&
           within(window->stride, 1, MAX_WINDOW_SIDE) &&
           within(window->dilation, 1, MAX_WINDOW_SIDE);
}

static int same_padding(int input, int extent, int stride) {
    return mx_max_int((input - 1) / stride * stride + extent - input, 0);
}

mx_window mx_window_same(mx_window window, mx_shape input) {
    if (!window_in_range(&window)) return window; /* mx_graph_add says why */
    int down = same_padding(input.height, reach(window.height, window.dilation), window.stride);
    int across = same_padding(input.width, reach(window.width, window.dilation), window.stride);
    window.top = down / 2;
    window.bottom = down - window.top;
    window.left = across / 2;
    window.right = across - window.left;
    return window;
}

static bool count_windows(int input, int extent, int before, int after, int stride, int *count,
                          mx_error *error) {
    if (!within(before, 0, extent - 1) || !within(after, 0, extent - 1))
        return mx_fail(error, MX_ERROR_INPUT, "expected padding from 0 to %d, got %d and %d",
                       extent - 1, before, after);
    int padded = before + input + after;
    if (padded < extent)
        return mx_fail(error, MX_ERROR_INPUT, "a window of %d pixels does not fit in %d", extent,
                       padded);
    *count = (padded - extent) / stride + 1;
    return true;
}

static bool slide_window(mx_node *node, mx_shape a, mx_error *error) {
    const mx_window *window = &node->window;
    if (!window_in_range(window))
        return mx_fail(
            error, MX_ERROR_INPUT,
            "expected a window's sides, stride and dilation from 1 to %d, got %d x %d, %d and %d",
            MAX_WINDOW_SIDE, window->height, window->width, window->stride, window->dilation);
    if (node->op == MX_OP_MAX_POOL && window->dilation != 1)
        return mx_fail(error, MX_ERROR_INPUT, "expected a dilation of 1, got %d", window->dilation);
    if (node->op != MX_OP_CONVOLUTION) node->shape.channels = a.channels;
    return count_windows(a.height, reach(window->height, window->dilation), window->top,
                         window->bottom, window->stride, &node->shape.height, error) &&
           count_windows(a.width, reach(window->width, window->dilation), window->left,
                         window->right, window->stride, &node->shape.width, error);
}

static bool inputs_match(mx_op op, mx_shape a, mx_shape b) {
    if (op == MX_OP_SCALE)
        return same_shape(b, (mx_shape){1, 1, a.channels}) ||
               same_shape(b, (mx_shape){a.height, a.width, 1});
    return (op != MX_OP_ADD && op != MX_OP_MEAN_MAX) || same_shape(a, b);
}

static mx_shape output_shape(const mx_node *node, mx_shape a, mx_shape b) {
    switch (node->op) {
    case MX_OP_INPUT:
        return node->shape;
    case MX_OP_DENSE:
        return (mx_shape){1, 1, node->shape.channels};
    case MX_OP_PAD_CHANNELS:
        return (mx_shape){a.height, a.width, node->shape.channels};
    case MX_OP_CONCAT:
        return (mx_shape){1, 1, mx_shape_size(a) + mx_shape_size(b)};
    case MX_OP_MEAN_MAX:
        return (mx_shape){a.height, a.width, 2 * a.channels};
    case MX_OP_POOL_PIXELS:
        return (mx_shape){1, 2, a.channels};
    case MX_OP_POOL_CHANNELS:
        return (mx_shape){a.height, a.width, 2};
    case MX_OP_SUM_PIXELS:
        return (mx_shape){1, 1, a.channels};
    default:
        return a;
    }
}

bool mx_infer_shape(mx_node *node, mx_shape a, mx_shape b, mx_error *error) {
    if (!inputs_match(node->op, a, b))
        return mx_fail(error, MX_ERROR_INPUT,
                       "inputs of %d x %d x %d and %d x %d x %d do not match", a.height, a.width,
                       a.channels, b.height, b.width, b.channels);
    if (node->op == MX_OP_PAD_CHANNELS && node->shape.channels < a.channels)
        return mx_fail(error, MX_ERROR_INPUT, "expected at least %d channels, got %d", a.channels,
                       node->shape.channels);
    if (node->op == MX_OP_DROPOUT && !within(node->drop_percent, 0, MAX_DROP_PERCENT))
        return mx_fail(error, MX_ERROR_INPUT, "expected to drop from 0 to %d percent, got %d",
                       MAX_DROP_PERCENT, node->drop_percent);

    if (!mx_op_has_window(node->op))
        node->shape = output_shape(node, a, b);
    else if (!slide_window(node, a, error))
        return false;

    mx_shape shape = node->shape;
    if (shape.height < 1 || shape.width < 1 || shape.channels < 1 ||
        (double)shape.height * shape.width * shape.channels > MAX_VALUES)
        return mx_fail(error, MX_ERROR_INPUT, "expected from 1 to %d values, got %d x %d x %d",
                       MAX_VALUES, shape.height, shape.width, shape.channels);
    return true;
}

int64_t mx_kernel_depth(const mx_node *node, mx_shape a) {
    switch (node->op) {
    case MX_OP_CONVOLUTION:
        return (int64_t)node->window.height * node->window.width * a.channels;
    case MX_OP_DEPTHWISE:
        return (int64_t)node->window.height * node->window.width;
    case MX_OP_DENSE:
        return mx_shape_size(a);
    case MX_OP_PRELU:
        return 1;
    default:
        return 0;
    }
}
