/* How kernels read and write the tensors of their own fold. */
#ifndef MX_CUDA_KERNELS_TENSORS_H
#define MX_CUDA_KERNELS_TENSORS_H

#include "cuda/arguments.h"

/* A chunk, widened. */
typedef struct MX_ALIGNED(16) {
    float of[MX_CHUNK];
} octet;

#define EACH_OF_EIGHT(i) MX_UNROLL for (int i = 0; (i) < MX_CHUNK; (i)++)

MX_INLINE octet no_values(void) {
    const octet zeros = {{0}};
    return zeros;
}

MX_INLINE octet widen_chunk(mx_chunk chunk) {
    octet values;
    EACH_OF_EIGHT(i) { values.of[i] = mx_widen(chunk.pairs[i / 2], i % 2); }
    return values;
}

MX_INLINE mx_chunk round_chunk(octet values) {
    mx_chunk chunk;
    MX_UNROLL
    for (int i = 0; i < MX_CHUNK / 2; i++)
        chunk.pairs[i] = mx_round_pair(values.of[2 * i], values.of[2 * i + 1]);
    return chunk;
}

typedef struct {
    int whole, rest;
} quotient;

MX_INLINE quotient divide(int number, mx_divisor by) {
    const uint32_t high = mx_high_product((uint32_t)number, by.factor);
    const int whole = (int)((high + (uint32_t)number) >> by.shift);
    const quotient result = {whole, number - whole * by.value};
    return result;
}

/* The samples for which a tensor is there. */
typedef struct {
    int count;
    const int *samples; /* NULL for the first `count` */
} roster;

MX_INLINE roster roster_of(const mx_card_batch *batch, bool needs_appearance) {
    const mx_attendance *attendance = &batch->attendance[mx_fold()];
    roster present = {batch->steps[mx_fold()].count, NULL};
    if (needs_appearance) {
        present.count = attendance->count;
        present.samples = attendance->samples;
    }
    return present;
}

MX_INLINE int sample_on(roster present, int index) {
    return present.samples ? present.samples[index] : index;
}

/* Chunks before this fold's. Within a fold, an int will do. */
MX_INLINE ptrdiff_t fold_start(const mx_card_batch *batch, const mx_card_tensor *tensor) {
    return (ptrdiff_t)mx_fold() * batch->max_batch * tensor->size.value;
}

/* What a new gradient is joined with. Reading it is a step of its own, so that a thread can have
 * several reads under way. */
typedef struct {
    mx_chunk gradient, value;
} prior;

MX_INLINE prior read_prior(const mx_card_tensor *tensor, ptrdiff_t at) {
    prior before = {{{0}}, {{0}}};
    if (tensor->adds) before.gradient = tensor->gradients[at];
    if (tensor->masks) before.value = tensor->values[at];
    return before;
}

MX_INLINE void write_gradient(const mx_card_tensor *tensor, ptrdiff_t at, prior before,
                              octet gradient) {
    const octet earlier = widen_chunk(before.gradient), values = widen_chunk(before.value);
    EACH_OF_EIGHT(i) {
        gradient.of[i] = tensor->masks && values.of[i] <= 0 ? 0 : gradient.of[i] + earlier.of[i];
    }
    tensor->gradients[at] = round_chunk(gradient);
}

#endif
