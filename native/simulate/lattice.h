/* The sheet of skin that the simulator moves: a lattice over the rig's face, in centimetres from
 * the point between the eyes, rightward, downward and towards the camera. Two pairs of rows follow
 * the edges of the eyelids and of the lips, so the cells between them are the openings of the face.
 */
#ifndef MX_SIMULATE_LATTICE_H
#define MX_SIMULATE_LATTICE_H

#include "microexpr.h"

enum {
    SIM_COLUMNS = 65,
    SIM_ROWS = 73,
    SIM_UPPER_LID_ROW = 23,
    SIM_LOWER_LID_ROW = 24,
    SIM_UPPER_LIP_ROW = 48,
    SIM_LOWER_LIP_ROW = 49,
    SIM_LANDMARKS = 68, /* the Multi-PIE scheme */
};

typedef struct {
    float x, y, z;
} sim_vector;

/* Positions or displacements, one for each node. */
typedef struct {
    sim_vector at[SIM_ROWS][SIM_COLUMNS];
} sim_field;

typedef struct {
    int row, column;
} sim_node;

static inline void sim_add(sim_vector *sum, sim_vector term, float weight) {
    sum->x += weight * term.x;
    sum->y += weight * term.y;
    sum->z += weight * term.z;
}

/* Places the nodes around a face's landmarks, at depth 0. */
void sim_lattice_lay(const mx_point landmarks[SIM_LANDMARKS], sim_field *lattice);
/* The node that a landmark lies nearest to, on the right side of the eye's or mouth's opening. */
sim_node sim_lattice_node_of(const sim_field *lattice, const mx_point landmarks[SIM_LANDMARKS],
                             int landmark);
void sim_field_add(sim_field *sum, const sim_field *term, float weight);

#endif
