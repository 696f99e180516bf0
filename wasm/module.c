/* The core for JavaScript (src/core.ts), which passes only numbers and so knows no struct's layout.
 * Each instance of the module holds one model and one finder. A call that fails returns 0. */
#include "module.h"

#include "base/memory.h"
#include "pipeline/backbone_input.h"

mx_error module_error;
mx_frame module_frame;

static mx_model *model;
static mx_finder *finder;

MX_EXPORT(int, error_status, void) { return (int)module_error.status; }
MX_EXPORT(const char *, error_message, void) { return module_error.message; }

MX_EXPORT(void *, allocate, size_t bytes) { return mx_allocate(bytes, 1, &module_error); }
MX_EXPORT(void, release, void *block) { mx_free(block); }

MX_EXPORT(bool, open_model, const void *bytes, size_t size) {
    return mx_model_open(bytes, size, &model, &module_error);
}

MX_EXPORT(bool, open_finder, const void *bytes, size_t size) {
    return mx_finder_open(bytes, size, &finder, &module_error);
}

MX_EXPORT(int, class_count, void) { return mx_model_class_count(model); }
MX_EXPORT(const char *, class_name, int index) { return mx_model_class_name(model, index); }
MX_EXPORT(int, action_unit_count, void) { return mx_model_action_unit_count(model); }
MX_EXPORT(int, action_unit, int index) { return mx_model_action_unit(model, index); }
MX_EXPORT(const char *, action_unit_words, int number) { return mx_action_unit_words(number); }
MX_EXPORT(const char *, region_name, int index) { return mx_region_name(index); }

MX_EXPORT(float, default_sensitivity, void) { return mx_default_settings().sensitivity; }

MX_EXPORT(mx_analyzer *, open_stream, bool single, bool finds_faces, float sensitivity,
          bool evidence) {
    mx_settings settings = mx_default_settings();
    settings.single = single;
    settings.finder = finds_faces ? finder : NULL;
    settings.sensitivity = sensitivity;
    settings.evidence = evidence;
    settings.runs_backbones = true;
    mx_analyzer *stream = NULL;
    return mx_analyzer_open(model, &settings, &stream, &module_error) ? stream : NULL;
}

MX_EXPORT(void, close_stream, mx_analyzer *stream) { mx_analyzer_close(stream); }

/* A frame is described by these calls, this one first, and then pushed. */
MX_EXPORT(void, set_picture, int format, int width, int height, bool limited_range, int matrix) {
    module_frame = (mx_frame){.format = (mx_pixel_format)format,
                              .width = width,
                              .height = height,
                              .limited_range = limited_range,
                              .matrix = (mx_colour_matrix)matrix};
}

MX_EXPORT(void, set_plane, int index, const uint8_t *pixels, int stride) {
    module_frame.planes[index] = pixels;
    module_frame.strides[index] = stride;
}

MX_EXPORT(void, set_orientation, int rotation, bool mirrored, float pixel_aspect) {
    module_frame.rotation = rotation;
    module_frame.mirrored = mirrored;
    module_frame.pixel_aspect = pixel_aspect;
}

MX_EXPORT(void, set_landmarks, const mx_point *points, int count) {
    module_frame.landmarks = points;
    module_frame.landmark_count = count;
}

MX_EXPORT(bool, push_frame, mx_analyzer *stream, double ms) {
    module_frame.ms = ms;
    return mx_analyzer_push(stream, &module_frame, &module_error);
}

/* If not, the frame is described, and may be pushed at once. */
MX_EXPORT(bool, needs_pixels, const mx_analyzer *stream, double ms, bool has_landmarks) {
    static const mx_point SOME = {0};
    module_frame = (mx_frame){.ms = ms, .landmarks = has_landmarks ? &SOME : NULL};
    return mx_analyzer_needs_pixels(stream, &module_frame);
}

MX_EXPORT(bool, flush_stream, mx_analyzer *stream) {
    return mx_analyzer_flush(stream, &module_error);
}

/* Results are records of doubles, which last until the next call. */
enum { EVENT_FIELDS = 11 };
static double record[EVENT_FIELDS + MX_MAX_CLASSES + MX_MAX_ACTION_UNITS];

static double *put_moment(double *at, mx_moment moment) {
    *at++ = (double)moment.frame;
    *at++ = moment.ms;
    return at;
}

