/* Where a script puts each node of a portrait's lattice at one moment. */
#ifndef MX_SIMULATE_POSE_H
#define MX_SIMULATE_POSE_H

#include "simulate/portrait.h"
#include "simulate/script.h"

/* What is drawn at a node, and is interpolated between nodes. */
enum {
    SIM_FRAME_X, /* pixels */
    SIM_FRAME_Y,
    SIM_SKIN_U, /* the texel that the skin has brought along */
    SIM_SKIN_V,
    SIM_SKULL_U, /* the texel that lay here before the skin moved */
    SIM_SKULL_V,
    SIM_SHADE,  /* a factor */
    SIM_CREASE, /* how much wrinkles show, from 0 to 1 */
    SIM_ATTRIBUTES,
};

typedef struct {
    float a[SIM_ATTRIBUTES];
} sim_vertex;

enum { SIM_KEPT_GESTURES = 8 };

typedef struct {
    sim_vertex vertices[SIM_ROWS][SIM_COLUMNS];
    mx_point gaze_texels;
    mx_affine spectacles_to_frame; /* from centimetres on a plane in front of the eyes */

    sim_deformation total;
    const sim_cue *kept_cues[SIM_KEPT_GESTURES]; /* whose deformations are in `kept` */
    sim_deformation kept[SIM_KEPT_GESTURES];
} sim_pose;

typedef struct {
    const sim_rig *rig;
    const sim_portrait *portrait;
    const sim_script *script;
    mx_affine cm_to_frame;
} sim_scene;

/* Call it before the first moment of each script. */
void sim_pose_forget(sim_pose *pose);
void sim_pose_take(sim_pose *pose, const sim_scene *scene, double ms);
/* The true landmarks of the pose, in pixels. */
void sim_pose_landmarks(const sim_pose *pose, const sim_scene *scene,
                        mx_point landmarks[SIM_LANDMARKS]);

#endif
