/* What the driver hands to the kernels. Every pointer leads to the card's memory, where each array
 * has a part for each fold. */
#ifndef MX_CUDA_ARGUMENTS_H
#define MX_CUDA_ARGUMENTS_H

#include "nn/graph.h"
#include "pipeline/network_input.h"
#include "train/lesson.h"

#define MX_ALIGNED(bytes) __attribute__((aligned(bytes)))

enum {
    MX_CHUNK = 8, /* values */
    MX_MAX_CARD_BATCH = 256,
    MX_TILE_ROWS = 128, /* of a block's part of a product; its columns are one of the next two */
    MX_NARROW_TILE = 32,
    MX_WIDE_TILE = 64,
    /* Pixels whose gradients one block adds up. Fewer keep more of a card busy with a single fold,
     * and leave more partial sums to add. */
    MX_SLICE_PIXELS = 2048,
    MX_MAX_SWEEPS = 4,
    MX_BLOCK_WEIGHTS = 4096, /* the optimiser's unit of work */
};

/* Eight 16-bit floats: what a thread moves at once. */
typedef struct MX_ALIGNED(16) {
    uint32_t pairs[MX_CHUNK / 2];
} mx_chunk;

/* Divides by multiplying (Granlund and Montgomery 1994), for numbers from 0 to 2^31 - 1. */
typedef struct {
    int value;
    uint32_t factor, shift;
} mx_divisor;

/* A node's values and their gradients: [fold][sample][y][x][chunk], with channels padded by zeros
 * to whole chunks. The gradient of a ReLU's output is stored as that of its input. */
typedef struct {
    mx_chunk *values, *gradients;
    int height, width, channels;
    mx_divisor chunks, size; /* chunks in a pixel, and in a sample */
    bool needs_appearance;   /* else it is there for every sample */
    bool relu;
    /* For the launch that writes its gradient: whether another has written before, and whether this
     * one must apply the ReLU. */
    bool adds, masks;
} mx_card_tensor;

typedef struct {
    mx_lesson lesson;
    uint64_t dropout_seed;
    bool is_mirrored, hides_appearance; /* for the passes of a reading */
} mx_card_lesson;

typedef struct {
    int count;
    mx_update update;
} mx_card_step;

/* Which samples kept their appearance. Only augmentation can tell. */
typedef struct {
    int count, samples[MX_MAX_CARD_BATCH];
    bool shows[MX_MAX_CARD_BATCH];
} mx_attendance;

typedef struct {
    mx_card_step *steps;
    mx_card_lesson *lessons; /* [fold][sample] */
    mx_training_course *courses;
    mx_attendance *attendance;
    int folds, max_batch;
} mx_card_batch;

/* ---- Views ---- */

typedef struct {
    mx_augmenter augmenter;
    mx_input_scratch scratch;
    float input[MX_INPUT_FLOATS];
} mx_view_scratch;

typedef struct {
    mx_card_batch batch;
    mx_view_scratch *scratch;    /* for each block */
    mx_chunk *appearance, *flow; /* the inputs' values; NULL for one that nothing reads */
} mx_view_arguments;

/* ---- Convolutions and dense layers ---- */

/* One direction of a sweep. Place p's tap t reads the source at origin + p stride + t tap_step with
 * the kernel's tap first_tap + t tap_skip, for the target at first_target + p target_step. */
typedef struct {
    int places, origin, stride;
    int taps, tap_step, first_tap, tap_skip;
    int first_target, target_step;
} mx_axis;

/* A window that slides over a source. Backward, a stride of two makes four: the pixels of each
 * parity have their own taps, so no product is spent on a tap that never meets them. */
typedef struct {
    mx_axis y, x;
    mx_divisor places, places_across, taps_across;
} mx_sweep;

/* A layer's weights have a row for each tap and padded input channel, and a column for each padded
 * output channel. A chunk of rows follows, of which the first is the bias. */
typedef struct {
    mx_card_batch batch;
    mx_card_tensor in, out;
    mx_sweep sweeps[MX_MAX_SWEEPS];
    int sweep_count, kernel_width;
    const mx_chunk *rounded; /* the layer's weights in the first fold */
    const float *bias;
    float *partials;                 /* [slice][row][column] */
    int weights_size, partials_size; /* floats from a fold's to the next */
} mx_product_arguments;

/* ---- The other layers ---- */

typedef struct {
    mx_card_batch batch;
    mx_card_tensor inputs[2], out;
    mx_op op;
    int node;
    float drop_share;
    int side; /* backward: the input that gets its gradient */
} mx_layer_arguments;

/* ---- The loss and the optimiser ---- */

typedef struct {
    double loss_sum;  /* since the driver last took it */
    float loss;       /* the mean of the last step */
    float unscale;    /* from a sum of 16-bit gradients to the gradient of the mean loss */
    float clip_scale; /* for a gradient that is too long */
} mx_fold_state;

typedef struct {
    mx_card_batch batch;
    mx_card_tensor logits;
    float *scratch; /* [fold][sample][logits, derivatives][padded channel] */
    mx_fold_state *states;
} mx_loss_arguments;

/* A node's place among the weights, in floats. */
typedef struct {
    int at, size, bias_at;
    int partials_at, pixels;
    bool learns, needs_appearance;
} mx_card_layer;

/* A node's state in one fold. */
typedef struct {
    int steps;
    bool moves;          /* in this step */
    float rate, epsilon; /* AdamW's, corrected for its warming up */
} mx_layer_state;

typedef struct {
    int node, first, count;
} mx_card_block;

typedef struct {
    mx_card_batch batch;
    mx_card_layer *layers; /* these two are the same for all folds */
    mx_card_block *blocks;
    int node_count, block_count, weights_size, partials_size;
    float *weights, *average, *gradient, *velocity, *squares;
    mx_chunk *rounded; /* the weights in 16 bits */
    float *partials;
    double *block_squares;
    mx_layer_state *layer_states;
    mx_fold_state *states;
} mx_learning_arguments;

#endif
