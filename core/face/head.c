#include "face/head.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/scalar.h"

#include <math.h>

enum { TERMS = 4, UNKNOWNS = 2 * TERMS, REWEIGHTINGS = 6 };

/* Cells count for less as their misfit passes this, or the typical misfit if that is larger. */
static const float LEAST_MISFIT_PX = 0.05F;
/* The cells are far from independent: the fit is worth about this many measurements. */
static const float MEASUREMENTS = 3;
/* The turn that is expected, as pixels of parallax over a crop's side of depth: of a head that has
 * not travelled, and for each pixel that it has. More removes turns better, and more expression. */
static const float RESTING_PARALLAX_PX = 0.2F;
static const float PARALLAX_PER_TRAVEL = 1;
/* Turning shears and squeezes a face by this share of its parallax. */
static const float SHEAR_SHARE = 0.3F;

typedef struct {
    mx_bell bell;
    float weight;
} bump;

static const bump RELIEF[] = {
    {{0.50F, 0.50F, 0.06F, 0.06F}, 0.09F},  /* tip of the nose */
    {{0.50F, 0.38F, 0.05F, 0.10F}, 0.04F},  /* its bridge */
    {{0.50F, 0.70F, 0.12F, 0.08F}, 0.03F},  /* lips */
    {{0.30F, 0.28F, 0.08F, 0.06F}, -0.03F}, /* eye sockets */
    {{0.70F, 0.28F, 0.08F, 0.06F}, -0.03F},
};
static const float CURVE_ACROSS = 1.5F, CURVE_DOWN = 0.3F;

static const bump RIGID_PARTS[] = {
    {{0.50F, 0.40F, 0.07F, 0.10F}, 1.0F}, /* nose */
    {{0.15F, 0.33F, 0.04F, 0.08F}, 0.5F}, /* beside the eyes */
    {{0.85F, 0.33F, 0.04F, 0.08F}, 0.5F},  {{0.50F, 0.02F, 0.20F, 0.04F}, 0.3F}, /* forehead */
    {{0.50F, 0.50F, 0.30F, 0.45F}, 0.25F}, /* any part of the face, since most are still */
};
static const mx_bell EYES[] = {{0.30F, 0.28F, 0.08F, 0.06F}, {0.70F, 0.28F, 0.08F, 0.06F}};

static float sum_bumps(const bump *bumps, int count, mx_point at) {
    float sum = 0;
    for (int i = 0; i < count; i++) sum += bumps[i].weight * mx_bell_at(bumps[i].bell, at);
    return sum;
}

void mx_head_init(mx_head *head) {
    float total = 0, mean_depth = 0;
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        mx_point at = mx_cell_centre(cell);
        float x = at.x - 0.5F, y = at.y - 0.45F;
        head->depth[cell] = sum_bumps(RELIEF, MX_COUNT(RELIEF), at) -
                            CURVE_ACROSS * fminf(x * x, 0.17F) - CURVE_DOWN * y * y;
        float open = 1 - fminf(1, 1.5F * (mx_bell_at(EYES[0], at) + mx_bell_at(EYES[1], at)));
        head->rigidity[cell] =
            mx_face_radius(at) < 1 ? open * sum_bumps(RIGID_PARTS, MX_COUNT(RIGID_PARTS), at) : 0;
        head->cover[cell] = mx_clamp((1.2F - mx_face_radius(at)) / 0.2F, 0, 1);
        total += head->rigidity[cell];
        mean_depth += head->rigidity[cell] * head->depth[cell];
    }
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        head->rigidity[cell] /= total;
        head->depth[cell] -= mean_depth / total;
    }
}

static void terms_at(const mx_head *head, int cell, float terms[TERMS]) {
    mx_point at = mx_cell_centre(cell);
    terms[0] = 1;
    terms[1] = at.x - 0.5F;
    terms[2] = at.y - 0.5F;
    terms[3] = head->depth[cell];
}

static float combine(const float *weights, const float *terms) {
    return weights[0] * terms[0] + weights[1] * terms[1] + weights[2] * terms[2] +
           weights[3] * terms[3];
}

/* The normal equations, with the right-hand side as a last column; u's terms, then v's. */
typedef struct {
    double rows[UNKNOWNS][UNKNOWNS + 1];
} equations;

