#include "simulate/gesture.h"

#include "base/memory.h"
#include "simulate/draw.h"

#include <math.h>
#include <string.h>

/* A patch of skin that a muscle drags, on the picture's right; in centimetres. The rig's shapes are
 * an animator's, and stop short of the skin that a real muscle takes along. */
typedef struct {
    mx_point centre, radius, shift;
} pull;

typedef struct {
    int unit;
    struct {
        sim_shape shape;
        float weight;
    } shapes[3];
    pull pulls[3];
    float closure;
} anatomy;

// clang-format off
static const anatomy ANATOMY[] = {
    {1, .shapes = {{SIM_BROW_INNER_UP, 0.55F}}, {{{2.1F, -3.2F}, {1.6F, 1.6F}, {-0.03F, -0.35F}}}, -0.02F},
    {2, .shapes = {{SIM_BROW_OUTER_UP, 0.6F}}, {{{4.5F, -3}, {1.5F, 1.6F}, {-0.05F, -0.3F}}}, -0.03F},
    {4, .shapes = {{SIM_BROW_DOWN, 0.6F}},
     {{{2, -2.6F}, {1.2F, 1.1F}, {-0.3F, 0.15F}}, {{3.4F, -2.8F}, {1.8F, 1.3F}, {-0.15F, 0.12F}}},
     0.04F},
    {5, .shapes = {{SIM_EYE_WIDE, 0.7F}}, {{{3.2F, -1.4F}, {1.3F, 0.9F}, {0, -0.1F}}}, -0.12F},
    {6, .shapes = {{SIM_CHEEK_RAISER, 0.35F}, {SIM_CHEEK_SQUINT, 0.3F}, {SIM_EYE_SQUINT, 0.2F}},
     {{{4.8F, -1.2F}, {1.3F, 1.2F}, {-0.04F, 0.08F}}}, 0.08F},
    {7, .shapes = {{SIM_EYE_SQUINT, 0.3F}},
     {{{3.3F, 0.7F}, {1.3F, 0.7F}, {-0.1F, -0.03F}}, {{3.3F, -0.9F}, {1.4F, 0.7F}, {-0.05F, 0.05F}}},
     0.1F},
    {9, .shapes = {{SIM_NOSE_SNEER, 0.6F}}, {{{1.2F, -2}, {1.4F, 1.2F}, {-0.08F, 0.2F}}}, 0.08F},
    {10, .shapes = {{SIM_MOUTH_UPPER_UP, 0.3F}, {SIM_NOSE_SNEER, 0.1F}},
     {{{2.3F, 4}, {0.9F, 0.9F}, {0.16F, -0.16F}}, {{3.2F, 3.2F}, {1.6F, 1.5F}, {0.02F, -0.1F}}}, 0},
    {12, .shapes = {{SIM_MOUTH_SMILE, 0.5F}},
     {{{2.9F, 6.6F}, {1.2F, 1.1F}, {0.08F, -0.3F}}, {{4.2F, 4.2F}, {1.7F, 1.3F}, {0.33F, -0.1F}},
      {{1.6F, 6.6F}, {1.4F, 1.3F}, {0.05F, -0.1F}}}, 0.03F},
    {14, .shapes = {{SIM_MOUTH_DIMPLE, 0.7F}, {SIM_MOUTH_PRESS, 0.3F}},
     {{{3, 6.8F}, {1, 1.1F}, {0.08F, -0.2F}}, {{3.8F, 5}, {1.3F, 1.3F}, {0.08F, -0.03F}}}, 0},
    {15, .shapes = {{SIM_MOUTH_FROWN, 0.7F}}, {{{3.2F, 7.6F}, {1.2F, 1.2F}, {0.15F, 0.15F}}}, 0},
    {16, .shapes = {{SIM_MOUTH_LOWER_DOWN, 1}}},
    {17, .shapes = {{SIM_MOUTH_SHRUG_LOWER, 0.4F}, {SIM_MOUTH_SHRUG_UPPER, 0.25F}},
     {{{0.4F, 9.8F}, {1.3F, 1.2F}, {0, -0.14F}}}, 0},
    {18, .shapes = {{SIM_MOUTH_PUCKER, 1.2F}}},
    {20, .shapes = {{SIM_MOUTH_STRETCH, 0.7F}}, {{{3.2F, 8}, {1.6F, 1.6F}, {0.2F, 0.1F}}}, 0},
    {22, .shapes = {{SIM_MOUTH_FUNNEL, 0.6F}}},
    {24, .shapes = {{SIM_MOUTH_PRESS, 0.5F}, {SIM_MOUTH_ROLL_LOWER, 0.25F}, {SIM_MOUTH_ROLL_UPPER, 0.3F}}},
    {25, .shapes = {{SIM_MOUTH_LOWER_DOWN, 0.8F}, {SIM_MOUTH_UPPER_UP, 0.25F}}},
    {26, .shapes = {{SIM_JAW_OPEN, 0.35F}}},
    {28, .shapes = {{SIM_MOUTH_ROLL_LOWER, 0.8F}, {SIM_MOUTH_ROLL_UPPER, 0.8F}}},
    {30, .shapes = {{SIM_JAW_LEFT, 1.4F}}},
    {34, .shapes = {{SIM_CHEEK_PUFF, 1.2F}}},
    {43, .pulls = {{{3.2F, -1.6F}, {1.5F, 1}, {-0.03F, 0.08F}}}, 0.9F},
    {SIM_CLOSED_JAW_DROP, .shapes = {{SIM_JAW_OPEN, 0.25F}, {SIM_MOUTH_CLOSE, 0.22F}}},
    {SIM_MOUTH_SIDEWAYS, .shapes = {{SIM_MOUTH_LEFT, -1}}},
    {SIM_POUT, .shapes = {{SIM_MOUTH_PUCKER, 0.4F}},
     {{{0.4F, 7.8F}, {1.1F, 0.5F}, {0, 0.3F}}, {{2.5F, 6.9F}, {0.7F, 0.7F}, {-0.1F, 0.2F}}}},
    {SIM_SQUEEZE, .shapes = {{SIM_EYE_SQUINT, 0.2F}},
     {{{3.3F, -1.6F}, {1.6F, 1.1F}, {-0.1F, 0.12F}}, {{4, 2}, {1.8F, 1.6F}, {-0.08F, -0.02F}}}},
    {SIM_NOSTRILS, .pulls = {{{1.6F, 4.2F}, {0.6F, 0.6F}, {0.2F, -0.03F}}}, 0},
};
// clang-format on

