/* Layers that treat each channel by itself. */
#include "base/scalar.h"
#include "nn/vectors.h"

/* The activation of a, padded with zeros, plus b if there is one. */
static void combine(const mx_call *call) {
    const float *slopes = call->weights + call->layer->slopes_at;
    mx_activation activation = call->layer->activation;
    int given = call->a.layout->pixel, width = call->out.layout->pixel;
    MX_FOR_EACH_PIXEL(y, x, call->out.layout) {
        const float *a = mx_tensor_pixel(call->a, y, x);
        const float *b = call->b.data ? mx_tensor_pixel(call->b, y, x) : NULL;
        float *out = mx_tensor_pixel(call->out, y, x);
        for (int c = 0; c < width; c += MX_LANES) {
            mx_vec sum = c < given ? vec_load(a + c) : vec_zero();
            if (b) sum = vec_add(sum, vec_load(b + c));
            vec_store(out + c, vec_activate(sum, activation, vec_slopes(activation, slopes, c)));
        }
    }
}

SPECIALISED void store_maximum(const float *corner, const mx_layout *in, int rows, int columns,
                               float *out) {
    for (int c = 0; c < in->pixel; c += MX_LANES) {
        mx_vec best = vec_load(corner + c);
        for (int row = 0; row < rows; row++)
            for (int column = 0; column < columns; column++)
                best = vec_max(best, vec_load(corner + c + mx_pixel_offset(in, row, column)));
        vec_store(out + c, best);
    }
}

/* The usual pool: 2 x 2 windows side by side, none over the edge. */
static bool halves(mx_window window) {
    return window.height == 2 && window.width == 2 && window.stride == 2 &&
           window.top + window.left + window.bottom + window.right == 0;
}

static void halve(const mx_call *call) {
    mx_layout in = *call->a.layout, out = *call->out.layout;
    mx_tensor from = {call->a.data, &in}, to = {call->out.data, &out};
    MX_FOR_EACH_PIXEL(y, x, &out) {
        store_maximum(mx_tensor_pixel(from, 2 * y, 2 * x), &in, 2, 2, mx_tensor_pixel(to, y, x));
    }
}

static void max_pool(const mx_call *call) {
    mx_window window = call->layer->window;
    if (halves(window)) {
        halve(call);
        return;
    }
    mx_layout in = *call->a.layout;
    MX_FOR_EACH_PIXEL(y, x, call->out.layout) {
        int top = y * window.stride - window.top, left = x * window.stride - window.left;
        int rows = mx_min_int(top + window.height, in.shape.height) - mx_max_int(top, 0);
        int columns = mx_min_int(left + window.width, in.shape.width) - mx_max_int(left, 0);
        const float *corner = mx_tensor_pixel(call->a, mx_max_int(top, 0), mx_max_int(left, 0));
        store_maximum(corner, &in, rows, columns, mx_tensor_pixel(call->out, y, x));
    }
}

/* Where the channels do not fill their vectors, the maxima are stored over the means' padding. */
static void mean_max(const mx_call *call) {
    int channels = call->a.layout->shape.channels, width = call->out.layout->pixel;
    mx_vec half = vec_splat(0.5F);
    MX_FOR_EACH_PIXEL(y, x, call->out.layout) {
        const float *a = mx_tensor_pixel(call->a, y, x), *b = mx_tensor_pixel(call->b, y, x);
        float *out = mx_tensor_pixel(call->out, y, x);
        for (int c = 0; c < channels; c += MX_LANES)
            vec_store(out + c, vec_mul(vec_add(vec_load(a + c), vec_load(b + c)), half));
        for (int c = 0; c < channels; c += MX_LANES)
            vec_store_some(out + channels + c, vec_max(vec_load(a + c), vec_load(b + c)),
                           channels - c);
        for (int c = 2 * channels; c < width; c++) out[c] = 0;
    }
}

/* A tie gives the maximum's gradient to a. */
static void mean_max_backward(const mx_call *call, const mx_gradients *gradients) {
    int channels = call->a.layout->shape.channels;
    mx_vec half = vec_splat(0.5F);
    MX_FOR_EACH_PIXEL(y, x, call->out.layout) {
        const float *a = mx_tensor_pixel(call->a, y, x), *b = mx_tensor_pixel(call->b, y, x);
        const float *gradient = mx_tensor_pixel(gradients->out, y, x);
        float *to_a = gradients->a.data ? mx_tensor_pixel(gradients->a, y, x) : NULL;
        float *to_b = gradients->b.data ? mx_tensor_pixel(gradients->b, y, x) : NULL;
        for (int c = 0; c < channels; c += MX_LANES) {
            mx_vec loser = vec_mul(vec_load_some(gradient + c, channels - c), half);
            mx_vec winner = vec_add(loser, vec_load_some(gradient + channels + c, channels - c));
            mx_mask b_wins = vec_less(vec_load(a + c), vec_load(b + c));
            if (to_a) vec_add_to(to_a + c, vec_select(b_wins, loser, winner));
            if (to_b) vec_add_to(to_b + c, vec_select(b_wins, winner, loser));
        }
    }
}

const mx_pixel_kernels MX_KERNELS(mx_pixel_kernels) = {{
    [MX_OP_RELU] = {.forward = combine},
    [MX_OP_PRELU] = {.forward = combine},
    [MX_OP_ADD] = {.forward = combine},
    [MX_OP_PAD_CHANNELS] = {.forward = combine},
    [MX_OP_MAX_POOL] = {.forward = max_pool},
    [MX_OP_MEAN_MAX] = {.forward = mean_max, .backward = mean_max_backward},
}};
