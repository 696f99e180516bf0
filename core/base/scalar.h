/* Small arithmetic that C11 lacks. */
#ifndef MX_BASE_SCALAR_H
#define MX_BASE_SCALAR_H

#include "base/portable.h"

#define MX_PI 3.14159265358979323846

MX_PORTABLE int mx_min_int(int a, int b) { return a < b ? a : b; }
MX_PORTABLE int mx_max_int(int a, int b) { return a > b ? a : b; }
MX_PORTABLE int mx_clamp_int(int value, int low, int high) {
    return mx_min_int(mx_max_int(value, low), high);
}
/* NaN gives `low`. */
MX_PORTABLE float mx_clamp(float value, float low, float high) {
    float above = value > low ? value : low;
    return above < high ? above : high;
}
MX_PORTABLE int mx_round_up(int value, int step) { return (value + step - 1) / step * step; }

#endif
