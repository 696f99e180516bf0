/* One face's recent past: a steady crop and a sample of its movement for each frame. */
#ifndef MX_PIPELINE_TRACK_H
#define MX_PIPELINE_TRACK_H

#include "face/tracker.h"
#include "motion/trace.h"
#include "pipeline/observation.h"

typedef struct {
    mx_sample sample;
    /* The crop is put back on the landmarks when it has drifted. This maps it to where the track's
     * first crop would be, so that crops from before and after can be compared. */
    mx_affine anchor;
    uint8_t rgb[3][MX_CROP_PIXELS];
} mx_crop;

typedef struct {
    mx_trace trace;
    mx_crop *crops; /* one for each of the trace's samples */
    mx_stabilizer *stabilizer;
    mx_sampler *sampler;
    mx_affine pose, anchor;
    mx_affine checked_pose; /* where the crop was when the finder last saw the face */
    mx_point checked_turn;  /* and that sample's turn */
    float colours[3][MX_CROP_PIXELS];
} mx_track;

typedef enum {
    MX_STEP_ADDED,
    MX_STEP_LOST,     /* the finder no longer sees the face */
    MX_STEP_MISMATCH, /* it does, but the picture is another: a cut, or something in the way */
} mx_step_outcome;

/* Where a track's face comes from. */
typedef struct {
    const mx_frame *frame;
    mx_moment moment;
    mx_tracker *tracker;
    int slot;
    bool trusted; /* the frames are known to show one face, however unlike each other they are */
} mx_sighting;

/* The sampler is borrowed. */
bool mx_track_open(mx_sampler *sampler, mx_simd simd, mx_track **track, mx_error *error);
void mx_track_close(mx_track *track);

/* Forgets the past, and takes this frame as sample 0. */
bool mx_track_start(mx_track *track, const mx_sighting *sighting, mx_error *error);
bool mx_track_step(mx_track *track, const mx_sighting *sighting, mx_step_outcome *step,
                   mx_error *error);

static inline const mx_crop *mx_track_crop(const mx_track *track, int64_t number) {
    return &track->crops[number % MX_TRACE_LENGTH];
}

#endif
