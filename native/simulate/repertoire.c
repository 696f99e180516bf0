#include "simulate/repertoire.h"

#include "base/memory.h"
#include "simulate/draw.h"

#include <stdio.h>

typedef struct {
    sim_label label;
    int frequency;   /* beside the others of its label */
    float one_sided; /* how often */
    int units[4];    /* in rising order */
} pattern;

/* After the emotion tables of FACS (Ekman, Friesen and Hager 2002), with the fragments of them that
 * micro-expressions mostly are. */
static const pattern PATTERNS[] = {
    {SIM_NEGATIVE, 11, 0.15F, {4}},
    {SIM_NEGATIVE, 10, 0.05F, {4, 7}},
    {SIM_NEGATIVE, 6, 0.05F, {4, 7, SIM_SQUEEZE}},
    {SIM_NEGATIVE, 13, 0.15F, {7}},
    {SIM_NEGATIVE, 8, 0.15F, {7, SIM_SQUEEZE}},
    {SIM_NEGATIVE, 5, 0.1F, {4, 10}},
    {SIM_NEGATIVE, 3, 0.05F, {4, 7, 10}},
    {SIM_NEGATIVE, 3, 0.05F, {4, 9}},
    {SIM_NEGATIVE, 3, 0.05F, {4, 7, 9}},
    {SIM_NEGATIVE, 2, 0, {4, 6, 7}},
    {SIM_NEGATIVE, 2, 0, {4, 7, 43}},
    {SIM_NEGATIVE, 1, 0, {4, 5}},
    {SIM_NEGATIVE, 1, 0, {1, 4}},
    {SIM_NEGATIVE, 1, 0, {1, 4, 15}},
    {SIM_NEGATIVE, 2, 0, {4, 15, 17}},
    {SIM_NEGATIVE, 1, 0, {4, 7, 24}},
    {SIM_NEGATIVE, 1, 0.1F, {4, 14}},
    {SIM_NEGATIVE, 3, 0.2F, {9}},
    {SIM_NEGATIVE, 5, 0.55F, {10}},
    {SIM_NEGATIVE, 1, 0.3F, {10, 25}},
    {SIM_NEGATIVE, 6, 0.9F, {14}},
    {SIM_NEGATIVE, 3, 0, {4, 17, SIM_POUT}},
    {SIM_NEGATIVE, 2, 0, {15, 17, SIM_POUT}},
    {SIM_NEGATIVE, 2, 0.5F, {14, 17}},
    {SIM_NEGATIVE, 4, 0.25F, {15}},
    {SIM_NEGATIVE, 4, 0.1F, {15, 17}},
    {SIM_NEGATIVE, 6, 0, {17}},
    {SIM_NEGATIVE, 2, 0, {17, 24}},
    {SIM_NEGATIVE, 3, 0.35F, {20}},
    {SIM_NEGATIVE, 2, 0, {24}},

    {SIM_POSITIVE, 42, 0.3F, {12}},
    {SIM_POSITIVE, 18, 0.15F, {6, 12}},
    {SIM_POSITIVE, 6, 0.05F, {12, 25}},
    {SIM_POSITIVE, 9, 0, {6, 12, 25}},
    {SIM_POSITIVE, 3, 0, {6, 12, 25, 26}},
    {SIM_POSITIVE, 4, 0.05F, {6, 7, 12}},
    {SIM_POSITIVE, 3, 0.1F, {7, 12}},
    {SIM_POSITIVE, 6, 0.25F, {12, 14}},
    {SIM_POSITIVE, 3, 0.1F, {12, 17}},
    {SIM_POSITIVE, 2, 0.1F, {12, 15}},
    {SIM_POSITIVE, 2, 0.1F, {12, 24}},
    {SIM_POSITIVE, 2, 0.1F, {10, 12}},
    {SIM_POSITIVE, 5, 0, {6, 10, 12, 25}},

    {SIM_SURPRISE, 42, 0.3F, {1, 2}},
    {SIM_SURPRISE, 8, 0.2F, {1}},
    {SIM_SURPRISE, 8, 0.6F, {2}},
    {SIM_SURPRISE, 10, 0.05F, {5}},
    {SIM_SURPRISE, 14, 0.05F, {1, 2, 5}},
    {SIM_SURPRISE, 7, 0, {1, 2, 5, 26}},
    {SIM_SURPRISE, 5, 0, {1, 2, 25, 26}},
    {SIM_SURPRISE, 2, 0, {5, 26}},
    {SIM_SURPRISE, 2, 0, {25, 26}},

    {SIM_UNCLASSED, 3, 0, {SIM_CLOSED_JAW_DROP}},
    {SIM_UNCLASSED, 2, 1, {30, SIM_CLOSED_JAW_DROP}},
    {SIM_UNCLASSED, 3, 0.1F, {18}},
    {SIM_UNCLASSED, 2, 0.3F, {34}},
    {SIM_UNCLASSED, 2, 0, {28}},
    {SIM_UNCLASSED, 1, 1, {30}},
    {SIM_UNCLASSED, 2, 1, {18, SIM_MOUTH_SIDEWAYS}},
};