/* How much faces differ in making one unit: too little and the network learns the rig, too much and
 * the units run into each other. Standard deviations, of logarithms where they scale. */
static const float PART_SPREAD = 0.35F, RADIUS_SPREAD = 0.18F, CENTRE_SPREAD_CM = 0.3F;
static const float AXIS_SPREAD = 0.35F, UNEVENNESS = 0.2F;

static void add_shape(sim_field *skin, const sim_field *shape, const float strengths[2],
                      mx_point gains) {
    for (int row = 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++) {
            sim_vector left = shape->at[row][SIM_COLUMNS - 1 - column];
            sim_vector right = shape->at[row][column], *node = &skin->at[row][column];
            node->x += gains.x * (strengths[1] * right.x - strengths[0] * left.x);
            node->y += gains.y * (strengths[1] * right.y + strengths[0] * left.y);
            node->z += gains.y * (strengths[1] * right.z + strengths[0] * left.z);
        }
    }
}

static float bell(float distance, float radius) {
    return expf(-0.5F * distance * distance / (radius * radius));
}

static void add_pull(sim_field *skin, const sim_field *neutral, pull patch,
                     const float strengths[2]) {
    mx_point shifts[SIM_COLUMNS];
    for (int column = 0; column < SIM_COLUMNS; column++) {
        float x = neutral->at[0][column].x;
        float left = strengths[0] * bell(-x - patch.centre.x, patch.radius.x);
        float right = strengths[1] * bell(x - patch.centre.x, patch.radius.x);
        shifts[column] = (mx_point){patch.shift.x * (right - left), patch.shift.y * (right + left)};
    }
    for (int row = 0; row < SIM_ROWS; row++) {
        float share = bell(neutral->at[row][SIM_COLUMNS / 2].y - patch.centre.y, patch.radius.y);
        for (int column = 0; column < SIM_COLUMNS; column++) {
            skin->at[row][column].x += share * shifts[column].x;
            skin->at[row][column].y += share * shifts[column].y;
        }
    }
}

