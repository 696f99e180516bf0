/* A network in ONNX Runtime. The library is loaded when the first one is opened. */
#ifndef MX_BACKBONES_ONNX_H
#define MX_BACKBONES_ONNX_H

#include "system/file.h"

enum { MX_ONNX_RANK = 4 };

/* A dimension that the network leaves open is not above 0. */
typedef struct {
    int64_t sizes[MX_ONNX_RANK];
} mx_onnx_shape;

/* Any number of threads may run one at once. */
typedef struct mx_onnx mx_onnx;

/* Fails if the library cannot be loaded. */
bool mx_onnx_probe(bool *has_cuda, mx_error *error);

/* Refuses a network that does not take one tensor of floats of rank 4. `file` may be freed
 * afterwards. */
bool mx_onnx_open(mx_bytes file, bool on_cuda, mx_onnx **network, mx_error *error);
void mx_onnx_close(mx_onnx *network);
mx_onnx_shape mx_onnx_input_shape(const mx_onnx *network);

/* `*count` is set to the floats in the first output, of which `output` gets up to `capacity`. */
bool mx_onnx_run(const mx_onnx *network, mx_onnx_shape shape, const float *input, float *output,
                 size_t capacity, size_t *count, mx_error *error);

#endif
