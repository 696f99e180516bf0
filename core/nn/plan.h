/* A graph made ready to run: a layer for each node, and a place for every value. Places and sizes
 * count floats. */
#ifndef MX_NN_PLAN_H
#define MX_NN_PLAN_H

#include "nn/packing.h"
#include "nn/tensor.h"

typedef enum { MX_LINEAR, MX_RELU, MX_PRELU } mx_activation;

/* A depthwise layer that feeds a 1 x 1 convolution hands over this many pixels at a time, so that
 * they stay in the first-level cache. A multiple of every tile's height. */
enum { MX_STRIP_PIXELS = 60, MX_MOST_TILE_ROWS = 10 };

/* Floats from one of those pixels to the next: an odd number of cache lines. A depthwise layer with
 * more channels runs by itself. */
enum { MX_STRIP_STEP = 144 };

/* Floats of scratch memory that every kernel can count on. */
enum { MX_LEAST_SCRATCH = 12288 };
_Static_assert(MX_STRIP_PIXELS *MX_STRIP_STEP <= MX_LEAST_SCRATCH, "a strip must fit");

/* Tables of offsets, through which one kernel serves any window. Those of pixels repeat the last
 * one, for a tile that hangs over it. */
typedef struct {
    int *pixels;   /* each output pixel */
    int *windows;  /* the first tap of each output pixel's window */
    int *taps;     /* each row of the kernel, from the first tap */
    int *residual; /* each pixel of a convolution's second input */
} mx_offsets;

/* A convolution's second input is added before the activation. That input may
 * have fewer channels than the result. */
typedef struct mx_layer {
    mx_op op;
    int inputs[2];    /* -1 for none */
    int input_number; /* for an INPUT */
    mx_window window;
    int drop_percent;
    mx_activation activation;
    bool is_output;
    bool folded;          /* a later layer does its work */
    bool rectified;       /* zero only where ReLUs gave zero, so no gradient goes back from there */
    bool reads_rectified; /* its first input is */
    bool fills_wide;      /* a convolution whose channels fill vectors of MX_WIDE_LANES */
    const struct mx_layer *depthwise; /* a folded layer that runs first, on `inputs[0]` */

    mx_packing packing;
    mx_packing trained; /* the weights that the optimiser moves, and their gradient */
    int slopes_at;      /* among the weights, for PReLU */
    mx_layout layout;
    mx_offsets offsets;
    int last_reader;
    int shared_at; /* in memory that is reused once the last reader has run */
    int kept_at;   /* in memory that keeps every layer, for training */
    int output_at; /* among the outputs */
    int input_at;  /* among the inputs */
} mx_layer;

typedef struct {
    mx_layer *layers;
    mx_packing *packings; /* by node, as fusion moves those of the layers */
    int layer_count;
    int weights_size, shared_size, kept_size, outputs_size, inputs_size, scratch_size;
} mx_plan;

/* A plan for training fuses nothing, and its last layer is an output. Free the plan even if this
 * fails. */
bool mx_plan_make(const mx_graph *graph, bool training, mx_plan *plan, mx_error *error);
void mx_plan_free(mx_plan *plan);

/* Folds channel padding, additions, activations and depthwise layers into convolutions. */
void mx_fuse_layers(mx_layer *layers, int count);

/* Gives `count` floats a place at the end of a block of `*size`, on a cache line of their own. */
bool mx_reserve(int64_t count, int *size, int *at, mx_error *error);

#endif
