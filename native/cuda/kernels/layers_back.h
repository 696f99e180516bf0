/* The layers without weights, backward. A thread gathers one chunk of an input's gradient, so no
 * two add to the same place. As on the CPU, a maximum's gradient goes to the first that reaches it.
 */
#ifndef MX_CUDA_KERNELS_LAYERS_BACK_H
#define MX_CUDA_KERNELS_LAYERS_BACK_H

#include "cuda/kernels/layers.h"

MX_INLINE octet concatenate_back(site own, int side) {
    const mx_card_tensor *inputs = own.given->inputs;
    return gradient_at(
        own, 0, side * inputs[0].size.value + own.pixel * inputs[side].chunks.value + own.chunk);
}

MX_INLINE octet pool_pixels_back(site own) {
    const mx_card_tensor *a = own.given->inputs;
    const octet best = values_at(own, &own.given->out, 1, own.chunk);
    const octet values = values_at(own, a, own.pixel, own.chunk);
    unsigned wins = 0; /* a bit for each channel */
    EACH_OF_EIGHT(i) { wins |= (unsigned)(values.of[i] >= best.of[i]) << i; }
    for (int pixel = 0; wins && pixel < own.pixel; pixel++) {
        const octet earlier = values_at(own, a, pixel, own.chunk);
        EACH_OF_EIGHT(i) { wins &= ~((unsigned)(earlier.of[i] >= best.of[i]) << i); }
    }
    const octet of_max = gradient_at(own, 1, own.chunk);
    const float share = 1 / (float)pixels_of(a);
    octet gradient = gradient_at(own, 0, own.chunk);
    EACH_OF_EIGHT(i) {
        gradient.of[i] = gradient.of[i] * share + (wins >> i & 1 ? of_max.of[i] : 0);
    }
    return gradient;
}

MX_INLINE octet pool_channels_back(site own) {
    const mx_card_tensor *a = own.given->inputs;
    const float best = values_at(own, &own.given->out, own.pixel, 0).of[1];
    int winner = -1;
    for (int chunk = own.chunk; chunk >= 0 && (chunk == own.chunk || winner >= 0); chunk--) {
        const octet values = values_at(own, a, own.pixel, chunk);
        EACH_OF_EIGHT(i) {
            const int last = MX_CHUNK - 1 - i;
            if (is_channel(a, chunk, last) && values.of[last] >= best)
                winner = chunk * MX_CHUNK + last;
        }
    }
    const octet pooled = gradient_at(own, own.pixel, 0);
    const float share = pooled.of[0] / (float)a->channels;
    octet gradient;
    EACH_OF_EIGHT(i) {
        const float of_max = own.chunk * MX_CHUNK + i == winner ? pooled.of[1] : 0;
        gradient.of[i] = is_channel(a, own.chunk, i) ? share + of_max : 0;
    }
    return gradient;
}

MX_INLINE octet sigmoid_back(site own) {
    const octet out = values_at(own, &own.given->out, own.pixel, own.chunk);
    octet gradient = gradient_at(own, own.pixel, own.chunk);
    EACH_OF_EIGHT(i) { gradient.of[i] *= out.of[i] * (1 - out.of[i]); }
    return gradient;
}

/* Of the factors: a sum over the pixels of a channel, or over the channels of a pixel. */
MX_INLINE octet factors_back(site own) {
    const mx_card_tensor *a = own.given->inputs;
    const bool by_channel = scales_channels(own.given);
    octet sums = no_values();
    for (int term = 0; term < (by_channel ? pixels_of(a) : a->chunks.value); term++) {
        const int pixel = by_channel ? term : own.pixel, chunk = by_channel ? own.chunk : term;
        const octet values = values_at(own, a, pixel, chunk);
        const octet gradient = gradient_at(own, pixel, chunk);
        EACH_OF_EIGHT(i) { sums.of[i] += values.of[i] * gradient.of[i]; }
    }
    if (by_channel) return sums;
    octet total = no_values();
    EACH_OF_EIGHT(i) { total.of[0] += sums.of[i]; }
    return total;
}

MX_INLINE octet layer_gradient(site own, int side) {
    switch (own.given->op) {
    case MX_OP_CONCAT:
        return concatenate_back(own, side);
    case MX_OP_POOL_PIXELS:
        return pool_pixels_back(own);
    case MX_OP_POOL_CHANNELS:
        return pool_channels_back(own);
    case MX_OP_SUM_PIXELS:
        return gradient_at(own, 0, own.chunk);
    case MX_OP_SIGMOID:
        return sigmoid_back(own);
    case MX_OP_SCALE:
        return side == 1 ? factors_back(own) : scaled(own, gradient_at(own, own.pixel, own.chunk));
    default:
        return thinned(own, gradient_at(own, own.pixel, own.chunk));
    }
}

MX_INLINE void run_layer_back(const mx_layer_arguments *given) {
    const mx_card_tensor *input = &given->inputs[given->side];
    site own;
    if (!find_site(given, input, &own)) return;
    const ptrdiff_t at = chunk_at(own, input, own.pixel, own.chunk);
    const prior before = read_prior(input, at);
    write_gradient(input, at, before, layer_gradient(own, given->side));
}

/* For both inputs at once. */
MX_INLINE void mean_max_back(const mx_layer_arguments *given) {
    const mx_card_tensor *inputs = given->inputs;
    site own;
    if (!find_site(given, inputs, &own)) return;
    const ptrdiff_t at = chunk_at(own, inputs, own.pixel, own.chunk);
    const mx_chunk values[2] = {inputs[0].values[at], inputs[1].values[at]};
    const octet of_mean = gradient_at(own, own.pixel, own.chunk);
    const octet of_max = gradient_at(own, own.pixel, inputs->chunks.value + own.chunk);
    const octet a = widen_chunk(values[0]), b = widen_chunk(values[1]);
    MX_UNROLL
    for (int side = 0; side < 2; side++) {
        if (!inputs[side].gradients) continue;
        octet gradient;
        EACH_OF_EIGHT(i) {
            const int winner = a.of[i] < b.of[i];
            gradient.of[i] = of_mean.of[i] / 2 + (winner == side ? of_max.of[i] : 0);
        }
        prior before = {{{0}}, values[side]};
        if (inputs[side].adds) before.gradient = inputs[side].gradients[at];
        write_gradient(&inputs[side], at, before, gradient);
    }
}

#endif
