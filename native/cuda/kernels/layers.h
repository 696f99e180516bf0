/* The layers without weights, forward. A thread makes one chunk of the output. */
#ifndef MX_CUDA_KERNELS_LAYERS_H
#define MX_CUDA_KERNELS_LAYERS_H

#include "cuda/kernels/tensors.h"

/* A thread's chunk of a tensor. */
typedef struct {
    const mx_layer_arguments *given;
    int sample, pixel, chunk;
} site;

MX_INLINE bool find_site(const mx_layer_arguments *given, const mx_card_tensor *tensor, site *own) {
    const roster present = roster_of(&given->batch, tensor->needs_appearance);
    const quotient listed = divide(mx_block_x() * mx_threads() + mx_thread(), tensor->size);
    if (listed.whole >= present.count) return false;
    const quotient place = divide(listed.rest, tensor->chunks);
    const site found = {given, sample_on(present, listed.whole), place.whole, place.rest};
    *own = found;
    return true;
}

MX_INLINE int pixels_of(const mx_card_tensor *tensor) { return tensor->height * tensor->width; }

/* These three stay within the site's sample. */
MX_INLINE ptrdiff_t chunk_at(site own, const mx_card_tensor *tensor, int pixel, int chunk) {
    return fold_start(&own.given->batch, tensor) +
           (own.sample * tensor->size.value + pixel * tensor->chunks.value + chunk);
}
MX_INLINE octet values_at(site own, const mx_card_tensor *tensor, int pixel, int chunk) {
    return widen_chunk(tensor->values[chunk_at(own, tensor, pixel, chunk)]);
}
MX_INLINE octet gradient_at(site own, int pixel, int chunk) {
    return widen_chunk(own.given->out.gradients[chunk_at(own, &own.given->out, pixel, chunk)]);
}

MX_INLINE bool is_channel(const mx_card_tensor *tensor, int chunk, int i) {
    return chunk * MX_CHUNK + i < tensor->channels;
}

/* The layout takes only inputs of whole chunks for this. */
MX_INLINE octet concatenate(site own) {
    const int first_size = own.given->inputs[0].size.value, side = own.chunk >= first_size;
    const mx_card_tensor *input = &own.given->inputs[side];
    if (input->needs_appearance && !own.given->batch.attendance[mx_fold()].shows[own.sample])
        return no_values();
    return values_at(own, input, 0, own.chunk - side * first_size);
}

MX_INLINE octet sum_pixels(site own, float factor) {
    const mx_card_tensor *a = own.given->inputs;
    octet sums = no_values();
    for (int pixel = 0; pixel < pixels_of(a); pixel++) {
        const octet values = values_at(own, a, pixel, own.chunk);
        EACH_OF_EIGHT(i) { sums.of[i] += values.of[i]; }
    }
    EACH_OF_EIGHT(i) { sums.of[i] *= factor; }
    return sums;
}

MX_INLINE octet pool_pixels(site own) {
    const mx_card_tensor *a = own.given->inputs;
    if (own.pixel == 0) return sum_pixels(own, 1 / (float)pixels_of(a));
    octet best = values_at(own, a, 0, own.chunk);
    for (int pixel = 1; pixel < pixels_of(a); pixel++) {
        const octet values = values_at(own, a, pixel, own.chunk);
        EACH_OF_EIGHT(i) { best.of[i] = fmaxf(best.of[i], values.of[i]); }
    }
    return best;
}

MX_INLINE octet pool_channels(site own) {
    const mx_card_tensor *a = own.given->inputs;
    float sum = 0, best = -INFINITY;
    for (int chunk = 0; chunk < a->chunks.value; chunk++) {
        const octet values = values_at(own, a, own.pixel, chunk);
        EACH_OF_EIGHT(i) {
            sum += values.of[i];
            if (is_channel(a, chunk, i)) best = fmaxf(best, values.of[i]);
        }
    }
    const octet pooled = {{sum / (float)a->channels, best}};
    return pooled;
}

MX_INLINE octet sigmoid(site own) {
    const mx_card_tensor *a = own.given->inputs;
    octet values = values_at(own, a, own.pixel, own.chunk);
    EACH_OF_EIGHT(i) { values.of[i] = is_channel(a, own.chunk, i) ? mx_sigmoid(values.of[i]) : 0; }
    return values;
}

MX_INLINE bool scales_channels(const mx_layer_arguments *given) {
    const mx_card_tensor *inputs = given->inputs;
    return inputs[1].channels > 1 || pixels_of(&inputs[1]) < pixels_of(&inputs[0]);
}

MX_INLINE octet scaled(site own, octet values) {
    const bool by_channel = scales_channels(own.given);
    const octet factors = values_at(own, &own.given->inputs[1], by_channel ? 0 : own.pixel,
                                    by_channel ? own.chunk : 0);
    EACH_OF_EIGHT(i) { values.of[i] *= by_channel ? factors.of[i] : factors.of[0]; }
    return values;
}

/* It makes the draws that the CPU makes for these values. */
MX_INLINE octet thinned(site own, octet values) {
    const mx_layer_arguments *given = own.given;
    const mx_card_lesson *lesson =
        &given->batch.lessons[mx_fold() * given->batch.max_batch + own.sample];
    mx_random random =
        mx_random_after(mx_random_stream(lesson->dropout_seed, (uint64_t)given->node),
                        own.pixel * given->out.channels + own.chunk * MX_CHUNK);
    const float gain = 1 / (1 - given->drop_share);
    EACH_OF_EIGHT(i) { values.of[i] *= mx_random_chance(&random, given->drop_share) ? 0 : gain; }
    return values;
}

MX_INLINE octet layer_values(site own) {
    const mx_card_tensor *a = own.given->inputs;
    switch (own.given->op) {
    case MX_OP_CONCAT:
        return concatenate(own);
    case MX_OP_POOL_PIXELS:
        return pool_pixels(own);
    case MX_OP_POOL_CHANNELS:
        return pool_channels(own);
    case MX_OP_SUM_PIXELS:
        return sum_pixels(own, 1);
    case MX_OP_SIGMOID:
        return sigmoid(own);
    case MX_OP_SCALE:
        return scaled(own, values_at(own, a, own.pixel, own.chunk));
    default:
        return thinned(own, values_at(own, a, own.pixel, own.chunk));
    }
}

MX_INLINE void run_layer(const mx_layer_arguments *given) {
    site own;
    if (find_site(given, &given->out, &own))
        given->out.values[chunk_at(own, &given->out, own.pixel, own.chunk)] =
            round_chunk(layer_values(own));
}

/* It moves more bytes than all of those together, so it is kept lean: a thread reads a chunk of
 * each input, whose channels are whole chunks, and writes two. */
MX_INLINE void mean_max(const mx_layer_arguments *given) {
    site own;
    if (!find_site(given, given->inputs, &own)) return;
    const octet a = values_at(own, &given->inputs[0], own.pixel, own.chunk);
    const octet b = values_at(own, &given->inputs[1], own.pixel, own.chunk);
    octet means, maxima;
    EACH_OF_EIGHT(i) {
        means.of[i] = (a.of[i] + b.of[i]) / 2;
        maxima.of[i] = fmaxf(a.of[i], b.of[i]);
    }
    mx_chunk *out = &given->out.values[chunk_at(own, &given->out, own.pixel, own.chunk)];
    out[0] = round_chunk(means);
    out[given->inputs->chunks.value] = round_chunk(maxima);
}

#endif
