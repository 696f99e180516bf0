/* One movement of the face: the action units in it, and what they do to the skin. */
#ifndef MX_SIMULATE_GESTURE_H
#define MX_SIMULATE_GESTURE_H

#include "simulate/rig.h"

enum { SIM_MAX_ACTIONS = 8 };

/* Unit 0 is none. Units from this number up are not FACS's, and appear in no manifest. */
enum { SIM_CLOSED_JAW_DROP = 100, SIM_MOUTH_SIDEWAYS, SIM_NOSTRILS, SIM_POUT, SIM_SQUEEZE };

typedef struct {
    int unit;
    float strengths[2]; /* on the picture's left and right; 1 is a full expression */
    bool coded;         /* false: too faint beside the others for a coder to note */
} sim_action;

typedef struct {
    int count;
    sim_action actions[SIM_MAX_ACTIONS];
    uint64_t style; /* seeds the way that this face makes these units */
} sim_gesture;

typedef struct {
    sim_field skin;    /* displacements of the rig's lattice */
    float closures[2]; /* share of each eye's opening that the upper lid covers */
} sim_deformation;

void sim_gesture_deform(const sim_gesture *gesture, const sim_rig *rig, sim_deformation *out);

#endif
