#include "pipeline/flow_grid.h"

#include "motion/flow.h"
#include "pipeline/coarse.h"

#include <math.h>

enum { SIDE = MX_FLOW_GRID_SIDE, CELLS = SIDE * SIDE };

/* Keeps the rounding errors of a flat plane from being scaled up into a pattern. */
static const double LEAST_DEVIATION = 1e-4;

static void standardise(float *cells) {
    double mean = 0, variance = 0;
    for (int i = 0; i < CELLS; i++) mean += (double)cells[i] / CELLS;
    for (int i = 0; i < CELLS; i++) variance += (cells[i] - mean) * (cells[i] - mean) / CELLS;
    const double gain = 1 / fmax(sqrt(variance), LEAST_DEVIATION);
    for (int i = 0; i < CELLS; i++) cells[i] = (float)((cells[i] - mean) * gain);
}

/* Strain is taken after the scaling, because a flow file's channels come at any scale. */
void mx_flow_grid(const mx_observation *observation, float grid[MX_FLOW_GRID_FLOATS]) {
    mx_plane planes[3];
    for (ptrdiff_t i = 0; i < 3; i++) planes[i] = mx_plane_over(grid + i * CELLS, SIDE, SIDE);
    for (int channel = 0; channel < 2; channel++) {
        const mx_plane crop = mx_crop_plane((float *)observation->flow[channel]);
        mx_average_into(&crop, &planes[channel]);
        standardise(planes[channel].data);
    }
    mx_flow_strain(&(mx_flow){planes[0], planes[1]}, &planes[2]);
    standardise(planes[2].data);
}

void mx_mirror_flow_grid(const float *grid, float *mirrored) {
    for (int i = 0; i < MX_FLOW_GRID_FLOATS; i++) {
        float opposite = grid[i + SIDE - 1 - 2 * (i % SIDE)];
        mirrored[i] = i < CELLS ? -opposite : opposite;
    }
}
