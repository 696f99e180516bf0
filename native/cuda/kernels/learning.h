/* From the logits to the new weights: the loss, the sums of the gradients, and the optimiser. */
#ifndef MX_CUDA_KERNELS_LEARNING_H
#define MX_CUDA_KERNELS_LEARNING_H

#include "cuda/kernels/tensors.h"

/* Each step scales the derivatives by a power of two that brings the largest just below 2 to this
 * power. In 16 bits, a gradient may then grow a thousandfold on its way back, or shrink a
 * millionfold and keep every bit. */
enum { GRADIENT_EXPONENT = 6 };
static const float LEAST_SCALED_DERIVATIVE = 1e-12F;

/* Leaves the derivatives after the logits in `scratch`. */
MX_INLINE float judge_sample(const mx_loss_arguments *given, int sample, octet *scratch) {
    const mx_card_batch *batch = &given->batch;
    const int chunks = given->logits.size.value;
    const mx_chunk *logits = given->logits.values + fold_start(batch, &given->logits);
    for (int chunk = 0; chunk < chunks; chunk++) {
        scratch[chunk] = widen_chunk(logits[sample * chunks + chunk]);
        scratch[chunks + chunk] = no_values();
    }
    return mx_target_loss(&batch->courses[mx_fold()].objective,
                          &batch->lessons[mx_fold() * batch->max_batch + sample].lesson.target,
                          (const float *)scratch, (float *)(scratch + chunks));
}

/* A block for each fold. */
MX_INLINE void judge_logits(const mx_loss_arguments *given) {
    const mx_card_tensor *logits = &given->logits;
    const roster present = roster_of(&given->batch, logits->needs_appearance);
    const int count = given->batch.steps[mx_fold()].count, chunks = logits->size.value;
    if (count == 0) return;
    const ptrdiff_t start = fold_start(&given->batch, logits);
    octet *scratch = (octet *)given->scratch + 2 * start;
    double loss = 0;
    float largest = LEAST_SCALED_DERIVATIVE;
    MX_TOGETHER(listed, present.count) {
        octet *own = &scratch[2 * listed * chunks];
        loss += judge_sample(given, sample_on(present, listed), own);
        for (int chunk = chunks; chunk < 2 * chunks; chunk++) EACH_OF_EIGHT(i) {
                largest = fmaxf(largest, fabsf(own[chunk].of[i]));
            }
    }
    loss = mx_team_sum(loss);
    int exponent = 0;
    (void)frexpf(mx_team_greatest(largest), &exponent);
    const float scale = ldexpf(1, GRADIENT_EXPONENT - exponent);
    MX_TOGETHER_2D(listed, chunk, present.count, chunks) {
        octet derivatives = scratch[(2 * listed + 1) * chunks + chunk];
        EACH_OF_EIGHT(i) { derivatives.of[i] *= scale; }
        const ptrdiff_t at = start + (sample_on(present, listed) * chunks + chunk);
        write_gradient(logits, at, read_prior(logits, at), derivatives);
    }
    MX_TOGETHER(once, 1) {
        mx_fold_state *state = &given->states[mx_fold()];
        state->loss_sum += loss;
        state->loss = (float)(loss / count);
        state->unscale = 1 / (scale * (float)count);
    }
}

/* The optimiser's threads take four weights at a time. */
typedef struct MX_ALIGNED(16) {
    float of[4];
} quartet;

typedef struct MX_ALIGNED(8) {
    uint32_t pairs[2];
} rounded_quartet;

#define EACH_OF_FOUR(i) MX_UNROLL for (int i = 0; (i) < 4; (i)++)

MX_INLINE ptrdiff_t weight_place(const mx_learning_arguments *given, int weight) {
    return (ptrdiff_t)mx_fold() * given->weights_size + weight;
}

MX_INLINE quartet *quartet_at(float *array, ptrdiff_t place) { return (quartet *)(array + place); }

/* Adds the slices in their order, so that no sum depends on which block ran when. */
MX_INLINE void sum_partials(const mx_learning_arguments *given) {
    if (given->batch.steps[mx_fold()].count == 0) return;
    const mx_card_block block = given->blocks[mx_block_x()];
    const mx_card_layer layer = given->layers[block.node];
    const int pixels = roster_of(&given->batch, layer.needs_appearance).count * layer.pixels;
    const int slices = (pixels + MX_SLICE_PIXELS - 1) / MX_SLICE_PIXELS;
    const ptrdiff_t start =
        (ptrdiff_t)mx_fold() * given->partials_size + (layer.partials_at + block.first - layer.at);
    const float unscale = given->states[mx_fold()].unscale;
    float squares = 0;
    MX_TOGETHER(turn, block.count / 4) {
        quartet sum = {{0}};
        for (int slice = 0; slice < slices; slice++) {
            const quartet part =
                *quartet_at(given->partials, start + (slice * layer.size + 4 * turn));
            EACH_OF_FOUR(i) { sum.of[i] += part.of[i]; }
        }
        EACH_OF_FOUR(i) {
            sum.of[i] *= unscale;
            squares += sum.of[i] * sum.of[i];
        }
        *quartet_at(given->gradient, weight_place(given, block.first + 4 * turn)) = sum;
    }
    const double all = mx_team_sum(squares);
    if (mx_thread() == 0) given->block_squares[mx_fold() * given->block_count + mx_block_x()] = all;
}

