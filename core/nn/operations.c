#include "nn/operations.h"

#include "base/memory.h"

mx_operations mx_cpu_operations(mx_simd simd) {
    const mx_operations *parts[] = {
        MX_PICK_KERNELS(mx_convolution_kernels, simd), MX_PICK_KERNELS(mx_gradient_kernels, simd),
        MX_PICK_KERNELS(mx_dense_kernels, simd),       MX_PICK_KERNELS(mx_pixel_kernels, simd),
        MX_PICK_KERNELS(mx_attention_kernels, simd),
    };
    mx_operations all = {0};
    for (int i = 0; i < MX_COUNT(parts); i++) {
        for (int op = 0; op < MX_OP_COUNT; op++) {
            const mx_operation *part = &parts[i]->of[op];
            if (part->forward) all.of[op].forward = part->forward;
            if (part->backward) all.of[op].backward = part->backward;
            if (part->sum_records) all.of[op].sum_records = part->sum_records;
        }
    }
    return all;
}
