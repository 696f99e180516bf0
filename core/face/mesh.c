#include "face/mesh.h"

#include "base/scalar.h"
#include "learn/softmax.h"

#include <math.h>

/* Left and right are the picture's, for an upright face. */
enum { LEFT_EYE_OUTER = 33, RIGHT_EYE_OUTER = 263, LEFT_CHEEK = 234, RIGHT_CHEEK = 454 };
enum { FOREHEAD = 10, CHIN = 152 };
enum { LOOK_CELLS = MX_LOOK_SIDE * MX_LOOK_SIDE };

/* Tracking that has lost its face can shrink or grow without end; these stop it. */
static const float MIN_WINDOW_PX = 12;
static const float MAX_WINDOW_PX = 4 * MX_MAX_FRAME_SIDE;

typedef struct {
    float x, y, z;
} direction;

mx_affine mx_face_window_map(mx_face_window window, int side) {
    float scale = window.side_px / (float)side, half = (float)side / 2;
    float cosine = scale * cosf(window.roll_radians), sine = scale * sinf(window.roll_radians);
    return (mx_affine){cosine, -sine,  window.centre.x - half * (cosine - sine),
                       sine,   cosine, window.centre.y - half * (sine + cosine)};
}

static float shared_length(float distance, float first, float second) {
    return mx_clamp((first + second) / 2 - fabsf(distance), 0, fminf(first, second));
}

float mx_face_window_shared_area(mx_face_window first, mx_face_window second) {
    return shared_length(first.centre.x - second.centre.x, first.side_px, second.side_px) *
           shared_length(first.centre.y - second.centre.y, first.side_px, second.side_px);
}

float mx_face_window_overlap(mx_face_window first, mx_face_window second) {
    float shared = mx_face_window_shared_area(first, second);
    float both = first.side_px * first.side_px + second.side_px * second.side_px - shared;
    return both > 0 ? shared / both : 0;
}

/* The one that the mesh network expects around these points. */
static mx_face_window window_around(const mx_point points[MX_MESH_POINTS]) {
    mx_point left = points[LEFT_EYE_OUTER], right = points[RIGHT_EYE_OUTER];
    float roll = atan2f(right.y - left.y, right.x - left.x);
    mx_affine tilt = {.xx = cosf(roll), .xy = -sinf(roll), .yx = sinf(roll), .yy = cosf(roll)};
    mx_affine level = mx_affine_inverse(tilt);

    mx_point low = mx_affine_apply(level, points[0]), high = low;
    for (int index = 1; index < MX_MESH_POINTS; index++) {
        mx_point point = mx_affine_apply(level, points[index]);
        low = (mx_point){fminf(low.x, point.x), fminf(low.y, point.y)};
        high = (mx_point){fmaxf(high.x, point.x), fmaxf(high.y, point.y)};
    }
    mx_point middle = {(low.x + high.x) / 2, (low.y + high.y) / 2};
    return (mx_face_window){mx_affine_apply(tilt, middle),
                            MX_FACE_WINDOW_MARGIN * fmaxf(high.x - low.x, high.y - low.y), roll};
}

void mx_mesh_decode(const float *values, float logit, mx_face_window window, mx_mesh *mesh) {
    mx_affine map = mx_face_window_map(window, MX_MESH_SIDE);
    float sum = logit;
    for (int index = 0; index < MX_MESH_POINTS; index++, values += 3) {
        mesh->points[index] = mx_affine_apply(map, (mx_point){values[0], values[1]});
        mesh->depths_px[index] = values[2] * window.side_px / MX_MESH_SIDE;
        sum += mesh->points[index].x + mesh->points[index].y + mesh->depths_px[index];
    }
    mesh->next = window_around(mesh->points);
    bool possible =
        isfinite(sum) && mesh->next.side_px >= MIN_WINDOW_PX && mesh->next.side_px <= MAX_WINDOW_PX;
    mesh->presence = possible ? mx_sigmoid(logit) : 0;
}

static direction between(const mx_mesh *mesh, int from, int to) {
    return (direction){mesh->points[to].x - mesh->points[from].x,
                       mesh->points[to].y - mesh->points[from].y,
                       mesh->depths_px[to] - mesh->depths_px[from]};
}

/* The head is taken as pitched, then turned, then rolled, so only yaw gives `across` a depth. */
mx_head_pose mx_mesh_pose(const mx_mesh *mesh) {
    direction across = between(mesh, LEFT_CHEEK, RIGHT_CHEEK), down = between(mesh, FOREHEAD, CHIN);
    float roll = atan2f(across.y, across.x), yaw = atan2f(across.z, hypotf(across.x, across.y));
    float sideways = down.x * cosf(roll) + down.y * sinf(roll);
    float downward = down.y * cosf(roll) - down.x * sinf(roll);
    float forward = sideways * sinf(yaw) - down.z * cosf(yaw);
    const float degrees = (float)(180 / MX_PI);
    return (mx_head_pose){yaw * degrees, atan2f(forward, downward) * degrees};
}

mx_look mx_look_at(const mx_plane *crop) {
    /* The margin is left out: it shows the background, which moves apart from the face. */
    enum { MARGIN = MX_MESH_SIDE / 6, CELL = (MX_MESH_SIDE - 2 * MARGIN) / MX_LOOK_SIDE, STEP = 4 };
    mx_look look = {0};
    for (int y = 0; y < MX_LOOK_SIDE * CELL; y += STEP)
        for (int x = 0; x < MX_LOOK_SIDE * CELL; x += STEP)
            look.cells[y / CELL * MX_LOOK_SIDE + x / CELL] +=
                mx_plane_row(crop, MARGIN + y)[MARGIN + x];

    float mean = 0;
    for (int cell = 0; cell < LOOK_CELLS; cell++) mean += look.cells[cell] / LOOK_CELLS;
    for (int cell = 0; cell < LOOK_CELLS; cell++) look.cells[cell] -= mean;
    float length = fmaxf(sqrtf(mx_look_likeness(&look, &look)), 1);
    for (int cell = 0; cell < LOOK_CELLS; cell++) look.cells[cell] /= length;
    return look;
}

float mx_look_likeness(const mx_look *first, const mx_look *second) {
    float sum = 0;
    for (int cell = 0; cell < LOOK_CELLS; cell++) sum += first->cells[cell] * second->cells[cell];
    return sum;
}
