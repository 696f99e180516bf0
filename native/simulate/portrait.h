/* A photograph with the lattice fitted to it. */
#ifndef MX_SIMULATE_PORTRAIT_H
#define MX_SIMULATE_PORTRAIT_H

#include "base/random.h"
#include "face/mesh.h"
#include "simulate/rig.h"

enum { SIM_TEXTURE_SIDE = 360, SIM_TEXELS_PER_CM = 10 };
enum { SIM_WRINKLE = 3 }; /* a texel has red, green, blue, and how deeply the skin creases there */

typedef struct {
    float __attribute__((vector_size(16))) c; /* which gcc and clang blend in one step */
} sim_texel;

typedef struct {
    sim_field rest; /* where the nodes lie on this face, in the lattice's centimetres */
    mx_point landmarks[SIM_LANDMARKS];
    bool grey;
    sim_texel texture[SIM_TEXTURE_SIDE][SIM_TEXTURE_SIDE];
} sim_portrait;

static inline mx_affine sim_cm_to_texture(void) {
    return (mx_affine){.xx = SIM_TEXELS_PER_CM, .x0 = 180, .yy = SIM_TEXELS_PER_CM, .y0 = 150};
}

void sim_landmarks_of_mesh(const mx_mesh *mesh, mx_point landmarks[SIM_LANDMARKS]);
/* `landmarks` are in pixels of the upright photograph. */
bool sim_portrait_fit(sim_portrait *portrait, const sim_rig *rig, const mx_frame *photograph,
                      const mx_point landmarks[SIM_LANDMARKS], mx_error *error);
/* Draws this face's own wrinkles, which show only where its skin is pushed together. */
void sim_portrait_wrinkle(sim_portrait *portrait, mx_random *random);

#endif
