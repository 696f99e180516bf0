#include "motion/trace.h"

#include <math.h>

/* Half the width of the triangular filter. More quiets noise, and flattens the briefest movements.
 */
static const double SMOOTHING_MS = 43;
/* What is still left of a turn in the shifts, for each degree; twice that at the second value. */
static const float TURN_COST_PX = 0.02F;
static const float WIDE_TURN_DEGREES = 15;
/* Flow is smooth, so the lids drag brows and cheeks along by this share of their own shift. */
static const float EYES_COST = 0.25F;
/* At the default sensitivity. A pixel of the crop is about 1.4 mm. */
static const float LEAST_STRENGTH_PX = 0.2F;

bool mx_trace_is_settled(const mx_trace *trace, int64_t number) {
    return number < trace->count &&
           mx_trace_ms(trace, trace->count - 1) - mx_trace_ms(trace, number) >= SMOOTHING_MS;
}

mx_sample mx_trace_smooth(const mx_trace *trace, int64_t number) {
    mx_sample smooth = *mx_trace_at(trace, number);
    /* With neighbours on one side only, the two ends would be pulled towards each other. */
    if (number == 0 || number == trace->count - 1) return smooth;
    float total = 1;
    for (int step = -1; step <= 1; step += 2) {
        for (int64_t at = number + step; at >= mx_trace_oldest(trace) && at < trace->count;
             at += step) {
            const mx_sample *other = mx_trace_at(trace, at);
            float weight = (float)(1 - fabs(other->moment.ms - smooth.moment.ms) / SMOOTHING_MS);
            if (weight <= 0) break;
            total += weight;
            float share = weight / total;
            mx_shifts difference = mx_shifts_add(&other->shifts, -1, &smooth.shifts);
            smooth.shifts = mx_shifts_add(&smooth.shifts, share, &difference);
            smooth.turn.x += share * (other->turn.x - smooth.turn.x);
            smooth.turn.y += share * (other->turn.y - smooth.turn.y);
        }
    }
    return smooth;
}

mx_change mx_change_between(const mx_sample *from, const mx_sample *to) {
    mx_change change = {.shifts = mx_shifts_add(&to->shifts, -1, &from->shifts)};
    change.size_px = mx_shifts_size(&change.shifts);
    float turn_degrees = mx_distance(from->turn, to->turn);
    change.strength_px = change.size_px -
                         TURN_COST_PX * turn_degrees * (1 + turn_degrees / WIDE_TURN_DEGREES) -
                         EYES_COST * mx_shifts_of_eyes(&change.shifts);
    return change;
}

float mx_change_share(const mx_change *change, const mx_sample *from, const mx_sample *sample) {
    if (change->size_px == 0) return 0;
    mx_shifts since = mx_shifts_add(&sample->shifts, -1, &from->shifts);
    return mx_shifts_dot(&since, &change->shifts) / (change->size_px * change->size_px);
}

float mx_least_strength_px(float sensitivity) {
    return LEAST_STRENGTH_PX * exp2f(4 * (0.5F - sensitivity));
}
