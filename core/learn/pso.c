#include "learn/pso.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/scalar.h"
#include "learn/calibration.h"

#include <math.h>
#include <string.h>

/* The paper's. */
static const float INERTIA = 0.9F, OWN_PULL = 2, SWARM_PULL = 2, THRESHOLD = 0.5F;
static const float ERROR_WEIGHT = 0.99F, SIZE_WEIGHT = 0.01F;
/* Those settings make velocities grow. The paper names no limit; half the range is the usual one.
 */
static const float TOP_SPEED = 0.5F;

typedef struct {
    mx_random random;
    float *position, *velocity, *best;
    float best_fitness;
    uint8_t *flags;
} particle;

typedef struct {
    mx_subset_judge judge;
    particle *particles;
    float *leader; /* the best position of earlier iterations */
    int iteration;
} flight;

static void scatter(particle *own, int width) {
    for (int i = 0; i < width; i++) own->position[i] = mx_random_uniform(&own->random, 0, 1);
}

static void fly(particle *own, const float *leader, int width) {
    for (int i = 0; i < width; i++) {
        const float here = own->position[i];
        const float to_own = mx_random_uniform(&own->random, 0, OWN_PULL) * (own->best[i] - here);
        const float to_leader = mx_random_uniform(&own->random, 0, SWARM_PULL) * (leader[i] - here);
        own->velocity[i] =
            mx_clamp(INERTIA * own->velocity[i] + to_own + to_leader, -TOP_SPEED, TOP_SPEED);
        own->position[i] = mx_clamp(here + own->velocity[i], 0, 1);
    }
}

/* Returns how many are set. Where none would be, the nearest to it is. */
static int set_flags(const float *position, int width, uint8_t *flags) {
    int count = 0;
    for (int i = 0; i < width; i++) count += flags[i] = position[i] > THRESHOLD;
    if (count == 0) flags[mx_argmax(position, width)] = 1;
    return mx_max_int(count, 1);
}

static void step(void *context, int index, int worker) {
    const flight *run = context;
    const int width = run->judge.width;
    particle *own = &run->particles[index];
    if (run->iteration == 0)
        scatter(own, width);
    else
        fly(own, run->leader, width);
    const float share = (float)set_flags(own->position, width, own->flags) / (float)width;
    const float error = run->judge.error(run->judge.context, index, worker, own->flags);
    const float fitness = ERROR_WEIGHT * error + SIZE_WEIGHT * share;
    if (fitness >= own->best_fitness) return;
    own->best_fitness = fitness;
    memcpy(own->best, own->position, (size_t)width * sizeof *own->best);
}

/* The leader changes only between iterations, so the order of the particles does not matter. */
static void run_flight(const mx_swarm_search *search, flight *run, mx_convergence *convergence) {
    float least = INFINITY;
    for (run->iteration = 0; run->iteration < search->swarm.iterations; run->iteration++) {
        mx_parallel_for(search->parallel, step, run, search->swarm.particles);
        for (int i = 0; i < search->swarm.particles; i++) {
            if (run->particles[i].best_fitness >= least) continue;
            least = run->particles[i].best_fitness;
            memcpy(run->leader, run->particles[i].best, (size_t)run->judge.width * sizeof(float));
        }
        convergence->fitness[run->iteration] = least;
    }
    convergence->iterations = search->swarm.iterations;
}

bool mx_pso(const mx_swarm_search *search, mx_subset_judge judge, uint8_t *flags,
            mx_convergence *convergence, mx_error *error) {
    const size_t count = (size_t)search->swarm.particles, width = (size_t)judge.width;
    float *vectors = mx_allocate(3 * count + 1, width * sizeof *vectors, error);
    uint8_t *all_flags = mx_allocate(count, width, error);
    flight run = {judge, mx_allocate(count, sizeof(particle), error), vectors, 0};
    const bool ok = vectors && all_flags && run.particles;
    if (ok) {
        for (size_t i = 0; i < count; i++) {
            float *own = vectors + (3 * i + 1) * width;
            run.particles[i] = (particle){.random = mx_random_stream(search->seed, i),
                                          .position = own,
                                          .velocity = own + width,
                                          .best = own + 2 * width,
                                          .best_fitness = INFINITY,
                                          .flags = all_flags + i * width};
        }
        run_flight(search, &run, convergence);
        set_flags(run.leader, judge.width, flags);
    }
    mx_free(vectors);
    mx_free(all_flags);
    mx_free(run.particles);
    return ok;
}

static float knn_error(void *knn, int slot, int worker, const uint8_t *flags) {
    return mx_knn_error(knn, slot, worker, flags);
}

bool mx_pso_select(const mx_swarm_search *search, const mx_knn_rows *rows, mx_simd simd,
                   mx_selection *selection, mx_error *error) {
    const mx_knn_room room = {search->swarm.particles, mx_parallel_workers(search->parallel)};
    mx_knn *knn = NULL;
    uint8_t *flags = mx_allocate((size_t)selection->count, 1, error);
    const bool ok = flags && mx_knn_open(rows, room, simd, &knn, error) &&
                    mx_pso(search, (mx_subset_judge){knn_error, knn, selection->count}, flags,
                           &selection->convergence, error);
    if (ok) mx_selection_narrow(selection, flags);
    mx_knn_close(knn);
    mx_free(flags);
    return ok;
}
