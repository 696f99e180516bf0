/* What the flow SVM is fed of an observation: u, v and strain on a coarse grid, a plane after
 * another, each with a mean of 0 and a deviation of 1. */
#ifndef MX_PIPELINE_FLOW_GRID_H
#define MX_PIPELINE_FLOW_GRID_H

#include "model/model.h"
#include "pipeline/observation.h"

void mx_flow_grid(const mx_observation *observation, float grid[MX_FLOW_GRID_FLOATS]);
/* The grid of the mirror image. */
void mx_mirror_flow_grid(const float *grid, float *mirrored);

#endif