static pull vary_pull(pull patch, mx_random *random) {
    float size = sim_draw_factor(random, PART_SPREAD);
    patch.centre.x += CENTRE_SPREAD_CM * mx_random_normal(random);
    patch.centre.y += CENTRE_SPREAD_CM * mx_random_normal(random);
    patch.radius.x *= sim_draw_factor(random, RADIUS_SPREAD);
    patch.radius.y *= sim_draw_factor(random, RADIUS_SPREAD);
    patch.shift.x *= size * sim_draw_factor(random, AXIS_SPREAD);
    patch.shift.y *= size * sim_draw_factor(random, AXIS_SPREAD);
    return patch;
}

static void add_action(sim_deformation *out, const sim_rig *rig, const anatomy *unit,
                       const float strengths[2], mx_random *random) {
    for (int i = 0; i < MX_COUNT(unit->shapes) && unit->shapes[i].shape; i++) {
        float weight = unit->shapes[i].weight * sim_draw_factor(random, PART_SPREAD);
        mx_point gains = {weight * sim_draw_factor(random, AXIS_SPREAD), weight};
        add_shape(&out->skin, &rig->shapes[unit->shapes[i].shape], strengths, gains);
    }
    for (int i = 0; i < MX_COUNT(unit->pulls) && unit->pulls[i].radius.x > 0; i++)
        add_pull(&out->skin, &rig->neutral, vary_pull(unit->pulls[i], random), strengths);
    float closure = unit->closure * sim_draw_factor(random, PART_SPREAD);
    for (int side = 0; side < 2; side++) out->closures[side] += closure * strengths[side];
}

/* Skin is not equally slack everywhere. */
static void make_uneven(sim_field *skin, const sim_field *neutral, mx_random *random) {
    float across[SIM_COLUMNS], rate = mx_random_uniform(random, 0.4F, 1.2F);
    float phase = mx_random_uniform(random, 0, 7);
    for (int column = 0; column < SIM_COLUMNS; column++)
        across[column] = sinf(rate * neutral->at[0][column].x + phase);
    rate = mx_random_uniform(random, 0.4F, 1.2F);
    phase = mx_random_uniform(random, 0, 7);
    for (int row = 0; row < SIM_ROWS; row++) {
        float down = sinf(rate * neutral->at[row][0].y + phase);
        for (int column = 0; column < SIM_COLUMNS; column++) {
            sim_vector *node = &skin->at[row][column];
            sim_add(node, *node, UNEVENNESS * (down + across[column]));
        }
    }
}

void sim_gesture_deform(const sim_gesture *gesture, const sim_rig *rig, sim_deformation *out) {
    memset(out, 0, sizeof *out);
    mx_random random = mx_random_stream(gesture->style, 0);
    for (int i = 0; i < gesture->count; i++) {
        const sim_action *action = &gesture->actions[i];
        for (int unit = 0; unit < MX_COUNT(ANATOMY); unit++) {
            if (ANATOMY[unit].unit == action->unit)
                add_action(out, rig, &ANATOMY[unit], action->strengths, &random);
        }
    }
    make_uneven(&out->skin, &rig->neutral, &random);
}
