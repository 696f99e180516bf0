/* Renders labelled clips or recordings of many people, and writes their manifests. */
#ifndef MX_SIMULATE_SIMULATE_H
#define MX_SIMULATE_SIMULATE_H

#include "base/parallel.h"
#include "simulate/take.h"

typedef struct {
    const sim_rig *rig;
    const mx_finder *finder;
    const sim_people *people;
    sim_take_settings takes;
    int counts[2]; /* takes for manifest.csv, and for held-out.csv */
    const char *folder;
} sim_order;

/* The files are the same for any number of workers. A portrait without a face is noted and left
 * out, with its takes. */
bool sim_simulate(const sim_order *order, const mx_parallel *parallel, mx_error *error);

#endif
