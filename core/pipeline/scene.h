/* Turns a stream of frames into a track for each face, and says where a track breaks. */
#ifndef MX_PIPELINE_SCENE_H
#define MX_PIPELINE_SCENE_H

#include "pipeline/track.h"

/* What becomes of a slot's face. Each may use the slot's track as it stands. */
typedef struct {
    bool (*added)(void *listener, int slot, mx_error *error); /* sample 0 starts a new track */
    bool (*ended)(void *listener, int slot, bool broken,
                  mx_error *error); /* else the stream ended */
    void *listener;
} mx_scene_listener;

typedef struct {
    const mx_finder *finder;
    int slots;
    bool picky;   /* leave out faces that are too small or turned too far to judge */
    bool trusted; /* take every frame, and never see a cut */
    mx_simd simd;
    mx_scene_listener listener;
} mx_scene_settings;

typedef struct {
    mx_track *track;  /* opened when the slot is first used */
    bool following;   /* the track is unbroken */
    int id;           /* of the face that it follows */
    mx_reason reason; /* why not, while the tracker knows a face here */
} mx_scene_slot;

typedef struct {
    mx_scene_settings settings;
    mx_sampler *sampler;
    mx_tracker tracker;
    mx_scene_slot slots[MX_MAX_FACES];
    mx_totals totals;
    double first_ms, taken_ms;
    bool took_landmarks; /* the frame last taken had some */
    mx_moment latest;
} mx_scene;

/* `scene` starts as all zeros. Free it even if this fails. */
bool mx_scene_init(mx_scene *scene, const mx_scene_settings *settings, mx_error *error);
void mx_scene_free(mx_scene *scene);
void mx_scene_reset(mx_scene *scene);
/* As mx_analyzer_needs_pixels. */
bool mx_scene_needs_pixels(const mx_scene *scene, const mx_frame *frame);
bool mx_scene_push(mx_scene *scene, const mx_frame *frame, mx_error *error);
/* Ends every track. Fails if no frame had a face. */
bool mx_scene_finish(mx_scene *scene, mx_error *error);

#endif
