/* Which action units a face makes together, how strongly, and what that is called. */
#ifndef MX_SIMULATE_REPERTOIRE_H
#define MX_SIMULATE_REPERTOIRE_H

#include "base/random.h"
#include "simulate/gesture.h"

typedef enum {
    SIM_NEGATIVE,
    SIM_POSITIVE,
    SIM_SURPRISE,
    SIM_UNCLASSED, /* a movement, but of none of those classes */
    SIM_NONE,      /* nothing but what misleads */
    SIM_LABELS,
} sim_label;

enum { SIM_UNITS_TEXT = 48 };

const char *sim_label_name(sim_label label);
/* `label` is not SIM_NONE. A strength of 1 is a full expression; 0.1 moves skin by about 0.7 mm. */
sim_gesture sim_draw_expression(mx_random *random, sim_label label, float strength);
sim_gesture sim_draw_syllable(mx_random *random, float strength);
/* A smile, frown or open mouth that the face holds all along. */
sim_gesture sim_draw_resting_face(mx_random *random);
/* The coded units as a manifest has them: "4+7", or "none". */
void sim_gesture_units(const sim_gesture *gesture, char text[SIM_UNITS_TEXT]);
/* "faint", "slight" or "strong", by its strongest unit; "none" for an empty gesture. */
const char *sim_gesture_strength_name(const sim_gesture *gesture);

#endif
