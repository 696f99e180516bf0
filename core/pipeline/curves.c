#include "pipeline/curves.h"

#include <string.h>

static void halve(mx_curves *curves) {
    curves->count /= 2;
    for (ptrdiff_t i = 1; i < curves->count; i++) {
        curves->ms[i] = curves->ms[2 * i];
        memcpy(curves->movement_px[i], curves->movement_px[2 * i], sizeof curves->movement_px[i]);
    }
}

void mx_curves_add(mx_curves *curves, const mx_sample *onset, const mx_sample *sample) {
    double ms = sample->moment.ms;
    if (sample->moment.frame == onset->moment.frame)
        curves->count = 0;
    else if (ms - curves->ms[curves->count - 1] < (ms - curves->ms[0]) / MX_CURVE_POINTS)
        return;
    if (curves->count == MX_CURVE_POINTS) halve(curves);
    mx_shifts since = mx_shifts_add(&sample->shifts, -1, &onset->shifts);
    for (int i = 0; i < MX_REGION_COUNT; i++)
        curves->movement_px[curves->count][i] = mx_length(since.of[i]);
    curves->ms[curves->count++] = ms;
}
