/* Follows one face through a clip that holds one expression, whose onset is the first frame with a
 * face. This is the preprocessing of `analyze --single`, of `train` and of `score`. */
#ifndef MX_PIPELINE_CLIP_H
#define MX_PIPELINE_CLIP_H

#include "pipeline/observation.h"
#include "pipeline/scene.h"

typedef struct {
    const mx_finder *finder; /* NULL: frames bring their own landmarks */
    mx_preprocessing preprocessing;
    bool ends_at_apex; /* the apex is known, and is the last frame pushed */
    float sensitivity;
    mx_evidence *evidence; /* NULL, or where to keep the film, the curves and the flow */
    mx_simd simd;
} mx_clip_settings;

typedef struct {
    bool moved;     /* false for a still face, which is observed all the same */
    bool faint;     /* noise could have moved it as much */
    bool truncated; /* the face had not relaxed when the clip ended */
    mx_moment onset, apex, offset;
} mx_clip_timing;

typedef struct mx_clip mx_clip;

mx_clip_settings mx_default_clip_settings(void);
bool mx_clip_open(const mx_clip_settings *settings, mx_clip **clip, mx_error *error);
void mx_clip_close(mx_clip *clip);
/* Two frames are enough. They are taken as 200 ms apart, whatever their timestamps. */
bool mx_clip_push(mx_clip *clip, const mx_frame *frame, mx_error *error);
/* Fails with MX_ERROR_NO_FACE if no frame had a face. */
bool mx_clip_finish(mx_clip *clip, mx_clip_timing *timing, mx_observation *observation,
                    mx_error *error);
const mx_scene *mx_clip_scene(const mx_clip *clip);
/* Forgets the clip and keeps the memory, to start another. */
void mx_clip_reset(mx_clip *clip);

#endif
