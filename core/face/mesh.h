/* MediaPipe's face mesh (Kartynnik et al. 2019), and what its geometry says. */
#ifndef MX_FACE_MESH_H
#define MX_FACE_MESH_H

#include "image/affine.h"
#include "image/plane.h"

enum { MX_MESH_POINTS = 468, MX_MESH_SIDE = 192 /* pixels of the network's input */ };

/* A window's side over its face's, as the network was trained. */
#define MX_FACE_WINDOW_MARGIN 1.5F

/* A tilted square of the upright picture, which holds a face and a margin around it. */
typedef struct {
    mx_point centre;
    float side_px;
    float roll_radians; /* of the line through the eyes; positive is clockwise */
} mx_face_window;

enum { MX_LOOK_SIDE = 8 };

/* What a window showed, coarsely, with its brightness and contrast taken out. */
typedef struct {
    float cells[MX_LOOK_SIDE * MX_LOOK_SIDE];
} mx_look;

typedef struct {
    mx_point points[MX_MESH_POINTS];
    float depths_px[MX_MESH_POINTS]; /* from the head's centre; negative is towards the camera */
    float presence;                  /* how likely it is that the window held a face, 0 to 1 */
    mx_face_window next;             /* where to fit this face in the next frame */
    mx_look look;
} mx_mesh;

typedef struct {
    float yaw_degrees;   /* positive: turned to the picture's right */
    float pitch_degrees; /* positive: looking up */
} mx_head_pose;

/* From the network's outputs for this window: x, y and depth of each point, and the presence. */
void mx_mesh_decode(const float *values, float logit, mx_face_window window, mx_mesh *mesh);
/* If not, the points mean nothing. Portraits score over 0.999, and other things up to 0.4. */
static inline bool mx_mesh_has_face(const mx_mesh *mesh) { return mesh->presence >= 0.9F; }
mx_head_pose mx_mesh_pose(const mx_mesh *mesh);

/* Of a crop of MX_MESH_SIDE pixels a side. */
mx_look mx_look_at(const mx_plane *crop);
/* Their correlation: 1 for the same picture, about 0 for unrelated ones. */
float mx_look_likeness(const mx_look *first, const mx_look *second);

/* From a square crop of `side` pixels to the upright picture. */
mx_affine mx_face_window_map(mx_face_window window, int side);
/* In square pixels, ignoring tilt. */
float mx_face_window_shared_area(mx_face_window first, mx_face_window second);
/* Intersection over union, ignoring tilt. Windows on one face have more than about 0.5. */
float mx_face_window_overlap(mx_face_window first, mx_face_window second);

#endif
