#include "fuzz/support/fuzz.h"

#include "io/flo.h"
#include "pipeline/flow_only.h"

/* What becomes of a manifest's row. */
static void check_observation(const mx_plane flow[2]) {
    static mx_observation observation;
    mx_observe_flow(flow, mx_best_simd(), &observation);
    for (int i = 0; i < MX_CROP_PIXELS; i++)
        require(isfinite(observation.flow[0][i]) && isfinite(observation.flow[1][i]));
}

void fuzz_flo(fuzz_input input) {
    mx_plane flow[2];
    mx_error error = {0};
    allow_vector_loads(true);
    if (!succeeded(mx_flo_read(save_as("input.flo", input), flow, &error), &error)) return;
    /* That step takes a hundred times as long as the reading. */
    if (is_one_in(4, input)) check_observation(flow);
    mx_plane_free(&flow[0]);
    mx_plane_free(&flow[1]);
}
