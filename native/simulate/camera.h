/* Films a scene as a real camera would: framing, colour, blur and sensor noise. */
#ifndef MX_SIMULATE_CAMERA_H
#define MX_SIMULATE_CAMERA_H

#include "simulate/render.h"

enum { SIM_MAX_FRAME_SIDE = 320 };

typedef struct {
    int side; /* of the square frame, in pixels */
    mx_affine cm_to_frame;
    bool grey, wears_spectacles;
    sim_spectacles spectacles;
    float gains[3], haze; /* white balance and exposure; the brightness of black */
    float blur, noise;    /* the side weight of a three-tap filter; a deviation in grey levels */

    uint64_t noise_seed;
} sim_look;

typedef enum {
    SIM_FRAMING_TIGHT, /* little but the face, which is quickest to draw */
    SIM_FRAMING_LOOSE, /* head and shoulders, as a face finder expects */
    SIM_FRAMING_STUDIO /* loose, large, sharp and in the photograph's own colours */
} sim_framing;

sim_look sim_draw_look(mx_random *random, const sim_portrait *portrait, sim_framing framing);

/* Holds the memory for one frame. */
typedef struct sim_camera sim_camera;

/* Free it with mx_free. */
sim_camera *sim_camera_open(mx_error *error);
/* The frame lasts until the next call. */
mx_frame sim_camera_shoot(sim_camera *camera, const sim_look *look, const sim_pose *pose,
                          const sim_portrait *portrait, double ms);

#endif