MX_EXPORT(const double *, next_event, mx_analyzer *stream) {
    mx_event event;
    if (!mx_analyzer_next_event(stream, &event)) return NULL;
    double *at = record;
    *at++ = event.face;
    *at++ = event.kind;
    *at++ = event.truncated;
    *at++ = event.uncertain;
    at = put_moment(at, event.onset);
    at = put_moment(at, event.apex);
    at = put_moment(at, event.offset);
    *at++ = event.label;
    for (int i = 0; i < class_count(); i++) *at++ = event.probabilities[i];
    for (int i = 0; i < action_unit_count(); i++) *at++ = event.action_units[i];
    return record;
}

static double *put_address(double *at, const void *address) {
    *at++ = (double)(uintptr_t)address;
    return at;
}

/* The addresses of its name and its hash, then its input's shape. NULL past the last. */
MX_EXPORT(const double *, backbone_at, int index) {
    const mx_backbone *backbone = mx_model_backbone(model, index);
    if (!backbone) return NULL;
    double *at = put_address(put_address(record, backbone->name), backbone->sha256);
    *at++ = 1;
    if (!backbone->channels_last) *at++ = 3;
    *at++ = backbone->height;
    *at++ = backbone->width;
    if (backbone->channels_last) *at = 3;
    return record;
}

/* The backbone's index, then its input's address and length. */
MX_EXPORT(const double *, next_request, mx_analyzer *stream) {
    mx_request request;
    if (!mx_analyzer_next_request(stream, &request)) return NULL;
    record[0] = request.backbone;
    *put_address(record + 1, request.input) =
        (double)mx_backbone_input_floats(mx_model_backbone(model, request.backbone));
    return record;
}

MX_EXPORT(bool, answer_request, mx_analyzer *stream, const float *features, size_t count) {
    return mx_analyzer_answer(stream, features, count, &module_error);
}

/* The sizes and addresses of the evidence for the event last taken, then its film's moments. */
MX_EXPORT(const double *, event_evidence, const mx_analyzer *stream) {
    const mx_evidence *evidence = mx_analyzer_evidence(stream);
    if (!evidence) return NULL;
    double *at = record;
    *at++ = MX_CROP_SIDE;
    *at++ = MX_ATTENTION_SIDE;
    *at++ = MX_FEATURE_COUNT;
    *at++ = MX_REGION_COUNT;
    *at++ = evidence->film.count;
    *at++ = evidence->curves.count;
    at = put_address(at, evidence->film.plain);
    at = put_address(at, evidence->film.magnified);
    at = put_address(at, evidence->curves.ms);
    at = put_address(at, evidence->curves.movement_px);
    at = put_address(at, evidence->flow);
    at = put_address(at, evidence->attention);
    at = put_address(at, evidence->features);
    for (int i = 0; i < evidence->film.count; i++) at = put_moment(at, evidence->film.moments[i]);
    return record;
}

MX_EXPORT(const char *, reason_words, int reason) { return mx_reason_words((mx_reason)reason); }

MX_EXPORT(const double *, next_unjudged, mx_analyzer *stream) {
    mx_unjudged stretch;
    if (!mx_analyzer_next_unjudged(stream, &stretch)) return NULL;
    record[0] = stretch.face;
    record[1] = stretch.from_ms;
    record[2] = stretch.to_ms;
    record[3] = stretch.reason;
    return record;
}

/* NULL past the last face of the latest frame. */
MX_EXPORT(const double *, face_at, const mx_analyzer *stream, int index) {
    mx_face faces[MX_MAX_FACES];
    if (index >= mx_analyzer_faces(stream, faces)) return NULL;
    const mx_face *face = &faces[index];
    double *at = record;
    *at++ = face->id;
    *at++ = face->reason;
    *at++ = face->movement_px;
    for (int corner = 0; corner < MX_COUNT(face->corners); corner++) {
        *at++ = face->corners[corner].x;
        *at++ = face->corners[corner].y;
    }
    return record;
}

MX_EXPORT(const double *, stream_totals, const mx_analyzer *stream) {
    mx_totals totals = mx_analyzer_totals(stream);
    record[0] = (double)totals.frames;
    record[1] = (double)totals.frames_with_face;
    record[2] = totals.duration_ms;
    return record;
}
