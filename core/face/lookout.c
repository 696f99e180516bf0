#include "face/lookout.h"

#include <math.h>
#include <string.h>

/* A cell has changed when it differs by this share of the picture's contrast, so that a dim room is
 * watched as well as a bright one, and by more than noise does. Less costs time, and more misses a
 * face that is as bright as what it hides. */
static const float CHANGE_SHARE = 0.12F;
static const float LEAST_CHANGE = 1.5F;

static float deviation(const float cells[MX_LOOKOUT_CELLS]) {
    double sum = 0, squares = 0;
    for (int cell = 0; cell < MX_LOOKOUT_CELLS; cell++) {
        sum += cells[cell];
        squares += (double)cells[cell] * cells[cell];
    }
    double mean = sum / MX_LOOKOUT_CELLS;
    return (float)sqrt(fmax(squares / MX_LOOKOUT_CELLS - mean * mean, 0));
}

static bool holds(mx_face_window window, mx_point point) {
    return fabsf(point.x - window.centre.x) <= window.side_px / 2 &&
           fabsf(point.y - window.centre.y) <= window.side_px / 2;
}

static bool is_known(const mx_face_windows *known, mx_point point) {
    for (int face = 0; face < known->count; face++)
        if (holds(known->windows[face], point)) return true;
    return false;
}

/* Takes the cells that have changed into `seen`, and drops the views that hold none. */
static void keep_changed(mx_lookout *lookout, mx_affine to_picture, const mx_face_windows *known,
                         mx_face_windows *views) {
    bool changed[MX_DETECTOR_MAX_VIEWS] = {0};
    float least = fmaxf(CHANGE_SHARE * deviation(lookout->now), LEAST_CHANGE);
    for (int cell = 0; cell < MX_LOOKOUT_CELLS; cell++) {
        int row = cell / MX_LOOKOUT_SIDE, column = cell % MX_LOOKOUT_SIDE;
        mx_point at =
            mx_affine_apply(to_picture, (mx_point){(float)column + 0.5F, (float)row + 0.5F});
        if (fabsf(lookout->now[cell] - lookout->seen[cell]) < least || is_known(known, at))
            continue;
        lookout->seen[cell] = lookout->now[cell];
        for (int view = 0; view < views->count; view++)
            changed[view] |= holds(views->windows[view], at);
    }
    int kept = 0;
    for (int view = 0; view < views->count; view++)
        if (changed[view]) views->windows[kept++] = views->windows[view];
    views->count = kept;
}

bool mx_lookout_changes(mx_lookout *lookout, mx_sampler *sampler, const mx_frame *frame,
                        const mx_face_windows *known, mx_face_windows *changed, mx_error *error) {
    mx_size picture = mx_frame_upright_size(frame);
    mx_plane now = mx_plane_over(lookout->now, MX_LOOKOUT_SIDE, MX_LOOKOUT_SIDE);
    mx_affine to_picture = mx_affine_scaling((float)picture.width / MX_LOOKOUT_SIDE,
                                             (float)picture.height / MX_LOOKOUT_SIDE);
    if (!mx_sampler_crop(sampler, frame, to_picture, MX_GREY, &now, error)) return false;
    *changed = mx_detector_views(picture);
    if (picture.width == lookout->picture.width && picture.height == lookout->picture.height)
        keep_changed(lookout, to_picture, known, changed);
    else
        memcpy(lookout->seen, lookout->now, sizeof lookout->seen);
    lookout->picture = picture;
    return true;
}
