/* The two-stream network of Ahmad et al., reconstructed from their text. */
#ifndef MX_NN_IDSSCNN_H
#define MX_NN_IDSSCNN_H

#include "nn/graph.h"

/* The graph's inputs, each side x side x 3. It has both even where it uses one. */
enum { MX_STREAM_SPATIAL, MX_STREAM_TEMPORAL, MX_STREAM_COUNT };
enum { MX_IDSSCNN_FEATURES = 280 };

typedef struct {
    int side;       /* pixels */
    int head_width; /* logits */
    bool streams[MX_STREAM_COUNT];
    bool attention;   /* CBAM */
    int drop_percent; /* dropout before the features and before the head */
    uint64_t seed;
} mx_idsscnn_settings;

/* The nodes that are marked as outputs; -1 for one that is left out. */
typedef struct {
    int attention[MX_STREAM_COUNT]; /* CBAM's spatial map, 7 x 7 x 1 */
    int features;                   /* earlier nodes are the streams */
    int logits;                     /* the last node */
} mx_idsscnn_nodes;

/* The paper's network: 112 pixels, three classes, both streams, CBAM, no dropout. */
mx_idsscnn_settings mx_idsscnn_defaults(void);

/* Overwrites `graph`, with weights drawn as He et al. (2015) do. */
bool mx_idsscnn_build(const mx_idsscnn_settings *settings, mx_graph *graph, mx_error *error);
/* Also for a graph that was read from a file. */
mx_idsscnn_nodes mx_idsscnn_find_nodes(const mx_graph *graph);

#endif
