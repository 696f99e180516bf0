/* Depthwise layers, forward. */
#ifndef MX_NN_DEPTHWISE_H
#define MX_NN_DEPTHWISE_H

#include "nn/strip.h"

static inline void filter_any_window(const strip *job) {
    for (int i = 0; i < job->pixels; i++) {
        const float *window = job->in + job->windows[i];
        for (ptrdiff_t c = 0; c < job->width; c += MX_LANES) {
            mx_vec sum = vec_load(job->bias + c);
            for (ptrdiff_t k = 0; k < job->depth; k++)
                sum = vec_fma(vec_load(window + job->taps[k] + c),
                              vec_load(job->kernel + k * job->width + c), sum);
            vec_store(job->out + job->out_pixels[i] + c, sum);
        }
    }
}

/* Three pixels above each other. */
typedef struct {
    mx_vec top, middle, bottom;
} stack;

SPECIALISED stack load_stack(const float *top, ptrdiff_t down) {
    return (stack){vec_load(top), vec_load(top + down), vec_load(top + 2 * down)};
}

SPECIALISED mx_vec add_stack(stack values, stack weights, mx_vec sum) {
    sum = vec_fma(values.top, weights.top, sum);
    sum = vec_fma(values.middle, weights.middle, sum);
    return vec_fma(values.bottom, weights.bottom, sum);
}

/* A 3 x 3 window slides along `count` pixels of a row, with its weights in registers. Each value is
 * loaded once, and goes into the sums of all the windows that it is in. */
SPECIALISED void slide_window(const strip *job, int pixel, int count, ptrdiff_t c, int stride) {
    ptrdiff_t step = job->width, down = job->taps[3];
    ptrdiff_t out_step = job->layer->folded ? MX_STRIP_STEP : step;
    const float *kernel = job->kernel + c, *in = job->in + job->windows[pixel] + c;
    float *out = job->out + job->out_pixels[pixel] + c;
    stack left = load_stack(kernel, 3 * step), centre = load_stack(kernel + step, 3 * step),
          right = load_stack(kernel + 2 * step, 3 * step);
    mx_vec bias = vec_load(job->bias + c);
    mx_vec sum = add_stack(load_stack(in, down), left, bias), next = bias;
    in += step;
    if (stride == 1) {
        sum = add_stack(load_stack(in, down), centre, sum);
        next = add_stack(load_stack(in, down), left, bias);
        in += step;
    }
    for (const float *end = out + count * out_step; out != end; out += out_step, in += step) {
        if (stride == 2) {
            sum = add_stack(load_stack(in, down), centre, sum);
            in += step;
        }
        stack values = load_stack(in, down);
        vec_store(out, add_stack(values, right, sum));
        if (stride == 1) sum = add_stack(values, centre, next);
        next = add_stack(values, left, bias);
        if (stride == 2) sum = next;
    }
}

SPECIALISED void filter_rows(const strip *job, int stride) {
    int width = job->layer->layout.shape.width;
    for (int pixel = 0, x = job->first % width; pixel < job->pixels; pixel += width - x, x = 0)
        for (ptrdiff_t c = 0; c < job->width; c += MX_LANES)
            slide_window(job, pixel, mx_min_int(width - x, job->pixels - pixel), c, stride);
}

SEPARATE void filter_channels(strip job) {
    const mx_window *window = &job.layer->window;
    if (window->height != 3 || window->width != 3 || window->dilation != 1 || window->stride > 2)
        filter_any_window(&job);
    else if (window->stride == 1)
        filter_rows(&job, 1);
    else
        filter_rows(&job, 2);
}

#endif
