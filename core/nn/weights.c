/* Typed weights. Half precision is IEEE 754's binary16. */
#include "base/scalar.h"
#include "nn/graph.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const float LARGEST_HALF = 65504;
enum { RUN = 256 };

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
    bytes += (size_t)first * sizeof(uint16_t);
    for (int i = 0; i < count; i++) {
        uint16_t half;
        memcpy(&half, bytes + (size_t)i * sizeof half, sizeof half);
        values[i] = from_half(half);
    }
}

float mx_weights_get(const mx_weights *weights, int index) {
    float value;
    mx_weights_read(weights, index, 1, &value);
    return value;
}

static bool are_finite(const mx_weights *weights, int first, int count) {
    float values[RUN];
    int faults = 0;
    mx_weights_read(weights, first, count, values);
    for (int i = 0; i < count; i++) faults += !(fabsf(values[i]) <= FLT_MAX);
    return faults == 0;
}

bool mx_weights_are_finite(const mx_weights *weights) {
    for (int first = 0; first < weights->count; first += RUN)
        if (!are_finite(weights, first, mx_min_int(RUN, weights->count - first))) return false;
    return true;
}

void mx_weights_set(mx_weights *weights, int index, float value) {
    if (weights->type == MX_WEIGHTS_F16)
        ((uint16_t *)weights->data)[index] = to_half(value);
    else
        ((float *)weights->data)[index] = value;
}
