#include "learn/selection.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "learn/selection_kernels.h"

#include <math.h>

/* How many ranges beyond its own a scaled value may lie. A feature that hardly varied in training
 * would otherwise drown all the others in a new clip. */
static const float MOST_OVERSHOOT = 1;

bool mx_selection_allocate(mx_selection *selection, int width, int count, mx_error *error) {
    *selection = (mx_selection){0};
    if (count < 1 || count > width || width > MX_MAX_SELECTION_WIDTH)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected to select one or more of at most %d features, got %d of %d",
                       MX_MAX_SELECTION_WIDTH, count, width);
    selection->width = width;
    selection->count = count;
    selection->kept = mx_allocate((size_t)count, sizeof(int32_t), error);
    selection->lows = mx_allocate((size_t)count, sizeof(float), error);
    selection->gains = mx_allocate((size_t)count, sizeof(float), error);
    if (selection->kept && selection->lows && selection->gains) return true;
    mx_selection_free(selection);
    return false;
}

void mx_selection_free(mx_selection *selection) {
    mx_free(selection->kept);
    mx_free(selection->lows);
    mx_free(selection->gains);
    *selection = (mx_selection){0};
}

bool mx_selection_check(const mx_selection *selection, mx_error *error) {
    for (int i = 0; i < selection->count; i++) {
        const int32_t least = i > 0 ? selection->kept[i - 1] + 1 : 0;
        if (selection->kept[i] < least || selection->kept[i] >= selection->width)
            return mx_fail(error, MX_ERROR_INPUT,
                           "selected feature %d is out of order, or not among the %d", i,
                           selection->width);
        if (!isfinite(selection->lows[i]) || !isfinite(selection->gains[i]))
            return mx_fail(error, MX_ERROR_INPUT, "the scale of feature %d is not finite", i);
    }
    return true;
}

bool mx_fit_scaling(mx_rows rows, mx_simd simd, mx_selection *selection, mx_error *error) {
    if (!mx_selection_allocate(selection, rows.width, rows.width, error)) return false;
    float *highs = selection->gains;
    MX_PICK_KERNELS(mx_selection_kernels, simd)->find_ranges(rows, selection->lows, highs);
    for (int i = 0; i < rows.width; i++) {
        const float gain = 1 / (highs[i] - selection->lows[i]);
        selection->kept[i] = i;
        selection->gains[i] = isfinite(gain) ? gain : 0;
    }
    return true;
}

void mx_selection_narrow(mx_selection *selection, const uint8_t *flags) {
    int count = 0;
    for (int i = 0; i < selection->count; i++) {
        if (!flags[i]) continue;
        selection->kept[count] = selection->kept[i];
        selection->lows[count] = selection->lows[i];
        selection->gains[count++] = selection->gains[i];
    }
    selection->count = count;
}

const float *mx_select(const mx_selection *selection, const float *row, float *selected) {
    if (!selection->kept) return row;
    for (int i = 0; i < selection->count; i++)
        selected[i] = mx_clamp((row[selection->kept[i]] - selection->lows[i]) * selection->gains[i],
                               -MOST_OVERSHOOT, 1 + MOST_OVERSHOOT);
    return selected;
}
