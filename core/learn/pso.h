/* Chooses features by particle swarm optimisation, as Uzun et al. do (docs/methods.md). */
#ifndef MX_LEARN_PSO_H
#define MX_LEARN_PSO_H

#include "base/parallel.h"
#include "learn/knn.h"
#include "learn/selection.h"

enum { MX_MAX_PARTICLES = 100 };

typedef struct {
    int particles;
    int iterations; /* the first judges where the particles start */
} mx_swarm;

static inline mx_swarm mx_paper_swarm(void) { return (mx_swarm){10, 100}; }

typedef struct {
    mx_swarm swarm;
    uint64_t seed;
    const mx_parallel *parallel; /* it changes no result */
} mx_swarm_search;

/* A classifier's error, from 0 to 1, on the features whose flag is 1. */
typedef struct {
    float (*error)(void *context, int particle, int worker, const uint8_t *flags);
    void *context;
    int width;
} mx_subset_judge;

/* Writes the flags of the fittest subset, which is never empty. */
bool mx_pso(const mx_swarm_search *search, mx_subset_judge judge, uint8_t *flags,
            mx_convergence *convergence, mx_error *error);

/* Narrows `selection` by a search that nearest neighbours judge. `rows` have been through it. */
bool mx_pso_select(const mx_swarm_search *search, const mx_knn_rows *rows, mx_simd simd,
                   mx_selection *selection, mx_error *error);

#endif
