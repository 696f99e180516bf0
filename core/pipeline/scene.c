#include "pipeline/scene.h"

#include <math.h>

/* Frames that come sooner than this after the last one taken are passed over. The briefest
 * expression, of 100 ms, still gets six samples, and 200 fps costs no more than 67. */
static const double LEAST_STEP_MS = 14.9;
/* Across a longer gap nothing is known of the face. It is what the lowest frame rate leaves. */
static const double LONGEST_STEP_MS = 1000.0 / MX_MIN_FPS + 50;

/* Under this width, a micro-expression moves skin by less than about a quarter of a pixel. */
static const float LEAST_FACE_PX = 48;
/* Past these, the far half of the face is hidden or squeezed out of use. */
static const float MOST_YAW_DEGREES = 40, MOST_PITCH_DEGREES = 35;
/* A face that was left out must do better by this share to come back, so that it cannot flicker. */
static const float HYSTERESIS = 0.1F;

bool mx_scene_init(mx_scene *scene, const mx_scene_settings *settings, mx_error *error) {
    scene->settings = *settings;
    if (settings->simd != MX_SIMD_PLAIN && settings->simd != mx_best_simd())
        return mx_fail(error, MX_ERROR_ARGUMENT, "this processor runs %s and plain C, not %s",
                       mx_simd_name(mx_best_simd()), mx_simd_name(settings->simd));
    return mx_sampler_open(settings->simd, &scene->sampler, error) &&
           mx_tracker_init(&scene->tracker, settings->finder, scene->sampler, settings->slots,
                           settings->simd, error);
}

void mx_scene_free(mx_scene *scene) {
    for (int slot = 0; slot < MX_MAX_FACES; slot++) mx_track_close(scene->slots[slot].track);
    mx_tracker_free(&scene->tracker);
    mx_sampler_close(scene->sampler);
}

void mx_scene_reset(mx_scene *scene) {
    for (int slot = 0; slot < MX_MAX_FACES; slot++)
        scene->slots[slot] = (mx_scene_slot){.track = scene->slots[slot].track};
    mx_tracker_reset(&scene->tracker);
    scene->totals = (mx_totals){0};
}

static bool end_track(mx_scene *scene, int slot, bool broken, mx_error *error) {
    const mx_scene_listener *listener = &scene->settings.listener;
    if (!scene->slots[slot].following) return true;
    scene->slots[slot].following = false;
    return listener->ended(listener->listener, slot, broken, error);
}

static bool is_in_picture(mx_affine pose, const mx_frame *frame) {
    /* The outer brows and the lower lip, which even a tightly cropped video shows. */
    static const mx_point EDGES[] = {{0.22F, 0.2F}, {0.78F, 0.2F}, {0.5F, 0.78F}};
    mx_size size = mx_frame_upright_size(frame);
    mx_affine map = mx_affine_then(mx_affine_scaling(MX_CROP_SIDE, MX_CROP_SIDE), pose);
    for (int i = 0; i < 3; i++) {
        mx_point at = mx_affine_apply(map, EDGES[i]);
        if (at.x < 0 || at.y < 0 || at.x > (float)size.width || at.y > (float)size.height)
            return false;
    }
    return true;
}

static mx_reason obstacle(const mx_scene *scene, int slot, const mx_frame *frame) {
    const mx_tracked_face *face = &scene->tracker.faces[slot];
    if (!face->present) return MX_REASON_NOT_VISIBLE;
    if (!scene->settings.picky) return MX_REASON_NONE;
    if (!is_in_picture(face->pose, frame)) return MX_REASON_NOT_VISIBLE;
    mx_reason before = scene->slots[slot].reason;
    float size_margin = before == MX_REASON_TOO_SMALL ? 1 + HYSTERESIS : 1;
    float turn_margin = before == MX_REASON_TURNED_AWAY ? 1 + HYSTERESIS : 1;
    if (mx_affine_scale(face->pose) * MX_CROP_SIDE < LEAST_FACE_PX * size_margin)
        return MX_REASON_TOO_SMALL;
    if (fabsf(face->head.yaw_degrees) * turn_margin > MOST_YAW_DEGREES ||
        fabsf(face->head.pitch_degrees) * turn_margin > MOST_PITCH_DEGREES)
        return MX_REASON_TURNED_AWAY;
    return MX_REASON_NONE;
}

