/* Typed weights. Half precision is IEEE 754's binary16. */
#include "base/scalar.h"
#include "nn/graph.h"

#include <math.h>
#include <string.h>

static const float LARGEST_HALF = 65504;

static float from_half(uint16_t half) {
    uint32_t magnitude = half & 0x7fffU;
    float value = (float)magnitude * 0x1p-24F;
    if (magnitude >= 0x400) {
        uint32_t bits = (magnitude << 13) + ((magnitude >= 0x7c00 ? 224U : 112U) << 23);
        memcpy(&value, &bits, sizeof value);
    }
    uint32_t signed_bits;
    memcpy(&signed_bits, &value, sizeof value);
    signed_bits |= (half & 0x8000U) << 16;
    memcpy(&value, &signed_bits, sizeof value);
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

float mx_weights_get(const mx_weights *weights, int index) {
    const uint8_t *bytes = weights->data;
    if (weights->type == MX_WEIGHTS_F16) {
        uint16_t half;
        memcpy(&half, bytes + (size_t)index * sizeof half, sizeof half);
        return from_half(half);
    }
    float value;
    memcpy(&value, bytes + (size_t)index * sizeof value, sizeof value);
    return value;
}

void mx_weights_set(mx_weights *weights, int index, float value) {
    if (weights->type == MX_WEIGHTS_F16)
        ((uint16_t *)weights->data)[index] = to_half(value);
    else
        ((float *)weights->data)[index] = value;
}
