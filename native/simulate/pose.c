#include "simulate/pose.h"

#include "base/scalar.h"

#include <math.h>
#include <string.h>

/* The head turns about the top of the neck, and drags what is around it less and less. */
static const sim_vector PIVOT_CM = {0, 6, 1};
static const mx_point HEAD_CENTRE_CM = {0, 1}, HEAD_RADIUS_CM = {9, 12};
static const float DRAG_RADII = 0.8F, SPECTACLES_DEPTH_CM = 11.5F;

void sim_pose_forget(sim_pose *pose) { memset((void *)pose->kept_cues, 0, sizeof pose->kept_cues); }

static const sim_deformation *deformation_of(sim_pose *pose, const sim_scene *scene,
                                             const sim_cue *cue) {
    ptrdiff_t slot = (cue - scene->script->cues) % SIM_KEPT_GESTURES;
    if (pose->kept_cues[slot] != cue)
        sim_gesture_deform(&cue->gesture, scene->rig, &pose->kept[slot]);
    pose->kept_cues[slot] = cue;
    return &pose->kept[slot];
}

static void add_gestures(sim_pose *pose, const sim_scene *scene, double ms) {
    memset(&pose->total, 0, sizeof pose->total);
    for (size_t i = 0; i < scene->script->cue_count; i++) {
        const sim_cue *cue = &scene->script->cues[i];
        float level = sim_timing_level(cue->timing, ms);
        if (level == 0 || cue->gesture.count == 0) continue;
        const sim_deformation *part = deformation_of(pose, scene, cue);
        sim_field_add(&pose->total.skin, &part->skin, level);
        for (int side = 0; side < 2; side++)
            pose->total.closures[side] += level * part->closures[side];
    }
}

/* The lashes come down whole, and the fold above them unrolls. */
static void close_lids(sim_deformation *total, const sim_field *rest, float blink) {
    static const float FOLLOWING[] = {1, 0.9F, 0.55F, 0.25F, 0.08F};
    for (int column = 0; column < SIM_COLUMNS; column++) {
        float opening =
            rest->at[SIM_LOWER_LID_ROW][column].y + total->skin.at[SIM_LOWER_LID_ROW][column].y -
            rest->at[SIM_UPPER_LID_ROW][column].y - total->skin.at[SIM_UPPER_LID_ROW][column].y;
        float closure = mx_clamp(blink + total->closures[column > SIM_COLUMNS / 2], -0.4F, 1);
        for (size_t up = 0; up < sizeof FOLLOWING / sizeof *FOLLOWING; up++)
            total->skin.at[SIM_UPPER_LID_ROW - up][column].y += FOLLOWING[up] * closure * opening;
    }
}

/* Where a point of the head is seen: the first two rows of its motion. */
typedef struct {
    sim_vector across, down;
    mx_point shift;
} head_motion;

static head_motion motion_of(const float channels[SIM_CHANNELS]) {
    float radians = (float)MX_PI / 180, size = expf(channels[SIM_APPROACH]);
    float yaw = radians * channels[SIM_YAW], pitch = radians * channels[SIM_PITCH];
    float roll = radians * channels[SIM_ROLL];
    sim_vector across = {cosf(yaw), 0, sinf(yaw)};
    sim_vector down = {sinf(pitch) * sinf(yaw), cosf(pitch), -sinf(pitch) * cosf(yaw)};
    head_motion motion = {.shift = {channels[SIM_SHIFT_X], channels[SIM_SHIFT_Y]}};
    sim_add(&motion.across, across, size * cosf(roll));
    sim_add(&motion.across, down, -size * sinf(roll));
    sim_add(&motion.down, across, size * sinf(roll));
    sim_add(&motion.down, down, size * cosf(roll));
    return motion;
}

