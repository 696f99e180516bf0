/* Tells the head's motion from the face's own, by fitting a rigid head to a field of movement. */
#ifndef MX_FACE_HEAD_H
#define MX_FACE_HEAD_H

#include "face/field.h"

/* An average head, seen from the front. */
typedef struct {
    float depth[MX_FIELD_CELLS];    /* towards the camera, in shares of the crop's side */
    float rigidity[MX_FIELD_CELLS]; /* how seldom expressions move the cell; they add up to 1 */
    float cover[MX_FIELD_CELLS];    /* 1 on the face, fading to 0 on what is behind it */
} mx_head;

/* A small motion under weak perspective. At a point (x, y) from the crop's centre, with depth z,
 * both in shares of its side, each component is [0] + [1] x + [2] y + [3] z pixels. */
typedef struct {
    float u[4], v[4];
} mx_head_motion;

void mx_head_init(mx_head *head);

/* `travel_px` is how far the crop itself was moved to follow the head. A head turns about the neck,
 * so one that has not travelled has hardly turned, and cannot explain a brow or a jaw away. */
mx_head_motion mx_head_fit(const mx_head *head, const mx_field *field, float travel_px);

/* What the motion does to each cell. */
void mx_head_motion_field(const mx_head *head, const mx_head_motion *motion, mx_field *field);
/* The part of the motion that a crop can follow: its rotation, scaling and shift. */
mx_affine mx_head_motion_similarity(const mx_head_motion *motion);
/* The part that it cannot: yaw and pitch, in degrees. */
mx_point mx_head_motion_turn(const mx_head_motion *motion);

#endif