/* Pulls unknown a + sign * unknown b towards 0. */
static void penalise(equations *system, int a, int b, double sign, double strength) {
    system->rows[a][a] += strength;
    system->rows[b][b] += strength * sign * sign;
    system->rows[a][b] += strength * sign;
    system->rows[b][a] += strength * sign;
}

static mx_head_motion solve(equations *system) {
    mx_solve_positive_definite((double *)system->rows, UNKNOWNS, 1);
    mx_head_motion motion;
    for (int i = 0; i < TERMS; i++) {
        motion.u[i] = (float)system->rows[i][UNKNOWNS];
        motion.v[i] = (float)system->rows[TERMS + i][UNKNOWNS];
    }
    return motion;
}

/* One step of iteratively reweighted least squares with Cauchy's weights. `*misfit_px` is their
 * scale; it becomes the weighted mean misfit of `motion`. */
static mx_head_motion refit(const mx_head *head, const mx_field *field, float parallax_px,
                            const mx_head_motion *motion, float *misfit_px) {
    float products[TERMS][TERMS] = {0}, along_u[TERMS] = {0}, along_v[TERMS] = {0};
    float scale = *misfit_px, misfits = 0;
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        if (head->rigidity[cell] == 0) continue;
        float terms[TERMS];
        terms_at(head, cell, terms);
        float du = field->u[cell] - combine(motion->u, terms);
        float dv = field->v[cell] - combine(motion->v, terms);
        float weight = head->rigidity[cell] / (1 + (du * du + dv * dv) / (scale * scale));
        misfits += weight * sqrtf(du * du + dv * dv);
        for (int i = 0; i < TERMS; i++) {
            for (int j = 0; j < TERMS; j++) products[i][j] += weight * terms[i] * terms[j];
            along_u[i] += weight * terms[i] * field->u[cell];
            along_v[i] += weight * terms[i] * field->v[cell];
        }
    }
    *misfit_px = fmaxf(misfits / products[0][0], LEAST_MISFIT_PX);

    equations system = {0};
    for (int i = 0; i < TERMS; i++) {
        for (int j = 0; j < TERMS; j++)
            system.rows[i][j] = system.rows[TERMS + i][TERMS + j] = products[i][j];
        system.rows[i][UNKNOWNS] = along_u[i];
        system.rows[TERMS + i][UNKNOWNS] = along_v[i];
    }
    double ratio = *misfit_px / parallax_px;
    double strength = products[0][0] * ratio * ratio / MEASUREMENTS;
    penalise(&system, 3, 3, 0, strength);
    penalise(&system, TERMS + 3, TERMS + 3, 0, strength);
    penalise(&system, 1, TERMS + 2, -1, strength / (SHEAR_SHARE * SHEAR_SHARE));
    penalise(&system, 2, TERMS + 1, 1, strength / (SHEAR_SHARE * SHEAR_SHARE));
    return solve(&system);
}

mx_head_motion mx_head_fit(const mx_head *head, const mx_field *field, float travel_px) {
    mx_head_motion motion = {0};
    float misfit_px = MX_CROP_SIDE; /* so wide that the first step is plain least squares */
    for (int step = 0; step < REWEIGHTINGS; step++) {
        float travel = travel_px + mx_length((mx_point){motion.u[0], motion.v[0]});
        motion = refit(head, field, RESTING_PARALLAX_PX + PARALLAX_PER_TRAVEL * travel, &motion,
                       &misfit_px);
    }
    return motion;
}

void mx_head_motion_field(const mx_head *head, const mx_head_motion *motion, mx_field *field) {
    for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
        float terms[TERMS];
        terms_at(head, cell, terms);
        field->u[cell] = combine(motion->u, terms);
        field->v[cell] = combine(motion->v, terms);
    }
}

mx_affine mx_head_motion_similarity(const mx_head_motion *motion) {
    float growth = (motion->u[1] + motion->v[2]) / (2 * MX_CROP_SIDE);
    float roll = (motion->v[1] - motion->u[2]) / (2 * MX_CROP_SIDE);
    float centre = MX_CROP_SIDE / 2.0F;
    return (mx_affine){1 + growth, -roll,      motion->u[0] - (growth - roll) * centre,
                       roll,       1 + growth, motion->v[0] - (growth + roll) * centre};
}

mx_point mx_head_motion_turn(const mx_head_motion *motion) {
    float to_degrees = (float)(180 / MX_PI) / MX_CROP_SIDE;
    return (mx_point){motion->u[3] * to_degrees, motion->v[3] * to_degrees};
}