/* A block for each fold. A gradient that overflowed moves nothing, and spoils the epoch's loss so
 * that the driver hears of it. */
MX_INLINE void plan_update(const mx_learning_arguments *given) {
    const mx_card_step step = given->batch.steps[mx_fold()];
    if (step.count == 0) return;
    double squares = 0;
    MX_TOGETHER(block, given->block_count) {
        squares += given->block_squares[mx_fold() * given->block_count + block];
    }
    const float norm = (float)sqrt(mx_team_sum(squares));
    const bool is_finite = norm < INFINITY;
    MX_TOGETHER(node, given->node_count) {
        const mx_card_layer *layer = &given->layers[node];
        mx_layer_state *state = &given->layer_states[mx_fold() * given->node_count + node];
        state->moves = is_finite && layer->learns &&
                       roster_of(&given->batch, layer->needs_appearance).count > 0;
        if (state->moves) {
            const mx_adam_terms terms = mx_adam_terms_at(&step.update, ++state->steps);
            state->rate = terms.rate;
            state->epsilon = terms.epsilon;
        }
    }
    MX_TOGETHER(once, 1) {
        mx_fold_state *state = &given->states[mx_fold()];
        state->clip_scale = mx_clip_scale(&step.update, norm);
        if (!is_finite) state->loss_sum = INFINITY;
    }
}

MX_INLINE void store_rounded(const mx_learning_arguments *given, ptrdiff_t place, quartet weights) {
    const rounded_quartet rounded = {
        {mx_round_pair(weights.of[0], weights.of[1]), mx_round_pair(weights.of[2], weights.of[3])}};
    ((rounded_quartet *)given->rounded)[place / 4] = rounded;
}

/* The formulas of nn/optimiser_kernels.c. */
MX_INLINE void update_quartet(const mx_learning_arguments *given, const mx_update *update,
                              const mx_layer_state *layer, ptrdiff_t place, float decay) {
    const bool is_adam = update->optimiser == MX_OPTIMISER_ADAMW;
    const float clip_scale = given->states[mx_fold()].clip_scale;
    const quartet gradients = *quartet_at(given->gradient, place);
    quartet weights = *quartet_at(given->weights, place), squares = {{0}};
    quartet velocity = *quartet_at(given->velocity, place);
    quartet average = *quartet_at(given->average, place);
    if (is_adam) squares = *quartet_at(given->squares, place);
    EACH_OF_FOUR(i) {
        const float gradient = gradients.of[i] * clip_scale;
        if (is_adam) {
            velocity.of[i] = blend(velocity.of[i], gradient, 1 - update->momentum);
            squares.of[i] = blend(squares.of[i], gradient * gradient, 1 - update->square_momentum);
            weights.of[i] = weights.of[i] * (1 - update->rate * decay) -
                            layer->rate * velocity.of[i] / (sqrtf(squares.of[i]) + layer->epsilon);
        } else {
            velocity.of[i] = velocity.of[i] * update->momentum + weights.of[i] * decay + gradient;
            weights.of[i] -= update->rate * velocity.of[i];
        }
        average.of[i] = blend(weights.of[i], average.of[i], update->average_keep);
    }
    *quartet_at(given->weights, place) = weights;
    *quartet_at(given->velocity, place) = velocity;
    *quartet_at(given->average, place) = average;
    if (is_adam) *quartet_at(given->squares, place) = squares;
    store_rounded(given, place, weights);
}

MX_INLINE void update_weights(const mx_learning_arguments *given) {
    const mx_card_step step = given->batch.steps[mx_fold()];
    const mx_card_block block = given->blocks[mx_block_x()];
    const mx_layer_state layer = given->layer_states[mx_fold() * given->node_count + block.node];
    if (step.count == 0 || !layer.moves) return;
    const int bias_at = given->layers[block.node].bias_at;
    for (int weight = block.first + 4 * mx_thread(); weight < block.first + block.count;
         weight += 4 * mx_threads())
        update_quartet(given, &step.update, &layer, weight_place(given, weight),
                       weight < bias_at ? step.update.weight_decay : 0);
}

/* After the driver has written weights. */
MX_INLINE void round_weights(const mx_learning_arguments *given) {
    const int weight = 4 * (mx_block_x() * mx_threads() + mx_thread());
    if (weight >= given->weights_size) return;
    const ptrdiff_t place = weight_place(given, weight);
    store_rounded(given, place, *quartet_at(given->weights, place));
}

#endif
