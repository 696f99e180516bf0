#include "clips/observer.h"

#include "clips/labels.h"
#include "io/flo.h"
#include "pipeline/flow_only.h"
#include "system/file.h"

static bool observe_flow_file(mx_row_observer *observer, const char *path, mx_error *error) {
    mx_plane flow[2];
    if (!mx_flo_read(path, flow, error)) return false;
    mx_observe_flow(flow, observer->settings.simd, &observer->observation);
    mx_plane_free(&flow[0]);
    mx_plane_free(&flow[1]);
    return true;
}

static mx_clip *fresh_clip(mx_row_observer *observer, bool has_landmarks, bool ends_at_apex,
                           mx_error *error) {
    mx_clip **clip = &observer->clips[has_landmarks][ends_at_apex];
    if (*clip) {
        mx_clip_reset(*clip);
        return *clip;
    }
    mx_clip_settings settings = observer->settings;
    if (has_landmarks) settings.finder = NULL;
    settings.ends_at_apex = ends_at_apex;
    return mx_clip_open(&settings, clip, error) ? *clip : NULL;
}

/* An apex on the onset frame shows no movement, so it is found as a missing one is. */
static bool knows_apex(const mx_manifest_row *row) {
    return row->apex != MX_NO_FRAME && row->apex != row->onset;
}

static mx_reader_settings reading_of(const mx_manifest_row *row) {
    int64_t last = knows_apex(row) ? row->apex : row->offset;
    return (mx_reader_settings){
        .fps = row->fps,
        .landmarks = row->landmarks,
        .has_first = row->onset != MX_NO_FRAME,
        .first = row->onset,
        .has_last = last != MX_NO_FRAME,
        .last = last,
    };
}

/* The flow would tell of another movement, or of none, if over half of the rise were missed. An
 * apex that is not given is taken to be midway to the offset. */
static bool check_coverage(const mx_manifest_row *row, const mx_clip_timing *timing,
                           mx_totals totals, int64_t first_with_face, mx_error *error) {
    const long long frames = totals.frames, seen = totals.frames_with_face;
    const bool has_offset = row->offset != MX_NO_FRAME;
    const long long needed = knows_apex(row) ? frames / 2 : has_offset ? frames / 4 : 0;
    if (frames == 1)
        return mx_fail(error, MX_ERROR_INPUT,
                       "the row names only one frame, and a movement needs two; correct its "
                       "onset, apex or offset");
    if (seen < 2 || seen < needed)
        return mx_fail(error, MX_ERROR_NO_FACE,
                       "a face was found in only %lld of the row's %lld frames, too few to show "
                       "its movement",
                       seen, frames);
    if (knows_apex(row) && timing->apex.frame == timing->onset.frame)
        return mx_fail(error, MX_ERROR_NO_FACE, "the face is lost just before the apex");
    return !has_offset || first_with_face <= needed || knows_apex(row) ||
           mx_fail(error, MX_ERROR_NO_FACE,
                   "no face was found in the first %lld of the row's %lld frames",
                   (long long)first_with_face, frames);
}

static bool follow(mx_row_observer *observer, const mx_manifest_row *row, mx_reader *reader,
                   mx_clip *clip, mx_error *error) {
    const mx_scene *scene = mx_clip_scene(clip);
    int64_t first_with_face = 0;
    for (;;) {
        const mx_frame *frame;
        if (!mx_reader_advance(reader, &frame, error)) return false;
        if (!frame) break;
        if (mx_scene_needs_pixels(scene, frame) && !mx_reader_load(reader, error)) return false;
        if (!mx_clip_push(clip, frame, error)) return mx_fail_in(error, "%s", row->path);
        first_with_face += scene->totals.frames_with_face == 0;
    }
    return (mx_clip_finish(clip, &observer->timing, &observer->observation, error) &&
            check_coverage(row, &observer->timing, scene->totals, first_with_face, error)) ||
           mx_fail_in(error, "%s", row->path);
}

static bool observe_frames(mx_row_observer *observer, const mx_manifest_row *row, mx_error *error) {
    const mx_reader_settings settings = reading_of(row);
    mx_clip *clip = fresh_clip(observer, row->landmarks != NULL, knows_apex(row), error);
    mx_reader *reader = clip ? mx_readers_get(&observer->readers, row, &settings, error) : NULL;
    const bool ok = reader && follow(observer, row, reader, clip, error);
    if (!ok || !settings.has_last) mx_readers_close(&observer->readers);
    return ok;
}

mx_observation *mx_observe_row(mx_row_observer *observer, const mx_manifest_row *row,
                               mx_error *error) {
    bool ok = mx_row_is_flow(row) ? observe_flow_file(observer, row->path, error)
                                  : observe_frames(observer, row, error);
    return ok ? &observer->observation : NULL;
}

/* A folder shows its two ends. A video shows only its first frame, as decoding up to the rest would
 * take a good part of the time that observing does. */
static bool check_frames(mx_readers *readers, const mx_manifest_row *row, mx_error *error) {
    mx_reader_settings settings = reading_of(row);
    if (!mx_is_folder(row->path)) {
        if (mx_readers_hold(readers, row)) return true;
        settings.has_first = settings.has_last = false;
    }
    settings.ends_only = settings.has_last && row->fps > 0; /* it would excuse a missing rate */
    mx_reader *reader = mx_readers_get(readers, row, &settings, error);
    const mx_frame *frame;
    const bool ok = reader && mx_reader_next(reader, &frame, error) &&
                    (!settings.ends_only || mx_reader_next(reader, &frame, error));
    if (!ok) mx_readers_close(readers);
    return ok;
}

bool mx_check_row(mx_row_observer *observer, const mx_manifest_row *row, mx_error *error) {
    if (mx_is_pipe(row->path) || (row->landmarks && mx_is_pipe(row->landmarks))) return true;
    if (!mx_row_is_flow(row)) return check_frames(&observer->readers, row, error);
    mx_plane flow[2];
    if (!mx_flo_read(row->path, flow, error)) return false;
    mx_plane_free(&flow[0]);
    mx_plane_free(&flow[1]);
    return true;
}

void mx_row_observer_free(mx_row_observer *observer) {
    for (int kind = 0; kind < 4; kind++) mx_clip_close(observer->clips[kind / 2][kind % 2]);
    mx_readers_close(&observer->readers);
}