static float dot(sim_vector a, sim_vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static mx_point move_with_head(const head_motion *motion, sim_vector point) {
    float x = (point.x - HEAD_CENTRE_CM.x) / HEAD_RADIUS_CM.x;
    float y = (point.y - HEAD_CENTRE_CM.y) / HEAD_RADIUS_CM.y;
    float share = mx_clamp(1 - (sqrtf(x * x + y * y) - 1) / DRAG_RADII, 0, 1);
    sim_vector arm = point;
    sim_add(&arm, PIVOT_CM, -1);
    return (mx_point){point.x + share * (dot(motion->across, arm) - arm.x + motion->shift.x),
                      point.y + share * (dot(motion->down, arm) - arm.y + motion->shift.y)};
}

/* The rate of change of the skin's displacement between two nodes, per centimetre. */
static sim_vector slope(const sim_field *skin, const sim_field *neutral, sim_node from,
                        sim_node to) {
    sim_vector start = neutral->at[from.row][from.column], end = neutral->at[to.row][to.column];
    float per_cm = 1 / (end.x - start.x + end.y - start.y);
    sim_vector rate = {0};
    sim_add(&rate, skin->at[to.row][to.column], per_cm);
    sim_add(&rate, skin->at[from.row][from.column], -per_cm);
    return rate;
}

/* Skin that tilts towards the lamp, which is above, brightens; skin pushed together creases. */
static void shade(sim_vertex *vertex, const sim_field *skin, const sim_field *neutral, sim_node at,
                  float side_light) {
    static const float TILT_GAIN = 0.3F, CREASE_GAIN = 2.2F, FOLD_GAIN = 0.12F;
    bool under_gap = at.row == SIM_LOWER_LID_ROW || at.row == SIM_LOWER_LIP_ROW || at.row == 0;
    bool over_gap =
        at.row == SIM_UPPER_LID_ROW || at.row == SIM_UPPER_LIP_ROW || at.row == SIM_ROWS - 1;
    sim_vector across = slope(skin, neutral, (sim_node){at.row, mx_max_int(at.column - 1, 0)},
                              (sim_node){at.row, mx_min_int(at.column + 1, SIM_COLUMNS - 1)});
    sim_vector down = slope(skin, neutral, (sim_node){at.row - !under_gap, at.column},
                            (sim_node){at.row + !over_gap, at.column});
    float squeeze = mx_clamp(-across.x, 0, 1) + mx_clamp(-down.y, 0, 1);
    float tilt = mx_clamp(down.z - 2 * side_light * across.z, -0.6F, 0.4F);
    vertex->a[SIM_SHADE] *= 1 + TILT_GAIN * tilt - FOLD_GAIN * squeeze;
    vertex->a[SIM_CREASE] = fminf(CREASE_GAIN * squeeze, 1);
}

static mx_affine place_spectacles(const head_motion *motion, mx_affine cm_to_frame) {
    mx_point origin = move_with_head(motion, (sim_vector){0, 0, SPECTACLES_DEPTH_CM});
    mx_affine plane = {motion->across.x, motion->across.y, origin.x,
                       motion->down.x,   motion->down.y,   origin.y};
    return mx_affine_then(plane, cm_to_frame);
}

void sim_pose_take(sim_pose *pose, const sim_scene *scene, double ms) {
    float channels[SIM_CHANNELS];
    sim_script_channels(scene->script, ms, channels);
    const sim_field *rest = &scene->portrait->rest;
    add_gestures(pose, scene, ms);
    close_lids(&pose->total, rest, channels[SIM_BLINK]);
    head_motion motion = motion_of(channels);
    float light = expf(channels[SIM_LIGHT]), side_light = channels[SIM_SIDE_LIGHT];
    for (int row = 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++) {
            sim_vector node = rest->at[row][column];
            mx_point skin = mx_affine_apply(sim_cm_to_texture(), (mx_point){node.x, node.y});
            sim_add(&node, pose->total.skin.at[row][column], 1);
            mx_point skull = mx_affine_apply(sim_cm_to_texture(), (mx_point){node.x, node.y});
            mx_point seen = mx_affine_apply(scene->cm_to_frame, move_with_head(&motion, node));
            float lit = light * (1 + side_light * mx_clamp(node.x / HEAD_RADIUS_CM.x, -1, 1));
            sim_vertex *vertex = &pose->vertices[row][column];
            *vertex = (sim_vertex){{seen.x, seen.y, skin.x, skin.y, skull.x, skull.y, lit, 0}};
            shade(vertex, &pose->total.skin, &scene->rig->neutral, (sim_node){row, column},
                  side_light);
        }
    }
    pose->gaze_texels = (mx_point){SIM_TEXELS_PER_CM * channels[SIM_GAZE_X],
                                   SIM_TEXELS_PER_CM * channels[SIM_GAZE_Y]};
    pose->spectacles_to_frame = place_spectacles(&motion, scene->cm_to_frame);
}

void sim_pose_landmarks(const sim_pose *pose, const sim_scene *scene,
                        mx_point landmarks[SIM_LANDMARKS]) {
    float pixels_per_cm = mx_affine_scale(scene->cm_to_frame);
    for (int i = 0; i < SIM_LANDMARKS; i++) {
        sim_node node = scene->rig->landmark_nodes[i];
        sim_vector rest = scene->portrait->rest.at[node.row][node.column];
        const float *seen = pose->vertices[node.row][node.column].a;
        mx_point own = scene->portrait->landmarks[i];
        landmarks[i] = (mx_point){seen[SIM_FRAME_X] + pixels_per_cm * (own.x - rest.x),
                                  seen[SIM_FRAME_Y] + pixels_per_cm * (own.y - rest.y)};
    }
}
