/* The layers that CBAM is made of. The gradient of a maximum goes to the first value that reaches
 * it. */
#include "nn/vectors.h"

#include <math.h>

static void sum_pixels_times(const mx_call *call, float factor) {
    for (int c = 0; c < call->a.layout->pixel; c += MX_LANES) {
        mx_vec sum = vec_zero();
        MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
            sum = vec_add(sum, vec_load(mx_tensor_pixel(call->a, y, x) + c));
        }
        vec_store(call->out.data + c, vec_mul(sum, vec_splat(factor)));
    }
}

static void spread_gradient(const mx_gradients *gradients, float factor) {
    MX_FOR_EACH_PIXEL(y, x, gradients->a.layout) {
        float *to = mx_tensor_pixel(gradients->a, y, x);
        for (int c = 0; c < gradients->a.layout->pixel; c += MX_LANES)
            vec_add_to(to + c, vec_mul(vec_load(gradients->out.data + c), vec_splat(factor)));
    }
}

static void sum_pixels(const mx_call *call) { sum_pixels_times(call, 1); }

static void sum_pixels_backward(const mx_call *call, const mx_gradients *gradients) {
    (void)call;
    spread_gradient(gradients, 1);
}

static void pool_pixels(const mx_call *call) {
    sum_pixels_times(call, 1 / (float)mx_layout_pixel_count(call->a.layout));
    for (int c = 0; c < call->a.layout->pixel; c += MX_LANES) {
        mx_vec best = vec_load(call->a.data + c);
        MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
            best = vec_max(best, vec_load(mx_tensor_pixel(call->a, y, x) + c));
        }
        vec_store(mx_tensor_pixel(call->out, 0, 1) + c, best);
    }
}

static void pool_pixels_backward(const mx_call *call, const mx_gradients *gradients) {
    spread_gradient(gradients, 1 / (float)mx_layout_pixel_count(call->a.layout));
    for (int c = 0; c < call->a.layout->pixel; c += MX_LANES) {
        mx_vec best = vec_load(mx_tensor_pixel(call->out, 0, 1) + c);
        mx_vec unclaimed = vec_load(mx_tensor_pixel(gradients->out, 0, 1) + c);
        MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
            mx_mask below = vec_less(vec_load(mx_tensor_pixel(call->a, y, x) + c), best);
            vec_add_to(mx_tensor_pixel(gradients->a, y, x) + c,
                       vec_select(below, vec_zero(), unclaimed));
            unclaimed = vec_select(below, unclaimed, vec_zero());
        }
    }
}

static void pool_channels(const mx_call *call) {
    int channels = call->a.layout->shape.channels;
    mx_tensor_clear(call->out);
    MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
        const float *a = mx_tensor_pixel(call->a, y, x);
        mx_vec sum = vec_zero(), best = vec_splat(a[0]);
        for (int c = 0; c < channels; c += MX_LANES) {
            mx_mask inside = vec_less(vec_iota(), vec_splat((float)(channels - c)));
            sum = vec_add(sum, vec_load(a + c));
            best = vec_max(best, vec_select(inside, vec_load(a + c), vec_splat(a[0])));
        }
        float lanes[MX_LANES], *out = mx_tensor_pixel(call->out, y, x);
        vec_store(lanes, best);
        out[0] = vec_sum(sum) / (float)channels;
        out[1] = lanes[0];
        for (int i = 1; i < MX_LANES; i++) out[1] = lanes[i] > out[1] ? lanes[i] : out[1];
    }
}

static void pool_channels_backward(const mx_call *call, const mx_gradients *gradients) {
    int channels = call->a.layout->shape.channels;
    MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
        const float *a = mx_tensor_pixel(call->a, y, x);
        const float *gradient = mx_tensor_pixel(gradients->out, y, x);
        float *to = mx_tensor_pixel(gradients->a, y, x);
        float share = gradient[0] / (float)channels, best = mx_tensor_pixel(call->out, y, x)[1];
        for (int c = 0; c < channels; c++) to[c] += share;
        int winner = 0;
        while (winner < channels - 1 && a[winner] < best) winner++;
        to[winner] += gradient[1];
    }
}

static void sigmoid(const mx_call *call) {
    mx_tensor_clear(call->out);
    MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
        const float *a = mx_tensor_pixel(call->a, y, x);
        float *out = mx_tensor_pixel(call->out, y, x);
        for (int c = 0; c < call->a.layout->shape.channels; c++) out[c] = 1 / (1 + expf(-a[c]));
    }
}

static void sigmoid_backward(const mx_call *call, const mx_gradients *gradients) {
    MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
        const float *out = mx_tensor_pixel(call->out, y, x);
        const float *gradient = mx_tensor_pixel(gradients->out, y, x);
        float *to = mx_tensor_pixel(gradients->a, y, x);
        for (int c = 0; c < call->a.layout->shape.channels; c++)
            to[c] += gradient[c] * out[c] * (1 - out[c]);
    }
}

static bool scales_channels(const mx_call *call) {
    return call->b.layout->shape.channels > 1 ||
           mx_layout_pixel_count(call->b.layout) < mx_layout_pixel_count(call->a.layout);
}

/* to += from * b */
static void add_scaled(const mx_call *call, mx_tensor from, mx_tensor to) {
    bool by_channel = scales_channels(call);
    int width = to.layout->pixel;
    MX_FOR_EACH_PIXEL(y, x, to.layout) {
        const float *values = mx_tensor_pixel(from, y, x);
        const float *factors = by_channel ? call->b.data : mx_tensor_pixel(call->b, y, x);
        float *sums = mx_tensor_pixel(to, y, x);
        for (int c = 0; c < width; c += MX_LANES) {
            mx_vec factor = by_channel ? vec_load(factors + c) : vec_splat(*factors);
            vec_add_to(sums + c, vec_mul(vec_load(values + c), factor));
        }
    }
}

static void scale(const mx_call *call) {
    mx_tensor_clear(call->out);
    add_scaled(call, call->a, call->out);
}

static void scale_backward(const mx_call *call, const mx_gradients *gradients) {
    if (gradients->a.data) add_scaled(call, gradients->out, gradients->a);
    if (!gradients->b.data) return;
    int width = call->a.layout->pixel;
    bool by_channel = scales_channels(call);
    MX_FOR_EACH_PIXEL(y, x, call->a.layout) {
        const float *a = mx_tensor_pixel(call->a, y, x);
        const float *gradient = mx_tensor_pixel(gradients->out, y, x);
        if (by_channel)
            for (int c = 0; c < width; c += MX_LANES)
                vec_add_to(gradients->b.data + c, vec_mul(vec_load(a + c), vec_load(gradient + c)));
        else
            *mx_tensor_pixel(gradients->b, y, x) += mx_dot(a, gradient, width);
    }
}

const mx_attention_kernels MX_KERNELS(mx_attention_kernels) = {{
    [MX_OP_POOL_PIXELS] = {.forward = pool_pixels, .backward = pool_pixels_backward},
    [MX_OP_POOL_CHANNELS] = {.forward = pool_channels, .backward = pool_channels_backward},
    [MX_OP_SUM_PIXELS] = {.forward = sum_pixels, .backward = sum_pixels_backward},
    [MX_OP_SIGMOID] = {.forward = sigmoid, .backward = sigmoid_backward},
    [MX_OP_SCALE] = {.forward = scale, .backward = scale_backward},
}};
