#include "face/tracker.h"

#include "face/align.h"
#include "image/frame.h"

#include <string.h>

/* Flow follows a face between these looks. Shorter times notice a change sooner, and cost more. */
static const double FIT_EVERY_MS = 327, FIT_WHILE_STEADY_MS = 1310;
/* A glance looks for new faces where the picture has changed. A sweep looks everywhere, for a face
 * that was only just missed. Both come sooner while a face is missing. */
static const double GLANCE_EVERY_MS = 645, GLANCE_WHILE_MISSING_MS = 95;
static const double SWEEP_EVERY_MS = 5160, SWEEP_WHILE_MISSING_MS = 645;
/* How long a face that has gone keeps its id. */
static const double REMEMBER_MS = 10000;
/* Windows that overlap this much hold the same face: in one frame, and across an absence. */
static const float SAME_FACE_OVERLAP = 0.4F;
static const float RETURNING_OVERLAP = 0.1F;

bool mx_tracker_init(mx_tracker *tracker, const mx_finder *finder, mx_sampler *sampler, int slots,
                     mx_simd simd, mx_error *error) {
    *tracker = (mx_tracker){.slots = slots, .sampler = sampler};
    return !finder || mx_search_open(finder, simd, &tracker->search, error);
}

void mx_tracker_free(mx_tracker *tracker) { mx_search_close(tracker->search); }

void mx_tracker_reset(mx_tracker *tracker) {
    memset(tracker->faces, 0, sizeof tracker->faces);
    tracker->next_id = 0;
    tracker->has_swept = tracker->crowded = false;
    mx_lookout_forget(&tracker->lookout);
}

static bool take_supplied(mx_tracked_face *face, const mx_frame *frame, mx_error *error) {
    if (!frame->landmarks) return true;
    mx_affine pose;
    if (!mx_align(frame->landmarks, frame->landmark_count, &pose, error)) return false;
    mx_size size = mx_frame_upright_size(frame);
    mx_point centre = mx_affine_apply(pose, (mx_point){MX_CROP_SIDE / 2.0F, MX_CROP_SIDE / 2.0F});
    bool inside = centre.x >= 0 && centre.x <= (float)size.width && centre.y >= 0 &&
                  centre.y <= (float)size.height;
    if (!inside && !face->known)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the landmarks lie around (%.0f, %.0f), outside the picture of %d x %d "
                       "pixels; they must be in pixels of the upright picture",
                       centre.x, centre.y, size.width, size.height);
    /* The same points again, as when one row serves a whole clip, say nothing about this frame. */
    face->fresh = !face->known || mx_crop_distance(face->pose, pose) > 0.001F;
    face->known = true;
    face->present = inside;
    face->pose = pose;
    return true;
}

/* The slot whose window overlaps `window` most, and by at least `least`; or -1. */
static int find_overlap(const mx_tracker *tracker, mx_face_window window, bool present, int except,
                        float least) {
    int best = -1;
    for (int slot = 0; slot < tracker->slots; slot++) {
        const mx_tracked_face *face = &tracker->faces[slot];
        if (slot == except || !face->known || face->present != present) continue;
        float overlap = mx_face_window_overlap(window, face->window);
        if (overlap < least) continue;
        least = overlap;
        best = slot;
    }
    return best;
}

/* Whether no slot but `except` has a face in this window. */
static bool is_free(const mx_tracker *tracker, mx_face_window window, int except) {
    return find_overlap(tracker, window, true, except, SAME_FACE_OVERLAP) < 0;
}

/* Whether the mesh just fitted is a face, and one that no other slot has. */
static bool mesh_is_free(const mx_tracker *tracker, int slot) {
    return mx_mesh_has_face(&tracker->mesh) && is_free(tracker, tracker->mesh.next, slot);
}

static float round_to(float value, float step) { return roundf(value / step) * step; }

/* The finder's last bits differ between targets. Rounded to a pixel of the crop or a little less,
 * its poses do not, and so neither does anything that is measured from them. */
static mx_affine round_pose(mx_affine pose) {
    float step_px = ldexpf(1, ilogbf(mx_affine_scale(pose))), half = MX_CROP_SIDE / 2.0F;
    mx_point centre = mx_affine_apply(pose, (mx_point){half, half});
    float a = round_to(pose.xx, step_px / 128), b = round_to(pose.yx, step_px / 128);
    return (mx_affine){a, -b, round_to(centre.x, step_px) - half * (a - b),
                       b, a,  round_to(centre.y, step_px) - half * (a + b)};
}

static void take_mesh(const mx_mesh *mesh, double ms, mx_tracked_face *face) {
    mx_error too_small;
    face->present = face->fresh = mx_align(mesh->points, MX_MESH_POINTS, &face->pose, &too_small);
    if (face->present) face->pose = round_pose(face->pose);
    mx_head_pose head = mx_mesh_pose(mesh);
    face->head = (mx_head_pose){roundf(head.yaw_degrees), roundf(head.pitch_degrees)};
    face->window = mesh->next;
    face->look = mesh->look;
    face->seen_ms = ms;
}

/* A face's own old slot; else an unused one; else that of the face gone longest. Some slot has no
 * face present. */
