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

void mx_trainer_restore(mx_trainer *trainer, const uint8_t *state) {
    for (int i = 0; i < part_count(trainer); i++) {
        const part each = part_of(trainer, i);
        memcpy((void *)each.data, state, each.size);
        state += each.size;
    }
}
