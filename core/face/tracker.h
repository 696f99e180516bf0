/* Keeps up with the faces in a stream, and gives each an id that lasts. It runs the finder only now
 * and then; with no finder it takes one face from the landmarks that frames bring. */
#ifndef MX_FACE_TRACKER_H
#define MX_FACE_TRACKER_H

#include "face/finder.h"
#include "face/lookout.h"

typedef struct {
    bool known;   /* the slot is in use: its face is present, or may yet come back */
    bool present; /* it was there when last looked for */
    bool fresh;   /* `pose` comes from the latest frame */
    bool steady;  /* set by whoever follows it: it has hardly moved since it was last fitted */
    int id;
    mx_affine pose; /* from the crop to the upright picture, by the landmarks */
    mx_head_pose head;
    mx_face_window window;
    mx_look look;
    double seen_ms;
} mx_tracked_face;

typedef struct {
    mx_tracked_face faces[MX_MAX_FACES];
    int slots; /* how many of them may be used */
    int next_id;
    bool crowded;     /* the last sweep saw a face for which there was no slot */
    int crowd_id;     /* which stands for all such faces */
    double glance_ms; /* when new faces were last looked for */
    double sweep_ms;  /* and when in every view */
    bool has_swept;
    mx_lookout lookout;
    mx_sampler *sampler;
    mx_search *search;
    mx_mesh mesh;
} mx_tracker;

/* The sampler is borrowed. */
bool mx_tracker_init(mx_tracker *tracker, const mx_finder *finder, mx_sampler *sampler, int slots,
                     mx_simd simd, mx_error *error);
void mx_tracker_free(mx_tracker *tracker);
void mx_tracker_reset(mx_tracker *tracker);

/* Does whatever looking is due at this frame's time. */
bool mx_tracker_update(mx_tracker *tracker, const mx_frame *frame, mx_error *error);
/* Looks for one face in this frame, due or not. Call it after `mx_tracker_update`. */
bool mx_tracker_check(mx_tracker *tracker, int slot, const mx_frame *frame, mx_error *error);

#endif
