/* Turns takes into files. Each thread has a studio of its own. */
#ifndef MX_SIMULATE_STUDIO_H
#define MX_SIMULATE_STUDIO_H

#include "simulate/rig.h"
#include "simulate/take.h"

typedef struct sim_studio sim_studio;

/* The rig and the finder must outlive the studio. */
bool sim_studio_open(const sim_rig *rig, const mx_finder *finder, sim_studio **studio,
                     mx_error *error);
void sim_studio_close(sim_studio *studio);
/* Fits the rig to a photograph, for the takes that follow. Fails with MX_ERROR_NO_FACE too. */
bool sim_studio_seat(sim_studio *studio, const char *photograph, mx_random random, mx_error *error);
/* Writes the take's files under `folder`. */
bool sim_studio_film(sim_studio *studio, const sim_take *take, const char *folder, mx_error *error);

#endif
