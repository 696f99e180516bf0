#include "nn/training.h"

#include <string.h>

/* The state is these parts in turn: the random numbers, the optimiser's arrays, then each layer's
 * count of steps. */
enum { ARRAYS = 4 };

typedef struct {
    const void *data;
    size_t size;
} part;

static int part_count(const mx_trainer *trainer) {
    return 1 + ARRAYS + trainer->network->plan.layer_count;
}

static part part_of(const mx_trainer *trainer, int index) {
    const mx_optimiser_state *state = &trainer->state;
    const float *arrays[ARRAYS] = {state->weights, state->average, state->velocity, state->squares};
    if (index == 0) return (part){&trainer->random, sizeof trainer->random};
    if (index <= ARRAYS)
        return (part){arrays[index - 1],
                      (size_t)trainer->network->plan.weights_size * sizeof(float)};
    return (part){&trainer->layers[index - 1 - ARRAYS].steps, sizeof(int)};
}

size_t mx_trainer_state_bytes(const mx_trainer *trainer) {
    size_t size = 0;
    for (int i = 0; i < part_count(trainer); i++) size += part_of(trainer, i).size;
    return size;
}

void mx_trainer_save(const mx_trainer *trainer, uint8_t *state) {
    for (int i = 0; i < part_count(trainer); i++) {
        const part each = part_of(trainer, i);
        memcpy(state, each.data, each.size);
        state += each.size;
    }
}

static bool check_steps(const mx_trainer *trainer, const uint8_t *state, mx_error *error) {
    enum { MOST_STEPS = 1 << 30 }; /* it leaves as many to count on */
    const uint8_t *end = state + mx_trainer_state_bytes(trainer);
    for (size_t back = 1; back <= (size_t)trainer->network->plan.layer_count; back++) {
        int steps;
        memcpy(&steps, end - back * sizeof steps, sizeof steps);
        if (steps < 0 || steps > MOST_STEPS)
            return mx_fail(error, MX_ERROR_INPUT, "a layer cannot have taken %d steps", steps);
    }
    return true;
}

bool mx_trainer_restore(mx_trainer *trainer, const uint8_t *state, mx_error *error) {
    if (!check_steps(trainer, state, error)) return false;
    for (int i = 0; i < part_count(trainer); i++) {
        const part each = part_of(trainer, i);
        memcpy((void *)each.data, state, each.size);
        state += each.size;
    }
    return true;
}

static float *array_of(const mx_trainer *trainer, mx_trained what) {
    const mx_optimiser_state *state = &trainer->state;
    float *const arrays[] = {
        [MX_TRAINED_WEIGHTS] = state->weights,   [MX_TRAINED_AVERAGE] = state->average,
        [MX_TRAINED_GRADIENT] = state->gradient, [MX_TRAINED_VELOCITY] = state->velocity,
        [MX_TRAINED_SQUARES] = state->squares,
    };
    return arrays[what];
}

void mx_trainer_export(const mx_trainer *trainer, mx_trained what, mx_graph *graph) {
    for (int i = 0; i < graph->node_count; i++)
        mx_unpack_weights(&trainer->network->plan.layers[i].trained, array_of(trainer, what),
                          &graph->nodes[i]);
}

void mx_trainer_import(mx_trainer *trainer, mx_trained what, const mx_graph *graph) {
    for (int i = 0; i < graph->node_count; i++) {
        const mx_layer *layer = &trainer->network->plan.layers[i];
        mx_pack_weights(&layer->trained, &graph->nodes[i], array_of(trainer, what));
        if (what == MX_TRAINED_WEIGHTS && layer->trained.transposed)
            mx_pack_weights(&layer->packing, &graph->nodes[i], trainer->state.weights);
    }
}

int *mx_trainer_steps(mx_trainer *trainer, int node) { return &trainer->layers[node].steps; }

mx_random *mx_trainer_random(mx_trainer *trainer) { return &trainer->random; }
