#include "pipeline/track.h"

#include "base/memory.h"
#include "face/align.h"

/* Landmarks are believed over flow when they disagree by more than this, in pixels of the crop. It
 * is well above their jitter, and within the reach of flow. */
static const float DISAGREEMENT_PX = 7;
/* The finder looks again once the head has travelled this far, while its window still fits. */
static const float TRAVEL_PX = 12;
/* Within these of where the finder last saw it, it has nothing new to say about a face. */
static const float STEADY_PX = 3, STEADY_DEGREES = 2, STEADY_MATCH = 0.9F;
/* Under the first match the finder looks again; under the second the picture is another. Two
 * people's aligned faces match by about 0.7, and a mouth that opens on teeth by 0.82 or more. Less
 * is asked across a step so long that a whole expression fits in it. */
static const float DOUBTFUL_MATCH = 0.8F;
static const float BROKEN_MATCH = 0.77F, BROKEN_MATCH_AFTER_LONG_STEP = 0.6F;
static const double LONG_STEP_MS = 110;

bool mx_track_open(mx_sampler *sampler, mx_simd simd, mx_track **track, mx_error *error) {
    mx_track *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->sampler = sampler;
    self->crops = mx_allocate(MX_TRACE_LENGTH, sizeof *self->crops, error);
    if (!self->crops || !mx_stabilizer_open(sampler, simd, &self->stabilizer, error)) {
        mx_track_close(self);
        return false;
    }
    *track = self;
    return true;
}

void mx_track_close(mx_track *track) {
    if (!track) return;
    mx_stabilizer_close(track->stabilizer);
    mx_free(track->crops);
    mx_free(track);
}

static bool add(mx_track *track, const mx_sighting *sighting, mx_sample *sample, mx_error *error) {
    mx_plane planes[3];
    for (int c = 0; c < 3; c++) planes[c] = mx_crop_plane(track->colours[c]);
    if (!mx_sampler_crop(track->sampler, sighting->frame, sample->pose, MX_RGB, planes, error))
        return false;
    mx_crop *crop = &track->crops[track->trace.count % MX_TRACE_LENGTH];
    sample->moment = sighting->moment;
    track->pose = sample->pose;
    crop->sample = *sample;
    crop->anchor = track->anchor;
    for (int c = 0; c < 3; c++) mx_plane_to_bytes(&planes[c], crop->rgb[c]);
    mx_trace_add(&track->trace, sample);
    return true;
}

bool mx_track_start(mx_track *track, const mx_sighting *sighting, mx_error *error) {
    mx_sample sample;
    track->trace.count = 0;
    track->anchor = mx_affine_scaling(1, 1);
    const mx_tracked_face *face = &sighting->tracker->faces[sighting->slot];
    track->checked_pose = face->pose;
    track->checked_turn = (mx_point){0};
    mx_stabilizer_set_yaw(track->stabilizer, face->head.yaw_degrees);
    return mx_stabilizer_start(track->stabilizer, sighting->frame, track->checked_pose, &sample,
                               error) &&
           add(track, sighting, &sample, error);
}

static bool disagrees(const mx_tracked_face *face, mx_affine pose) {
    return face->fresh && !(mx_crop_distance(face->pose, pose) <= DISAGREEMENT_PX);
}

/* Follows the face by flow, and asks the finder when that looks wrong. */
static bool locate(mx_track *track, const mx_sighting *sighting, mx_sample *sample,
                   mx_error *error) {
    const mx_tracked_face *face = &sighting->tracker->faces[sighting->slot];
    mx_affine guess = disagrees(face, track->pose) ? face->pose : track->pose;
    if (!mx_stabilizer_measure(track->stabilizer, sighting->frame, guess, sample, error))
        return false;
    bool sure = sample->match >= DOUBTFUL_MATCH &&
                mx_crop_distance(track->checked_pose, sample->pose) < TRAVEL_PX;
    if (face->fresh || sure) return true;
    if (!mx_tracker_check(sighting->tracker, sighting->slot, sighting->frame, error)) return false;
    return !disagrees(face, sample->pose) ||
           mx_stabilizer_measure(track->stabilizer, sighting->frame, face->pose, sample, error);
}

static bool is_steady(const mx_track *track, const mx_sample *sample) {
    return sample->match >= STEADY_MATCH &&
           mx_distance(track->checked_turn, sample->turn) < STEADY_DEGREES &&
           mx_crop_distance(track->checked_pose, sample->pose) < STEADY_PX;
}

bool mx_track_step(mx_track *track, const mx_sighting *sighting, mx_step_outcome *step,
                   mx_error *error) {
    const mx_tracked_face *face = &sighting->tracker->faces[sighting->slot];
    mx_sample sample;
    if (!locate(track, sighting, &sample, error)) return false;
    *step = MX_STEP_ADDED;
    double step_ms = sighting->moment.ms - mx_trace_ms(&track->trace, track->trace.count - 1);
    float least_match = step_ms > LONG_STEP_MS ? BROKEN_MATCH_AFTER_LONG_STEP : BROKEN_MATCH;
    if (!sighting->trusted && !(sample.match >= least_match)) *step = MX_STEP_MISMATCH;
    if (!face->present) *step = MX_STEP_LOST;
    if (*step != MX_STEP_ADDED) return true;

    if (!add(track, sighting, &sample, error)) return false;
    bool drifted = disagrees(face, sample.pose);
    if (drifted) {
        mx_affine new_to_old = mx_affine_then(face->pose, mx_affine_inverse(sample.pose));
        track->anchor = mx_affine_then(new_to_old, track->anchor);
        track->pose = face->pose;
    }
    if (!mx_stabilizer_accept(track->stabilizer, sighting->frame, &sample,
                              drifted ? &face->pose : NULL, error))
        return false;
    if (face->fresh) {
        track->checked_pose = track->pose;
        track->checked_turn = sample.turn;
        mx_stabilizer_set_yaw(track->stabilizer, face->head.yaw_degrees);
    }
    sighting->tracker->faces[sighting->slot].steady = is_steady(track, &sample);
    return true;
}
