/* Reads as much of TensorFlow Lite's format as the face finder's two networks use. */
#ifndef MX_TOOLS_FINDER_TFLITE_H
#define MX_TOOLS_FINDER_TFLITE_H

#include "nn/graph.h"

/* Fills an empty graph. It trusts `file`, whose hash the build has checked. */
bool mx_tflite_read(const uint8_t *file, mx_graph *graph, mx_error *error);

#endif
