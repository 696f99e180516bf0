/* ICT-FaceKit's neutral face and expression shapes, resampled onto the lattice. */
#ifndef MX_SIMULATE_RIG_H
#define MX_SIMULATE_RIG_H

#include "base/error.h"
#include "simulate/lattice.h"

typedef enum {
    SIM_NO_SHAPE,
    SIM_BROW_DOWN,
    SIM_BROW_INNER_UP,
    SIM_BROW_OUTER_UP,
    SIM_CHEEK_PUFF,
    SIM_CHEEK_RAISER,
    SIM_CHEEK_SQUINT,
    SIM_EYE_SQUINT,
    SIM_EYE_WIDE,
    SIM_MOUTH_DIMPLE,
    SIM_MOUTH_FROWN,
    SIM_MOUTH_LOWER_DOWN,
    SIM_MOUTH_PRESS,
    SIM_MOUTH_SMILE,
    SIM_MOUTH_STRETCH,
    SIM_MOUTH_UPPER_UP,
    SIM_NOSE_SNEER,
    SIM_JAW_LEFT,
    SIM_JAW_OPEN,
    SIM_MOUTH_CLOSE,
    SIM_MOUTH_FUNNEL,
    SIM_MOUTH_LEFT,
    SIM_MOUTH_PUCKER,
    SIM_MOUTH_ROLL_LOWER,
    SIM_MOUTH_ROLL_UPPER,
    SIM_MOUTH_SHRUG_LOWER,
    SIM_MOUTH_SHRUG_UPPER,
    SIM_SHAPES,
} sim_shape;

/* The rig is symmetric, so only its left side is kept: the one on the picture's right. */
typedef struct {
    mx_point landmarks[SIM_LANDMARKS];
    sim_node landmark_nodes[SIM_LANDMARKS];
    sim_field neutral;
    sim_field shapes[SIM_SHAPES]; /* displacements; one of the whole face is halved */
} sim_rig;

/* `folder` is ICT-FaceKit or its FaceXModel. Free the rig with mx_free. */
bool sim_rig_read(const char *folder, sim_rig **rig, mx_error *error);

#endif