static int choose_slot(mx_tracker *tracker) {
    int slot = find_overlap(tracker, tracker->mesh.next, false, -1, RETURNING_OVERLAP);
    if (slot >= 0) return slot;
    slot = 0;
    for (int other = 1; other < tracker->slots && tracker->faces[slot].known; other++) {
        const mx_tracked_face *face = &tracker->faces[other], *chosen = &tracker->faces[slot];
        if (!face->present && (!face->known || chosen->present || face->seen_ms < chosen->seen_ms))
            slot = other;
    }
    /* A tracker of one face has no other face to mistake it for. */
    tracker->faces[slot].id = tracker->slots > 1 ? tracker->next_id++ : 0;
    tracker->faces[slot].known = true;
    return slot;
}

static int count_present(const mx_tracker *tracker) {
    int count = 0;
    for (int slot = 0; slot < tracker->slots; slot++) count += tracker->faces[slot].present;
    return count;
}

static bool take_largest(mx_tracker *tracker, const mx_frame *frame, mx_error *error) {
    tracker->mesh.presence = 0;
    if (!mx_search_follow(tracker->search, frame, &tracker->mesh, error)) return false;
    if (mx_mesh_has_face(&tracker->mesh))
        take_mesh(&tracker->mesh, frame->ms, &tracker->faces[choose_slot(tracker)]);
    return true;
}

static bool sweep(mx_tracker *tracker, const mx_frame *frame, mx_error *error) {
    tracker->glance_ms = tracker->sweep_ms = frame->ms;
    tracker->has_swept = true;
    if (tracker->slots == 1) return take_largest(tracker, frame, error);
    mx_face_windows views = mx_detector_views(mx_frame_upright_size(frame));
    mx_face_windows found;
    if (!mx_search_detect(tracker->search, frame, &views, &found, error)) return false;
    bool was_crowded = tracker->crowded;
    tracker->crowded = false;
    for (int i = 0; i < found.count && !tracker->crowded; i++) {
        if (!is_free(tracker, found.windows[i], -1)) continue;
        if (!mx_search_settle(tracker->search, frame, found.windows[i], &tracker->mesh, error))
            return false;
        if (!mesh_is_free(tracker, -1)) continue;
        tracker->crowded = count_present(tracker) == tracker->slots;
        if (!tracker->crowded)
            take_mesh(&tracker->mesh, frame->ms, &tracker->faces[choose_slot(tracker)]);
    }
    if (tracker->crowded && !was_crowded) tracker->crowd_id = tracker->next_id++;
    return true;
}

/* A view may hold part of a face, which only the other views can tell from a whole one. So a glance
 * takes no face itself, but calls for a sweep. */
static bool glance(mx_tracker *tracker, const mx_frame *frame, bool sweep_due, mx_error *error) {
    mx_face_windows present = {0}, found;
    for (int slot = 0; slot < tracker->slots; slot++)
        if (tracker->faces[slot].present)
            present.windows[present.count++] = tracker->faces[slot].window;
    mx_face_windows changed;
    if (!mx_lookout_changes(&tracker->lookout, tracker->sampler, frame, &present, &changed, error))
        return false;
    if (sweep_due || changed.count == mx_detector_views(tracker->lookout.picture).count)
        return sweep(tracker, frame, error);

    tracker->glance_ms = frame->ms;
    if (!mx_search_detect(tracker->search, frame, &changed, &found, error)) return false;
    for (int i = 0; i < found.count; i++)
        if (is_free(tracker, found.windows[i], -1)) return sweep(tracker, frame, error);
    return true;
}

bool mx_tracker_check(mx_tracker *tracker, int slot, const mx_frame *frame, mx_error *error) {
    mx_tracked_face *face = &tracker->faces[slot];
    if (!tracker->search || face->fresh || !face->present) return true;
    tracker->mesh.look = face->look;
    if (!mx_search_track(tracker->search, frame, face->window, &tracker->mesh, error)) return false;
    if (mesh_is_free(tracker, slot)) {
        take_mesh(&tracker->mesh, frame->ms, face);
        return true;
    }
    face->present = false;                /* unless it only jumped, as at a cut */
    mx_lookout_forget(&tracker->lookout); /* it may come back just as it was */
    return sweep(tracker, frame, error);
}

bool mx_tracker_update(mx_tracker *tracker, const mx_frame *frame, mx_error *error) {
    for (int slot = 0; slot < tracker->slots; slot++) tracker->faces[slot].fresh = false;
    if (!tracker->search) return take_supplied(&tracker->faces[0], frame, error);

    bool missing = count_present(tracker) == 0;
    for (int slot = 0; slot < tracker->slots; slot++) {
        mx_tracked_face *face = &tracker->faces[slot];
        double unseen_ms = frame->ms - face->seen_ms;
        bool due = unseen_ms >= (face->steady ? FIT_WHILE_STEADY_MS : FIT_EVERY_MS);
        face->steady = false;
        if (due && !mx_tracker_check(tracker, slot, frame, error)) return false;
        if (!face->present && unseen_ms > REMEMBER_MS) face->known = false;
        missing |= face->known && !face->present;
    }
    if (tracker->slots == 1 && tracker->faces[0].present) return true; /* no other is wanted */
    if (!tracker->has_swept) return glance(tracker, frame, true, error);
    double glance_at_ms =
        tracker->glance_ms + (missing ? GLANCE_WHILE_MISSING_MS : GLANCE_EVERY_MS);
    double sweep_at_ms = tracker->sweep_ms + (missing ? SWEEP_WHILE_MISSING_MS : SWEEP_EVERY_MS);
    return frame->ms < glance_at_ms ||
           glance(tracker, frame, tracker->crowded || frame->ms >= sweep_at_ms, error);
}
