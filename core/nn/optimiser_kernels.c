#include "nn/optimiser_kernels.h"

#include "base/simd.h"

/* The state of a unit that never fires decays towards zero, through numbers so small that many
 * processors take a hundred times as long over them. Below this, whose square is still a normal
 * number, values become zero. */
static const float NEGLIGIBLE = 1e-15F;

static mx_vec flush(mx_vec value, float least) {
    return vec_select(vec_less(vec_abs(value), vec_splat(least)), vec_zero(), value);
}

static void add_up(const float *const *parts, int part_count, int count, float *sum) {
    memcpy(sum, parts[0], (size_t)count * sizeof *sum);
    for (int part = 1; part < part_count; part++)
        for (int i = 0; i < count; i += MX_LANES)
            vec_store(sum + i, vec_add(vec_load(sum + i), vec_load(parts[part] + i)));
}

static float sum_squares(const float *values, int count) {
    mx_vec sum = vec_zero();
    for (int i = 0; i < count; i += MX_LANES) {
        mx_vec value = flush(vec_load(values + i), NEGLIGIBLE);
        sum = vec_fma(value, value, sum);
    }
    return vec_sum(sum);
}

static void store_weights(const mx_optimiser_state *state, int i, mx_vec weights, mx_vec keep) {
    weights = flush(weights, NEGLIGIBLE);
    vec_store(state->weights + i, weights);
    vec_store(state->average + i,
              flush(vec_mix(weights, vec_load(state->average + i), keep), NEGLIGIBLE));
}

static void step_sgd(const mx_optimiser_step *step, mx_optimiser_state state, int first,
                     int count) {
    mx_vec scale = vec_splat(step->gradient_scale), rate = vec_splat(step->update.rate);
    mx_vec momentum = vec_splat(step->update.momentum), keep = vec_splat(step->update.average_keep);
    mx_vec decay = vec_splat(step->update.weight_decay);
    for (int i = first; i < first + count; i += MX_LANES) {
        mx_vec weights = vec_load(state.weights + i);
        mx_vec gradient = vec_fma(weights, decay, vec_mul(vec_load(state.gradient + i), scale));
        mx_vec velocity =
            flush(vec_fma(vec_load(state.velocity + i), momentum, gradient), NEGLIGIBLE);
        vec_store(state.velocity + i, velocity);
        store_weights(&state, i, vec_fms(velocity, rate, weights), keep);
    }
}

/* Loshchilov and Hutter (2019). */
static void step_adamw(const mx_optimiser_step *step, mx_optimiser_state state, int first,
                       int count) {
    const mx_update *update = &step->update;
    const mx_adam_terms terms = mx_adam_terms_at(update, step->number);
    mx_vec rate = vec_splat(terms.rate), epsilon = vec_splat(terms.epsilon);
    mx_vec shrink = vec_splat(1 - update->rate * update->weight_decay);
    mx_vec fresh = vec_splat(1 - update->momentum),
           square_fresh = vec_splat(1 - update->square_momentum);
    mx_vec scale = vec_splat(step->gradient_scale), keep = vec_splat(update->average_keep);
    for (int i = first; i < first + count; i += MX_LANES) {
        mx_vec gradient = flush(vec_mul(vec_load(state.gradient + i), scale), NEGLIGIBLE);
        mx_vec velocity = vec_mix(vec_load(state.velocity + i), gradient, fresh);
        mx_vec squares =
            vec_mix(vec_load(state.squares + i), vec_mul(gradient, gradient), square_fresh);
        vec_store(state.velocity + i, flush(velocity, NEGLIGIBLE));
        vec_store(state.squares + i, flush(squares, NEGLIGIBLE * NEGLIGIBLE));
        mx_vec direction = vec_div(velocity, vec_add(vec_sqrt(squares), epsilon));
        store_weights(&state, i,
                      vec_fms(direction, rate, vec_mul(vec_load(state.weights + i), shrink)), keep);
    }
}

static void take_step(const mx_optimiser_step *step, const mx_optimiser_state *state, int first,
                      int count) {
    if (step->update.optimiser == MX_OPTIMISER_SGD)
        step_sgd(step, *state, first, count);
    else
        step_adamw(step, *state, first, count);
}

const mx_optimiser_kernels MX_KERNELS(mx_optimiser_kernels) = {
    .add_up = add_up,
    .sum_squares = sum_squares,
    .step = take_step,
};
