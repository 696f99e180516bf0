#include "simulate/lattice.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <math.h>

/* Fine where the face moves, then ever coarser, to well outside any frame. */
static const float FINE_STEP_CM = 0.25F;
enum { FINE_COLUMNS = 20 };
static const float OUTER_COLUMNS_CM[] = {5.35F, 5.75F, 6.2F,  6.7F, 7.3F, 8,
                                         9,     10.5F, 12.5F, 15,   19,   50};
static const float LIP_LINE_CM = 6.8F;
static const float ROWS_CM[SIM_ROWS] = {
    -50,   -19,   -15,   -12,   -10,   -8.5F, -7.3F, -6.4F, -5.7F,  -5.1F, -4.6F, -4.1F, -3.7F,
    -3.3F, -2.9F, -2.5F, -2.1F, -1.7F, -1.3F, -1,    -0.7F, -0.45F, -0.2F, 0,     0,     0.2F,
    0.45F, 0.7F,  1,     1.3F,  1.6F,  1.9F,  2.2F,  2.5F,  2.8F,   3.1F,  3.4F,  3.7F,  4,
    4.3F,  4.6F,  4.9F,  5.2F,  5.5F,  5.8F,  6.05F, 6.3F,  6.55F,  6.8F,  6.8F,  7.05F, 7.3F,
    7.55F, 7.8F,  8.1F,  8.4F,  8.7F,  9,     9.4F,  9.8F,  10.2F,  10.6F, 11,    11.5F, 12,
    12.6F, 13.4F, 14.4F, 15.6F, 17,    19,    23,    55};
/* How far from an opening the rows still bend with its edge. */
static const float BEND_CM = 2.5F;

typedef struct {
    int count, landmarks[5]; /* from left to right */
} edge;

static const edge UPPER_LIDS[2] = {{4, {36, 37, 38, 39}}, {4, {42, 43, 44, 45}}};
static const edge LOWER_LIDS[2] = {{4, {36, 41, 40, 39}}, {4, {42, 47, 46, 45}}};
static const edge UPPER_LIP = {5, {48, 61, 62, 63, 54}};
static const edge LOWER_LIP = {5, {48, 67, 66, 65, 54}};

/* Lagrange's polynomial through the edge's landmarks; level beyond its ends. */
static float edge_height(const edge *line, const mx_point *landmarks, float x) {
    const int *on = line->landmarks;
    x = mx_clamp(x, landmarks[on[0]].x, landmarks[on[line->count - 1]].x);
    float height = 0;
    for (int i = 0; i < line->count; i++) {
        float term = landmarks[on[i]].y;
        for (int j = 0; j < line->count; j++) {
            if (j != i)
                term *= (x - landmarks[on[j]].x) / (landmarks[on[i]].x - landmarks[on[j]].x);
        }
        height += term;
    }
    return height;
}

static float column_cm(int column) {
    int steps = column - SIM_COLUMNS / 2, away = steps < 0 ? -steps : steps;
    float cm = away <= FINE_COLUMNS ? (float)away * FINE_STEP_CM
                                    : OUTER_COLUMNS_CM[away - FINE_COLUMNS - 1];
    return copysignf(cm, (float)steps);
}

void sim_lattice_lay(const mx_point landmarks[SIM_LANDMARKS], sim_field *lattice) {
    _Static_assert(SIM_COLUMNS / 2 == FINE_COLUMNS + MX_COUNT(OUTER_COLUMNS_CM), "column count");
    for (int column = 0; column < SIM_COLUMNS; column++) {
        float x = column_cm(column);
        float upper_lid = edge_height(&UPPER_LIDS[x > 0], landmarks, x);
        float lower_lid = fmaxf(edge_height(&LOWER_LIDS[x > 0], landmarks, x), upper_lid);
        float upper_lip = edge_height(&UPPER_LIP, landmarks, x);
        float lower_lip = fmaxf(edge_height(&LOWER_LIP, landmarks, x), upper_lip);
        for (int row = 0; row < SIM_ROWS; row++) {
            float y = ROWS_CM[row];
            float lid = row <= SIM_UPPER_LID_ROW ? upper_lid : lower_lid;
            float lip = (row <= SIM_UPPER_LIP_ROW ? upper_lip : lower_lip) - LIP_LINE_CM;
            y += lid * fmaxf(0, 1 - fabsf(y) / BEND_CM) +
                 lip * fmaxf(0, 1 - fabsf(y - LIP_LINE_CM) / BEND_CM);
            lattice->at[row][column] = (sim_vector){x, y, 0};
        }
    }
}

sim_node sim_lattice_node_of(const sim_field *lattice, const mx_point landmarks[SIM_LANDMARKS],
                             int landmark) {
    bool on_lower_lip = landmark >= 65;
    sim_node nearest = {0};
    float least = INFINITY;
    for (int row = on_lower_lip ? SIM_LOWER_LIP_ROW : 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++) {
            sim_vector node = lattice->at[row][column];
            float distance = hypotf(node.x - landmarks[landmark].x, node.y - landmarks[landmark].y);
            if (distance >= least) continue;
            least = distance;
            nearest = (sim_node){row, column};
        }
    }
    return nearest;
}

void sim_field_add(sim_field *sum, const sim_field *term, float weight) {
    for (int row = 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++)
            sim_add(&sum->at[row][column], term->at[row][column], weight);
    }
}
