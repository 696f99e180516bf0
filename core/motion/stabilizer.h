/* Holds a crop still on a moving head, and measures how the face moves within it.
 *
 * Landmarks jitter as much as a micro-expression moves, so they only place the crop at first. From
 * then on it follows the head's share of the flow from a key frame. */
#ifndef MX_MOTION_STABILIZER_H
#define MX_MOTION_STABILIZER_H

#include "face/regions.h"
#include "image/sampler.h"

/* The face at one moment. Only differences between two samples of one face mean anything. */
typedef struct {
    mx_moment moment;
    mx_affine pose;   /* from the steady crop to the upright picture */
    mx_shifts shifts; /* less the head's motion */
    mx_point turn;    /* yaw and pitch, in degrees */
    float match; /* correlation with the key frame, once flow is undone: low if cut or covered */
} mx_sample;

typedef struct mx_stabilizer mx_stabilizer;

/* The sampler is borrowed. */
bool mx_stabilizer_open(mx_sampler *sampler, mx_simd simd, mx_stabilizer **stabilizer,
                        mx_error *error);
void mx_stabilizer_close(mx_stabilizer *stabilizer);

/* Starts afresh on the face at `pose`. It fills all of `sample` but its moment, as does the next.
 */
bool mx_stabilizer_start(mx_stabilizer *stabilizer, const mx_frame *frame, mx_affine pose,
                         mx_sample *sample, mx_error *error);
/* Finds the face from a guess that is good to a few pixels. Nothing is remembered yet. */
bool mx_stabilizer_measure(mx_stabilizer *stabilizer, const mx_frame *frame, mx_affine guess,
                           mx_sample *sample, mx_error *error);
/* Takes the frame just measured as the key frame if one is due. If `pose` is not NULL, one is, and
 * the crop moves there. */
bool mx_stabilizer_accept(mx_stabilizer *stabilizer, const mx_frame *frame, const mx_sample *sample,
                          const mx_affine *pose, mx_error *error);
/* Flow tells only how the head turns; this says where it faces, at the sample last accepted. */
void mx_stabilizer_set_yaw(mx_stabilizer *stabilizer, float degrees);

#endif
