#include "simulate/story.h"

#include "base/memory.h"
#include "simulate/draw.h"

static const float LABEL_SHARES[SIM_LABELS] = {[SIM_NEGATIVE] = 0.38F,
                                               [SIM_POSITIVE] = 0.21F,
                                               [SIM_SURPRISE] = 0.15F,
                                               [SIM_UNCLASSED] = 0.04F,
                                               [SIM_NONE] = 0.22F};
static const float MICRO_SHARE = 0.72F;
/* The faintest movement is about a fifth of a pixel of the crop. Recordings leave out the faintest,
 * which no coder would mark. */
static const float FAINTEST_IN_CLIP = 0.035F, FAINTEST_IN_RECORDING = 0.14F,
                   STRONGEST_MICRO = 0.45F;
static const float WIDEST_TURN_DEGREES = 20, WIDEST_FREE_TURN_DEGREES = 15;

typedef struct {
    sim_script *script;
    mx_random *random;
} author;

static double between(author *by, float low, float high) {
    return sim_draw_size(by->random, low, high);
}

static sim_timing timing_of(double onset_ms, double rise_ms, double hold_ms, double fall_ms) {
    double apex_ms = onset_ms + rise_ms;
    return (sim_timing){onset_ms, apex_ms, apex_ms + hold_ms, apex_ms + hold_ms + fall_ms};
}

static sim_timing draw_timing(author *by, double onset_ms, bool micro) {
    if (micro) {
        double length_ms = mx_random_uniform(by->random, 100, 500);
        double rise_ms = length_ms * mx_random_uniform(by->random, 0.3F, 0.55F);
        return timing_of(onset_ms, rise_ms, 0, length_ms - rise_ms);
    }
    double rise_ms = between(by, 220, 700), hold_ms = between(by, 100, 1500);
    return timing_of(onset_ms, rise_ms, hold_ms, between(by, 300, 900));
}

static sim_label draw_label(author *by, sim_label last) {
    float total = 0;
    sim_label picked = SIM_NEGATIVE;
    for (sim_label label = 0; label <= last; label++) {
        total += LABEL_SHARES[label];
        if (mx_random_chance(by->random, LABEL_SHARES[label] / total)) picked = label;
    }
    return picked;
}

static float draw_strength(author *by, bool micro, float faintest) {
    return micro ? sim_draw_size(by->random, faintest, STRONGEST_MICRO)
                 : mx_random_uniform(by->random, 0.35F, 1.1F);
}

static void express(author *by, sim_timing timing, sim_label label, float strength) {
    sim_cue *cue = sim_script_add(by->script, timing);
    cue->label = label;
    if (label != SIM_NONE) cue->gesture = sim_draw_expression(by->random, label, strength);
}

/* Each of these reaches its peak at `ms`. */

static void blink(author *by, double ms) {
    double closing_ms = between(by, 60, 120), closed_ms = between(by, 10, 70);
    sim_timing timing = timing_of(ms - closing_ms, closing_ms, closed_ms, between(by, 110, 260));
    sim_cue *cue = sim_script_add(by->script, timing);
    cue->amounts[SIM_BLINK] = fminf(mx_random_uniform(by->random, 0.4F, 1.8F), 1);
    /* The muscle that shuts the eye tugs at the lower lid and the brow too. */
    float tug = mx_random_uniform(by->random, 0, 0.2F) * cue->amounts[SIM_BLINK];
    cue->gesture = (sim_gesture){1, {{7, {tug, tug}, false}}, mx_random_bits(by->random)};
}

static void glance(author *by, double ms) {
    double jump_ms = between(by, 30, 80), held_ms = between(by, 300, 2500);
    sim_cue *cue = sim_script_add(by->script, timing_of(ms - jump_ms, jump_ms, held_ms, jump_ms));
    cue->amounts[SIM_GAZE_X] = sim_draw_signed_size(by->random, 0.05F, 0.6F);
    cue->amounts[SIM_GAZE_Y] = sim_draw_signed_size(by->random, 0.01F, 0.25F);
    cue->amounts[SIM_BLINK] =
        cue->amounts[SIM_GAZE_Y] * (cue->amounts[SIM_GAZE_Y] > 0 ? 1.4F : 0.4F);
}

static void turn(author *by, double ms, double rise_ms, float degrees) {
    double held_ms = between(by, 50, 2500);
    sim_timing timing = timing_of(ms - rise_ms, rise_ms, held_ms, between(by, 400, 1200));
    float *amounts = sim_script_add(by->script, timing)->amounts;
    float heading = mx_random_uniform(by->random, 0, 6.283F);
    amounts[SIM_YAW] = degrees * cosf(heading);
    amounts[SIM_PITCH] = 0.7F * degrees * sinf(heading);
    amounts[SIM_ROLL] = 0.3F * degrees * mx_random_normal(by->random);
    amounts[SIM_SHIFT_X] = 0.04F * degrees * mx_random_normal(by->random);
    amounts[SIM_SHIFT_Y] = 0.03F * degrees * mx_random_normal(by->random);
    amounts[SIM_APPROACH] = 0.003F * degrees * mx_random_normal(by->random);
    /* Eyes often stay on what they were watching. */
    if (mx_random_chance(by->random, 0.5F)) amounts[SIM_GAZE_X] = -0.02F * amounts[SIM_YAW];
}

