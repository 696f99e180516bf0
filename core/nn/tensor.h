/* How a node's values lie in memory. Channels are padded with zeros to whole vectors, and a border
 * of zeros stands in for the padding of the windows that read them, so kernels have no edge cases.
 */
#ifndef MX_NN_TENSOR_H
#define MX_NN_TENSOR_H

#include "nn/graph.h"

typedef struct {
    mx_shape shape;
    int top, left, bottom, right; /* the border, in pixels */
    int pixel, row;               /* floats from one to the next */
    int origin;                   /* floats before the first pixel inside the border */
    int size;                     /* floats in all */
} mx_layout;

typedef struct {
    float *data; /* the first pixel inside the border; NULL for an absent tensor */
    const mx_layout *layout;
} mx_tensor;

static inline int mx_pixel_offset(const mx_layout *layout, int y, int x) {
    return y * layout->row + x * layout->pixel;
}
static inline float *mx_tensor_pixel(mx_tensor tensor, int y, int x) {
    return tensor.data + mx_pixel_offset(tensor.layout, y, x);
}
static inline int mx_layout_pixel_count(const mx_layout *layout) {
    return layout->shape.height * layout->shape.width;
}

#define MX_FOR_EACH_PIXEL(y, x, layout)                                                            \
    for (int y = 0; (y) < (layout)->shape.height; (y)++)                                           \
        for (int x = 0; (x) < (layout)->shape.width; (x)++)

/* `values` are packed, with no padding and no border. */
void mx_tensor_read(mx_tensor tensor, float *values);
void mx_tensor_write(mx_tensor tensor, const float *values);
void mx_tensor_add(mx_tensor tensor, const float *values);

void mx_tensor_clear(mx_tensor tensor);
void mx_tensor_clear_border(mx_tensor tensor);

#endif
