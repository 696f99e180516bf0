/* What happens in a clip or a recording, as functions of time: any frame rate shows the same. */
#ifndef MX_SIMULATE_SCRIPT_H
#define MX_SIMULATE_SCRIPT_H

#include "base/error.h"
#include "simulate/repertoire.h"

typedef enum {
    SIM_YAW, /* degrees, like the next two */
    SIM_PITCH,
    SIM_ROLL,
    SIM_SHIFT_X, /* centimetres, like the next three */
    SIM_SHIFT_Y,
    SIM_GAZE_X,
    SIM_GAZE_Y,
    SIM_APPROACH, /* logarithm of the face's size */
    SIM_BLINK,    /* 1 is closed */
    SIM_LIGHT,    /* logarithm of the brightness */
    SIM_SIDE_LIGHT,
    SIM_CHANNELS,
} sim_channel;

/* Rises from onset to apex, holds until release, and is gone by offset. */
typedef struct {
    double onset_ms, apex_ms, release_ms, offset_ms;
} sim_timing;

typedef struct {
    sim_timing timing;
    float amounts[SIM_CHANNELS];
    sim_gesture gesture; /* may be empty */
    sim_label label;     /* SIM_NONE for what only misleads */
} sim_cue;

enum { SIM_SWAYS = 3 };

typedef struct {
    double duration_ms;
    float rest[SIM_CHANNELS];
    struct {
        float amplitude, hz, phase;
    } sways[SIM_CHANNELS][SIM_SWAYS];
    sim_cue *cues;
    size_t cue_count, cue_capacity;
    sim_cue spare;  /* takes the place of a cue that found no memory */
    mx_error error; /* says so */
} sim_script;

/* How far a cue has risen, from 0 to 1. */
float sim_timing_level(sim_timing timing, double ms);
void sim_script_channels(const sim_script *script, double ms, float channels[SIM_CHANNELS]);

/* Empties the script, and draws a resting pose, and a sway of about this many degrees. */
void sim_script_begin(sim_script *script, mx_random *random, float sway_degrees);
/* A blank cue, valid until the next is added. Check `script->error` when all are. */
sim_cue *sim_script_add(sim_script *script, sim_timing timing);
void sim_script_free(sim_script *script);

#endif