static void relight(author *by, double ms) {
    double change_ms = between(by, 30, 800), held_ms = between(by, 100, 5000);
    sim_cue *cue = sim_script_add(by->script, timing_of(ms - change_ms, change_ms, held_ms, 400));
    cue->amounts[SIM_LIGHT] = sim_draw_signed_size(by->random, 0.02F, 0.25F);
    cue->amounts[SIM_SIDE_LIGHT] = sim_draw_signed_size(by->random, 0.01F, 0.2F);
}

static void speak(author *by, double from_ms, double to_ms) {
    float loudness = mx_random_uniform(by->random, 0.25F, 0.7F);
    for (double ms = from_ms; ms < to_ms;) {
        double beat_ms = between(by, 140, 300);
        sim_cue *cue = sim_script_add(by->script, timing_of(ms, 0.7 * beat_ms, 0, 0.9 * beat_ms));
        cue->gesture =
            sim_draw_syllable(by->random, loudness * sim_draw_size(by->random, 0.5F, 1.4F));
        cue->amounts[SIM_PITCH] = 0.5F * loudness * mx_random_normal(by->random);
        ms += beat_ms;
    }
}

static void rest(author *by) {
    if (!mx_random_chance(by->random, 0.3F)) return;
    sim_cue *cue = sim_script_add(by->script, (sim_timing){-2, -1, INFINITY, INFINITY});
    cue->gesture = sim_draw_resting_face(by->random);
}

static bool finish(const sim_script *script, mx_error *error) {
    if (script->error.status != MX_OK) *error = script->error;
    return script->error.status == MX_OK;
}

/* What happens between onset and apex besides the expression; `strength` is 0 if there is none. */
static void mislead(author *by, double apex_ms, float strength) {
    bool alone = strength == 0;
    if (mx_random_chance(by->random, alone ? 0.35F : 0.16F))
        blink(by, apex_ms + mx_random_uniform(by->random, -120, 40));
    if (mx_random_chance(by->random, alone ? 0.1F : 0.04F))
        blink(by, mx_random_uniform(by->random, -150, 0));
    if (mx_random_chance(by->random, 0.3F)) glance(by, apex_ms);
    if (mx_random_chance(by->random, alone ? 0.2F : 0.08F)) relight(by, apex_ms);
    if (mx_random_chance(by->random, 0.45F)) {
        float widest = WIDEST_TURN_DEGREES * (alone ? 1 : fminf(1.6F * strength, 0.65F));
        turn(by, apex_ms, apex_ms, sim_draw_size(by->random, widest / 8, widest));
    }
    if (mx_random_chance(by->random, alone ? 0.25F : strength > 0.5F ? 0.12F : 0))
        speak(by, mx_random_uniform(by->random, -400, 0), apex_ms);
}

bool sim_story_clip(sim_script *script, mx_random *random, mx_error *error) {
    author by = {script, random};
    sim_script_begin(script, random, sim_draw_size(random, 0.05F, 0.8F));
    bool micro = mx_random_chance(random, MICRO_SHARE);
    sim_timing timing = draw_timing(&by, 0, micro);
    sim_label label = draw_label(&by, SIM_NONE);
    float strength = label == SIM_NONE ? 0 : draw_strength(&by, micro, FAINTEST_IN_CLIP);
    if (label == SIM_UNCLASSED) strength = fmaxf(strength, 0.25F);
    script->duration_ms = timing.offset_ms;
    express(&by, timing, label, strength);
    rest(&by);
    mislead(&by, timing.apex_ms, strength);
    return finish(script, error);
}

static void scatter_expressions(author *by) {
    double end_ms = by->script->duration_ms;
    for (double ms = between(by, 1000, 6000); ms < end_ms;) {
        if (mx_random_chance(by->random, 0.12F)) {
            double quiet_ms = ms + between(by, 1000, 4000);
            speak(by, ms, quiet_ms);
            ms = quiet_ms;
        } else {
            bool micro = mx_random_chance(by->random, MICRO_SHARE);
            sim_timing timing = draw_timing(by, ms, micro);
            if (timing.offset_ms + 500 > end_ms) return;
            sim_label label = draw_label(by, SIM_SURPRISE);
            express(by, timing, label, draw_strength(by, micro, FAINTEST_IN_RECORDING));
            ms = timing.offset_ms;
        }
        ms += between(by, 1500, 9000);
    }
}

static void scatter(author *by, void (*act)(author *, double), float least_ms, float most_ms) {
    double ms = between(by, least_ms, most_ms);
    while (ms < by->script->duration_ms) {
        act(by, ms);
        ms += between(by, least_ms, most_ms);
    }
}

static void turn_freely(author *by, double ms) {
    float degrees = sim_draw_size(by->random, 2, WIDEST_FREE_TURN_DEGREES);
    turn(by, ms, between(by, 300, 700) + 30 * degrees, degrees);
}

bool sim_story_recording(sim_script *script, mx_random *random, double duration_ms, bool calm,
                         mx_error *error) {
    author by = {script, random};
    sim_script_begin(script, random, sim_draw_size(random, 0.2F, calm ? 0.4F : 1.2F));
    script->duration_ms = duration_ms;
    if (calm) {
        sim_label label = draw_label(&by, SIM_SURPRISE);
        express(&by, timing_of(duration_ms / 2 - 200, 200, 0, 200), label, STRONGEST_MICRO);
        return finish(script, error);
    }
    scatter_expressions(&by);
    rest(&by);
    scatter(&by, blink, 1200, 9000);
    scatter(&by, glance, 2500, 9000);
    scatter(&by, turn_freely, 5000, 30000);
    scatter(&by, relight, 8000, 50000);
    return finish(script, error);
}
