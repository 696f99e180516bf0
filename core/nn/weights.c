/* Typed weights. Half precision is IEEE 754's binary16. */
#include "base/scalar.h"
#include "nn/graph.h"

#include <math.h>
#include <string.h>

static const float LARGEST_HALF = 65504;

/* Without a branch, so that compilers vectorise a loop over it. */
static float from_half(uint16_t half) {
    int32_t magnitude = half & 0x7fff;
    float small = (float)magnitude * 0x1p-24F, value;
    uint32_t small_bits, is_small = -(uint32_t)(magnitude < 0x400);
    memcpy(&small_bits, &small, sizeof small);
    uint32_t bits = ((uint32_t)magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
    bits = (small_bits & is_small) | (bits & ~is_small) | (half & 0x8000U) << 16;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint16_t to_half(float value) {
    float magnitude = mx_clamp(fabsf(value), 0, LARGEST_HALF);
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    /* Both round ties to even. */
    if (magnitude < 0x1p-14F)
        bits = (uint32_t)rintf(magnitude * 0x1p24F);
    else
        bits = (bits - (112U << 23) + 0xfffU + ((bits >> 13) & 1U)) >> 13;
    return (uint16_t)(bits | (signbit(value) ? 0x8000U : 0));
}

size_t mx_weights_bytes(const mx_weights *weights) {
    return (size_t)weights->count * (weights->type == MX_WEIGHTS_F16 ? 2 : 4);
}

void mx_weights_read(const mx_weights *weights, int first, int count, float *restrict values) {
    const uint8_t *bytes = weights->data;
    if (weights->type != MX_WEIGHTS_F16) {
        memcpy(values, bytes + (size_t)first * sizeof *values, (size_t)count * sizeof *values);
        return;
    }
    bytes += (size_t)first * sizeof(uint16_t); /* a file's may not be aligned */
    for (ptrdiff_t i = 0; i < count; i++)
        values[i] = from_half((uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8));
}

float mx_weights_get(const mx_weights *weights, int index) {
    float value;
    mx_weights_read(weights, index, 1, &value);
    return value;
}

/* An exponent of all ones marks what is not finite, and only then does adding one to it carry. So
 * one sum tests all the values in a word. */
bool mx_weights_are_finite(const mx_weights *weights) {
    bool are_halves = weights->type == MX_WEIGHTS_F16;
    uint64_t exponents = are_halves ? 0x7c007c007c007c00 : 0x7f8000007f800000;
    uint64_t ones = are_halves ? 0x0400040004000400 : 0x0080000000800000, sums = 0, word;
    const uint8_t *bytes = weights->data;
    size_t left = mx_weights_bytes(weights);
    for (; left >= sizeof word; left -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        sums |= (word & exponents) + ones;
    }
    word = 0;
    if (left > 0) memcpy(&word, bytes, left);
    return ((sums | ((word & exponents) + ones)) & (exponents + ones)) == 0;
}

void mx_weights_set(mx_weights *weights, int index, float value) {
    if (weights->type == MX_WEIGHTS_F16)
        ((uint16_t *)weights->data)[index] = to_half(value);
    else
        ((float *)weights->data)[index] = value;
}
