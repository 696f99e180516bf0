#include "nn/tensor.h"

#include <string.h>

static void clear(float *values, int count) { memset(values, 0, (size_t)count * sizeof *values); }

/* Pixels that can be copied at once: a whole row, unless channels are padded. */
static int run_length(const mx_layout *layout) {
    return layout->pixel == layout->shape.channels ? layout->shape.width : 1;
}

void mx_tensor_read(mx_tensor tensor, float *values) {
    mx_shape shape = tensor.layout->shape;
    if (!tensor.data) {
        clear(values, mx_shape_size(shape));
        return;
    }
    int run = run_length(tensor.layout), count = run * shape.channels;
    for (int y = 0; y < shape.height; y++)
        for (int x = 0; x < shape.width; x += run, values += count)
            memcpy(values, mx_tensor_pixel(tensor, y, x), (size_t)count * sizeof *values);
}

void mx_tensor_write(mx_tensor tensor, const float *values) {
    mx_shape shape = tensor.layout->shape;
    int run = run_length(tensor.layout), count = run * shape.channels;
    for (int y = 0; y < shape.height; y++) {
        for (int x = 0; x < shape.width; x += run, values += count) {
            float *to = mx_tensor_pixel(tensor, y, x);
            memcpy(to, values, (size_t)count * sizeof *values);
            clear(to + count, tensor.layout->pixel - shape.channels);
        }
    }
}

void mx_tensor_add(mx_tensor tensor, const float *values) {
    MX_FOR_EACH_PIXEL(y, x, tensor.layout) {
        float *to = mx_tensor_pixel(tensor, y, x);
        for (int c = 0; c < tensor.layout->shape.channels; c++) to[c] += *values++;
    }
}

void mx_tensor_clear(mx_tensor tensor) {
    clear(tensor.data - tensor.layout->origin, tensor.layout->size);
}

void mx_tensor_clear_border(mx_tensor tensor) {
    const mx_layout *layout = tensor.layout;
    int inside = layout->shape.width * layout->pixel, last = layout->shape.height - 1;
    clear(tensor.data - layout->origin, layout->origin);
    for (int y = 0; y < last && inside < layout->row; y++)
        clear(mx_tensor_pixel(tensor, y, 0) + inside, layout->row - inside);
    int end = mx_pixel_offset(layout, last, 0) + inside;
    clear(tensor.data + end, layout->size - layout->origin - end);
}
