/* A network in a GGUF file, under a name that lets one file hold several. `NAME.nodes` is a table
 * with a row for each node; node 7 has its weights in `NAME.7.kernel` and `NAME.7.bias`. */
#ifndef MX_MODEL_GRAPH_FILE_H
#define MX_MODEL_GRAPH_FILE_H

#include "model/gguf_writer.h"
#include "nn/graph.h"

/* Weights keep their type. */
bool mx_graph_write(mx_gguf_writer *writer, const char *name, const mx_graph *graph,
                    mx_error *error);
/* `graph` is overwritten, and owns its weights. After a failure it is empty. */
bool mx_graph_read(const mx_gguf *gguf, const char *name, mx_graph *graph, mx_error *error);

#endif
