#include "simulate/script.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "simulate/draw.h"

/* Standard deviations at rest, and each channel's sway for a degree of the head's. */
static const float REST_SPREAD[SIM_CHANNELS] = {
    [SIM_YAW] = 5.5F,     [SIM_PITCH] = 4.5F,   [SIM_ROLL] = 3,
    [SIM_SHIFT_X] = 0.4F, [SIM_SHIFT_Y] = 0.4F, [SIM_GAZE_X] = 0.1F,
    [SIM_GAZE_Y] = 0.05F, [SIM_LIGHT] = 0.15F,  [SIM_SIDE_LIGHT] = 0.25F};
static const float SWAY[SIM_CHANNELS] = {
    [SIM_YAW] = 1,           [SIM_PITCH] = 1,       [SIM_ROLL] = 0.6F,
    [SIM_SHIFT_X] = 0.12F,   [SIM_SHIFT_Y] = 0.08F, [SIM_GAZE_X] = 0.02F,
    [SIM_APPROACH] = 0.004F, [SIM_BLINK] = 0.03F,   [SIM_LIGHT] = 0.01F};

static float ease(double share) { return (float)(0.5 - 0.5 * cos(MX_PI * share)); }

float sim_timing_level(sim_timing timing, double ms) {
    if (ms <= timing.onset_ms || ms >= timing.offset_ms) return 0;
    if (ms < timing.apex_ms)
        return ease((ms - timing.onset_ms) / (timing.apex_ms - timing.onset_ms));
    if (ms <= timing.release_ms) return 1;
    return ease((timing.offset_ms - ms) / (timing.offset_ms - timing.release_ms));
}

void sim_script_channels(const sim_script *script, double ms, float channels[SIM_CHANNELS]) {
    for (int channel = 0; channel < SIM_CHANNELS; channel++) {
        channels[channel] = script->rest[channel];
        for (int i = 0; i < SIM_SWAYS; i++) {
            double turns =
                script->sways[channel][i].hz * ms / 1000 + script->sways[channel][i].phase;
            channels[channel] +=
                script->sways[channel][i].amplitude * (float)sin(2 * MX_PI * turns);
        }
    }
    for (size_t i = 0; i < script->cue_count; i++) {
        float level = sim_timing_level(script->cues[i].timing, ms);
        for (int channel = 0; level > 0 && channel < SIM_CHANNELS; channel++)
            channels[channel] += level * script->cues[i].amounts[channel];
    }
}

void sim_script_begin(sim_script *script, mx_random *random, float sway_degrees) {
    static const float SLOWEST_HZ = 0.15F, OCTAVE = 3.5F;
    script->cue_count = 0;
    script->error.status = MX_OK;
    for (int channel = 0; channel < SIM_CHANNELS; channel++) {
        script->rest[channel] = REST_SPREAD[channel] * mx_clamp(mx_random_normal(random), -2, 2);
        for (int i = 0; i < SIM_SWAYS; i++) {
            float faster = powf(OCTAVE, (float)i);
            script->sways[channel][i].amplitude =
                sway_degrees * SWAY[channel] * mx_random_uniform(random, 0.3F, 1.3F) / faster;
            script->sways[channel][i].hz = SLOWEST_HZ * faster * sim_draw_size(random, 0.6F, 1.6F);
            script->sways[channel][i].phase = mx_random_uniform(random, 0, 1);
        }
    }
}

sim_cue *sim_script_add(sim_script *script, sim_timing timing) {
    sim_cue *cues = mx_grow(script->cues, &script->cue_capacity, script->cue_count + 1,
                            sizeof *cues, &script->error);
    if (cues) script->cues = cues;
    sim_cue *cue = cues ? &cues[script->cue_count++] : &script->spare;
    *cue = (sim_cue){.timing = timing, .label = SIM_NONE};
    return cue;
}

void sim_script_free(sim_script *script) {
    mx_free(script->cues);
    *script = (sim_script){0};
}