static bool follow(mx_scene *scene, const mx_sighting *sighting, mx_error *error) {
    int index = sighting->slot;
    mx_scene_slot *slot = &scene->slots[index];
    const mx_scene_listener *listener = &scene->settings.listener;
    const mx_tracked_face *face = &scene->tracker.faces[index];
    bool blind = false;
    if (slot->following && slot->id == face->id &&
        obstacle(scene, index, sighting->frame) == MX_REASON_NONE) {
        mx_step_outcome step;
        if (!mx_track_step(slot->track, sighting, &step, error)) return false;
        if (step == MX_STEP_ADDED && slot->id == face->id) {
            slot->reason = MX_REASON_NONE;
            return listener->added(listener->listener, index, error);
        }
        /* One mismatch is a cut. Two in a row mean that the landmarks point at no face. */
        blind = step == MX_STEP_MISMATCH && slot->track->trace.count == 1;
    }
    if (!end_track(scene, index, true, error)) return false;
    /* A new track needs landmarks from this very frame. */
    if (obstacle(scene, index, sighting->frame) == MX_REASON_NONE &&
        !mx_tracker_check(&scene->tracker, index, sighting->frame, error))
        return false;
    slot->id = face->id;
    slot->reason = obstacle(scene, index, sighting->frame);
    if (slot->reason != MX_REASON_NONE) return true;
    if (blind) slot->reason = MX_REASON_NOT_VISIBLE;
    if (!slot->track && !mx_track_open(scene->sampler, scene->settings.simd, &slot->track, error))
        return false;
    slot->following = mx_track_start(slot->track, sighting, error) &&
                      listener->added(listener->listener, index, error);
    return slot->following;
}

static bool take(mx_scene *scene, const mx_frame *frame, mx_error *error) {
    bool trusted = scene->settings.trusted;
    bool gap = !trusted && frame->ms - scene->taken_ms > LONGEST_STEP_MS;
    scene->taken_ms = frame->ms;
    scene->took_landmarks = frame->landmarks != NULL;
    if (!mx_tracker_update(&scene->tracker, frame, error)) return false;
    for (int slot = 0; slot < scene->settings.slots; slot++) {
        /* A clip of two frames may be two photographs, and it is too soon to know. */
        mx_sighting sighting = {frame, scene->latest, &scene->tracker, slot,
                                trusted || (!scene->settings.picky && scene->latest.frame == 1)};
        if (gap && !sighting.trusted && !end_track(scene, slot, true, error)) return false;
        if (!follow(scene, &sighting, error)) return false;
    }
    return true;
}

bool mx_scene_needs_pixels(const mx_scene *scene, const mx_frame *frame) {
    bool brings_rare_landmarks = frame->landmarks && !scene->took_landmarks;
    return scene->settings.trusted || scene->totals.frames < 2 || brings_rare_landmarks ||
           !isfinite(frame->ms) || frame->ms - scene->taken_ms >= LEAST_STEP_MS;
}

bool mx_scene_push(mx_scene *scene, const mx_frame *frame, mx_error *error) {
    mx_totals *totals = &scene->totals;
    bool due = mx_scene_needs_pixels(scene, frame);
    if ((due || frame->planes[0]) && !mx_frame_check(frame, error)) return false;
    if (totals->frames > 0 && frame->ms <= scene->latest.ms)
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "timestamps must grow, but %.3f ms came after %.3f ms; reset the analyzer "
                       "between clips",
                       frame->ms, scene->latest.ms);
    if (totals->frames == 0) scene->first_ms = scene->taken_ms = frame->ms;
    double step_ms = totals->frames > 0 ? frame->ms - scene->latest.ms : 0;
    /* The last frame is taken to last as long as the one before it. */
    totals->duration_ms = frame->ms - scene->first_ms + step_ms;
    scene->latest = (mx_moment){totals->frames++, frame->ms};

    if (due && !take(scene, frame, error)) return false;
    bool has_face = false;
    for (int slot = 0; slot < scene->settings.slots; slot++)
        has_face |= scene->tracker.faces[slot].present;
    totals->frames_with_face += has_face;
    return true;
}

bool mx_scene_finish(mx_scene *scene, mx_error *error) {
    for (int slot = 0; slot < scene->settings.slots; slot++)
        if (!end_track(scene, slot, false, error)) return false;
    if (scene->totals.frames_with_face > 0) return true;
    long long frames = scene->totals.frames;
    if (frames == 0) return mx_fail(error, MX_ERROR_INPUT, "there were no frames to analyse");
    if (!scene->settings.finder)
        return mx_fail(error, MX_ERROR_NO_FACE, "no face: none of the %lld frames had landmarks",
                       frames);
    return mx_fail(error, MX_ERROR_NO_FACE,
                   "no face was found in any of the %lld frames; it must be upright, lit and "
                   "roughly facing the camera",
                   frames);
}
