/* One clip or recording: all of it follows from the seed and its number. */
#ifndef MX_SIMULATE_TAKE_H
#define MX_SIMULATE_TAKE_H

#include "simulate/camera.h"
#include "simulate/people.h"

#include <stdio.h>

typedef struct {
    uint64_t seed;
    bool recordings, calm;
    double recording_ms;
    double fps;        /* 0: 30 for recordings, and many rates for clips */
    float video_share; /* of clips; the others are just onset and apex */
} sim_take_settings;

typedef struct {
    sim_script script; /* free it with sim_script_free */
    bool recording;
    bool calm;  /* made to be shown, so in a codec that browsers play */
    double fps; /* 0 for a folder with two frames */
    int64_t frames;
    int quantiser;
    sim_framing framing;
    uint64_t look_seed;
    char path[48], landmarks[48]; /* from the manifest; a recording has no landmarks */
} sim_take;

/* `take` is all zeros, or an earlier take whose memory it reuses. */
bool sim_take_plan(sim_take *take, const sim_take_settings *settings, bool held_out, int number,
                   mx_error *error);

static inline const char *sim_take_folder(bool held_out) { return held_out ? "held-out" : "clips"; }

void sim_take_write_header(FILE *manifest);
/* A row for a clip, or for each expression of a recording. */
void sim_take_write_rows(FILE *manifest, const sim_take *take, const sim_person *person);

#endif
