/* What surrounds MediaPipe's short-range BlazeFace network (Bazarevsky et al. 2019): where in a
 * picture it looks, and how its outputs become faces. */
#ifndef MX_FACE_DETECTOR_H
#define MX_FACE_DETECTOR_H

#include "face/mesh.h"
#include "image/frame.h"

enum {
    MX_DETECTOR_SIDE = 128,
    MX_DETECTOR_ANCHORS = 896,
    MX_DETECTOR_BOX_VALUES = 16, /* centre, size and six key points, the eyes first */
    MX_DETECTOR_MAX_VIEWS = 10,
    MX_DETECTOR_MAX_FACES = MX_MAX_FACES + 2, /* enough to tell that there are too many */
    MX_DETECTOR_MAX_CANDIDATES = MX_DETECTOR_MAX_VIEWS * MX_DETECTOR_ANCHORS,
};

/* Squares of the upright picture: views to show the network, or faces with the largest first. */
typedef struct {
    int count;
    mx_face_window windows[MX_DETECTOR_MAX_FACES];
} mx_face_windows;

_Static_assert(MX_DETECTOR_MAX_VIEWS <= MX_DETECTOR_MAX_FACES, "all the views fit");

/* One anchor's opinion, in the upright picture. */
typedef struct {
    mx_point centre;
    float side_px;
    mx_point eye_line; /* from the eye on the left of an upright face to the other */
    float score;
} mx_candidate;

/* First one around the whole picture, then overlapping tiles for faces too small to be seen in
 * that. */
mx_face_windows mx_detector_views(mx_size picture);
/* Whether the first view shows so large a face that the tiles cannot hold a larger one. */
bool mx_detector_fills_view(mx_face_window face, mx_face_window view);
/* Writes the likely anchors of one view, at most MX_DETECTOR_ANCHORS, and returns their number. */
int mx_detector_decode(const float *boxes, const float *logits, mx_face_window view,
                       mx_candidate *candidates);
/* Blends the candidates of all views into faces. It leaves them in no useful state. */
mx_face_windows mx_detector_merge(mx_candidate *candidates, int count);

#endif
