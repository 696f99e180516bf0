#include "face/align.h"

#include <math.h>

/* Left and right are the picture's. The middle of the mouth stays put in a smile, while its corners
 * part; the tip of the nose swings when the head turns. So neither of those is an anchor. */
enum { LEFT_EYE, RIGHT_EYE, BELOW, ANCHORS };

#define IN_CROP(x, y) {(x) * MX_CROP_SIDE, (y) * MX_CROP_SIDE}
static const mx_point EYES_AND_MOUTH[ANCHORS] = {IN_CROP(0.30F, 0.28F), IN_CROP(0.70F, 0.28F),
                                                 IN_CROP(0.50F, 0.71F)};
static const mx_point EYES_AND_NOSE[ANCHORS] = {IN_CROP(0.295F, 0.28F), IN_CROP(0.705F, 0.28F),
                                                IN_CROP(0.50F, 0.58F)};

/* Each anchor lies midway between two landmarks. */
typedef struct {
    int pairs[ANCHORS][2];
    const mx_point *in_crop;
} scheme;

/* Eye centres, nose, mouth corners: MTCNN, RetinaFace, YuNet. */
static const scheme FIVE = {{{0, 0}, {1, 1}, {3, 4}}, EYES_AND_MOUTH};
/* Four eye corners and the base of the nose. */
static const scheme DLIB_FIVE = {{{2, 3}, {0, 1}, {4, 4}}, EYES_AND_NOSE};
/* The 81-point scheme adds the forehead after these. */
static const scheme IBUG_68 = {{{36, 39}, {42, 45}, {48, 54}}, EYES_AND_MOUTH};
/* The 478-point scheme adds the irises after these. */
static const scheme MEDIAPIPE_468 = {{{33, 133}, {362, 263}, {61, 291}}, EYES_AND_MOUTH};

/* A face narrower than this, in pixels, means that the landmarks are in some other unit. */
static const float MIN_CROP_WIDTH = 8;

/* Twice the signed area of a triangle: positive when it runs clockwise in the picture. */
static float turn(mx_point a, mx_point b, mx_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* dlib's fourth point is on the line of the eyes; the others' is a corner of the mouth. */
static const scheme *five_point_scheme(const mx_point *points) {
    float across = mx_distance(points[0], points[2]);
    bool in_line = fabsf(turn(points[0], points[2], points[3])) < 0.15F * across * across &&
                   fabsf(turn(points[0], points[2], points[1])) < 0.15F * across * across;
    return in_line ? &DLIB_FIVE : &FIVE;
}

static const scheme *find_scheme(const mx_point *landmarks, int count) {
    if (count == 5) return five_point_scheme(landmarks);
    if (count == 68 || count == 81) return &IBUG_68;
    if (count == 468 || count == 478) return &MEDIAPIPE_468;
    return NULL;
}

bool mx_align(const mx_point *landmarks, int count, mx_affine *crop_to_upright, mx_error *error) {
    const scheme *layout = find_scheme(landmarks, count);
    if (!layout)
        return mx_fail(error, MX_ERROR_INPUT,
                       "a face needs 5, 68, 81, 468 or 478 landmarks, but %d came", count);
    mx_point anchors[ANCHORS];
    for (int i = 0; i < ANCHORS; i++) {
        mx_point a = landmarks[layout->pairs[i][0]], b = landmarks[layout->pairs[i][1]];
        anchors[i] = (mx_point){(a.x + b.x) / 2, (a.y + b.y) / 2};
    }
    /* Some tools list the person's left eye first, as do landmarks mirrored with their picture. */
    if (turn(anchors[LEFT_EYE], anchors[RIGHT_EYE], anchors[BELOW]) < 0) {
        mx_point right = anchors[LEFT_EYE];
        anchors[LEFT_EYE] = anchors[RIGHT_EYE];
        anchors[RIGHT_EYE] = right;
    }
    *crop_to_upright = mx_affine_fit_similarity(layout->in_crop, anchors, ANCHORS);
    float width = mx_affine_scale(*crop_to_upright) * MX_CROP_SIDE;
    if (!(width >= MIN_CROP_WIDTH && width <= 4 * MX_MAX_FRAME_SIDE))
        return mx_fail(error, MX_ERROR_INPUT,
                       "the landmarks make a face %.3g pixels wide; they must be in pixels of the "
                       "picture, not in shares of its size",
                       width);
    return true;
}

float mx_crop_distance(mx_affine first, mx_affine second) {
    mx_affine between = mx_affine_then(second, mx_affine_inverse(first));
    float most = 0;
    for (int i = 0; i < ANCHORS; i++) {
        mx_point at = EYES_AND_MOUTH[i], moved = mx_affine_apply(between, at);
        most = fmaxf(most, mx_distance(at, moved));
    }
    return most;
}
