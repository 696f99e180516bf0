/* Draws a posed portrait. */
#ifndef MX_SIMULATE_RENDER_H
#define MX_SIMULATE_RENDER_H

#include "image/plane.h"
#include "simulate/pose.h"

/* Fills three planes of one size: red, green and blue. */
void sim_render(const sim_pose *pose, const sim_portrait *portrait, const mx_plane *planes);

/* Rigid rims, which stay put while the skin moves behind them. */
typedef struct {
    mx_point radius_cm;
    float centre_y_cm, rim_cm;
    float brightness;
} sim_spectacles;

void sim_render_spectacles(const sim_pose *pose, const sim_spectacles *spectacles,
                           const mx_plane *planes);

#endif