/* The shapes of the lips in speech: open, spread, rounded, closed. */
static const pattern SYLLABLES[] = {
    {SIM_NONE, 4, 0, {25, 26}},     {SIM_NONE, 2, 0, {16, 25}}, {SIM_NONE, 2, 0, {16, 20, 25, 26}},
    {SIM_NONE, 2, 0, {18, 22, 26}}, {SIM_NONE, 1, 0, {18, 25}}, {SIM_NONE, 1, 0, {22, 25}},
};

static const pattern RESTING[] = {
    {SIM_NONE, 3, 0.1F, {12}}, {SIM_NONE, 2, 0, {4}},    {SIM_NONE, 1, 0, {15}},
    {SIM_NONE, 2, 0, {25}},    {SIM_NONE, 1, 0, {1, 2}}, {SIM_NONE, 2, 0, {43}},
};

/* Real faces are never still elsewhere. Strays are this faint beside the coded units. */
static const int STRAYS[] = {1,  2,  4,  5,  6,  7,  10, 12, 14,
                             15, 16, 17, 18, 20, 22, 24, 25, SIM_NOSTRILS};
static const float STRAY_CHANCE = 0.5F, STRAY_LEAST = 0.05F, STRAY_MOST = 0.25F;
static const float UNIT_SPREAD = 0.3F, SIDE_SPREAD = 0.25F, STRONGEST = 1.25F;

const char *sim_label_name(sim_label label) {
    static const char *const names[] = {"negative", "positive", "surprise", "unclassed", "none"};
    return names[label];
}

static const pattern *pick(mx_random *random, const pattern *patterns, int count, sim_label label) {
    const pattern *picked = patterns;
    int total = 0;
    for (int i = 0; i < count; i++) {
        if (patterns[i].label != label) continue;
        total += patterns[i].frequency;
        if (mx_random_below(random, total) < patterns[i].frequency) picked = &patterns[i];
    }
    return picked;
}

static sim_gesture perform(mx_random *random, const pattern *units, float strength) {
    sim_gesture gesture = {.style = mx_random_bits(random)};
    float lean = sim_draw_factor(random, SIDE_SPREAD), sides[2] = {lean, 1 / lean};
    if (mx_random_chance(random, units->one_sided)) {
        int side = mx_random_below(random, 2);
        sides[side] = 1.1F;
        sides[1 - side] = mx_random_uniform(random, 0, 0.3F);
    }
    for (int i = 0; i < MX_COUNT(units->units) && units->units[i]; i++) {
        float own = strength * sim_draw_factor(random, UNIT_SPREAD);
        sim_action *action = &gesture.actions[gesture.count++];
        *action = (sim_action){.unit = units->units[i], .coded = true};
        for (int side = 0; side < 2; side++) {
            /* The stronger an expression, the more symmetric. */
            float share = powf(sides[side], sides[side] < 0.3F ? 1 : 1 - 0.7F * fminf(strength, 1));
            action->strengths[side] = fminf(own * share, STRONGEST);
        }
    }
    return gesture;
}

sim_gesture sim_draw_expression(mx_random *random, sim_label label, float strength) {
    sim_gesture gesture =
        perform(random, pick(random, PATTERNS, MX_COUNT(PATTERNS), label), strength);
    while (gesture.count < SIM_MAX_ACTIONS && mx_random_chance(random, STRAY_CHANCE)) {
        sim_action *stray = &gesture.actions[gesture.count++];
        *stray = (sim_action){.unit = STRAYS[mx_random_below(random, MX_COUNT(STRAYS))]};
        float own = strength * sim_draw_signed_size(random, STRAY_LEAST, STRAY_MOST);
        for (int side = 0; side < 2; side++)
            stray->strengths[side] = own * mx_random_uniform(random, 0.3F, 1.3F);
    }
    return gesture;
}

sim_gesture sim_draw_syllable(mx_random *random, float strength) {
    return perform(random, pick(random, SYLLABLES, MX_COUNT(SYLLABLES), SIM_NONE), strength);
}

sim_gesture sim_draw_resting_face(mx_random *random) {
    float strength = mx_random_uniform(random, 0.1F, 0.45F);
    return perform(random, pick(random, RESTING, MX_COUNT(RESTING), SIM_NONE), strength);
}

void sim_gesture_units(const sim_gesture *gesture, char text[SIM_UNITS_TEXT]) {
    int length = 0;
    for (int i = 0; i < gesture->count; i++) {
        const sim_action *action = &gesture->actions[i];
        if (!action->coded || action->unit >= SIM_CLOSED_JAW_DROP) continue;
        length += snprintf(text + length, (size_t)(SIM_UNITS_TEXT - length), length ? "+%d" : "%d",
                           action->unit);
    }
    if (!length) (void)snprintf(text, SIM_UNITS_TEXT, "none");
}

const char *sim_gesture_strength_name(const sim_gesture *gesture) {
    static const float FAINT_BELOW = 0.15F, SLIGHT_BELOW = 0.45F;
    float most = 0;
    for (int i = 0; i < 2 * gesture->count; i++)
        most = fmaxf(most, gesture->actions[i / 2].strengths[i % 2]);
    if (gesture->count == 0) return "none";
    return most < FAINT_BELOW ? "faint" : most < SLIGHT_BELOW ? "slight" : "strong";
}
