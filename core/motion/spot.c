#include "motion/spot.h"

#include <math.h>

/* The onset is the last sample that shows less than this share of the apex. */
static const float ONSET_SHARE = 0.1F;
/* If a rise grows this many times larger after a pause, what came before was something else. */
static const float FRESH_START_GROWTH = 2.5F;
/* While it rises, an expression may change its shape. After a pause only more of the same counts.
 * These are the least cosines between the shapes. */
static const float RISING_LIKENESS = 0.5F, PAUSED_LIKENESS = 0.85F;
/* Past this, restlessness is speech and not noise, and one syllable may be so many times larger
 * than its neighbours. */
static const float TALKING_PX = 0.4F;
static const float MOST_TALKING_GAIN = 4;
/* A step makes the first share of its rise within a moment, and keeps the second for a while. */
static const double MOMENT_MS = 70, STAYING_MS = 145;
static const float STEP_SHARE = 0.78F, STAYING_SHARE = 0.8F;
/* The furthest that skin goes, at about 1.4 mm a pixel. Only the jaw goes further, and only down.
 */
static const float FURTHEST_PX = 12, FURTHEST_DOWN_PX = 30;

static void set_onset(mx_spot *spot, const mx_course *course, int64_t onset) {
    const mx_waypoint *point = mx_course_at(course, onset);
    spot->onset = onset;
    spot->arc.onset = point->sample;
    spot->onset_paths = point->paths;
    spot->before = point->restless;
    spot->resumed = -1;
}

mx_spot mx_spot_open(const mx_course *course, int64_t onset, int ignored) {
    mx_spot spot = {
        .open = true, .ignored = ignored, .arc.apex = course->count - 1, .judged_apex = -1};
    set_onset(&spot, course, onset);
    spot.origin = spot.arc.onset;
    return spot;
}

/* The latest sample, with the ignored half as it was at the onset. */
static mx_sample seen_by(const mx_spot *spot, const mx_course *course) {
    mx_sample sample = mx_course_latest(course)->sample;
    for (int i = 0; i < MX_EYE_REGIONS; i++)
        if (mx_half_of(i) & spot->ignored) sample.shifts.of[i] = spot->arc.onset.shifts.of[i];
    return sample;
}

static bool has_paused(const mx_arc *arc, const mx_sample *sample) {
    return sample->moment.ms - arc->apex_ms > MX_PAUSE_MS;
}

bool mx_spot_grows(const mx_spot *spot, const mx_course *course) {
    const mx_arc *arc = &spot->arc;
    const mx_sample seen = seen_by(spot, course), *sample = &seen;
    if (arc->relaxed || !mx_arc_is_topped(arc, sample)) return false;
    float along_px = mx_change_share(&arc->change, &arc->onset, sample) * arc->change.size_px;
    float likeness = has_paused(arc, sample) ? PAUSED_LIKENESS : RISING_LIKENESS;
    return along_px > likeness * mx_change_between(&arc->onset, sample).size_px;
}

/* Shares count from the origin. From the onset they would move it on with every sample, and so
 * further at a higher frame rate. */
static int64_t likeliest_onset(mx_spot *spot, const mx_course *course) {
    const mx_arc *arc = &spot->arc;
    int64_t oldest = mx_course_reach_back(course, INFINITY), onset = spot->onset;
    if (spot->resumed >= oldest && arc->change.size_px > FRESH_START_GROWTH * spot->paused_px) {
        onset = spot->resumed;
        spot->origin = mx_course_at(course, onset)->sample;
    }
    float whole = mx_change_share(&arc->change, &spot->origin, &mx_course_latest(course)->sample);
    for (int64_t number = onset + 1; number >= oldest && number < arc->apex; number++) {
        const mx_sample *sample = &mx_course_at(course, number)->sample;
        if (mx_change_share(&arc->change, &spot->origin, sample) < ONSET_SHARE * whole)
            onset = number;
    }
    return onset;
}

void mx_spot_rise(mx_spot *spot, const mx_course *course) {
    int64_t latest = course->count - 1;
    const mx_waypoint *apex = mx_course_latest(course);
    if (latest > spot->arc.apex + 1 && has_paused(&spot->arc, &apex->sample)) {
        spot->resumed = latest - 1;
        spot->paused_px = spot->arc.change.size_px;
    }
    mx_sample seen = seen_by(spot, course);
    mx_arc_rise(&spot->arc, latest, &seen);
    spot->offset_paths = apex->paths;
    const mx_sample *before =
        &mx_course_at(course, mx_course_reach_back(course, MOMENT_MS))->sample;
    float lately_px = (1 - mx_change_share(&spot->arc.change, &spot->arc.onset, before)) *
                      spot->arc.change.size_px;
    if (seen.moment.ms - before->moment.ms <= MOMENT_MS)
        spot->steepest_px = fmaxf(spot->steepest_px, lately_px);
    int64_t onset = likeliest_onset(spot, course);
    if (onset <= spot->onset) return;
    set_onset(spot, course, onset);
    seen = seen_by(spot, course);
    mx_arc_rise(&spot->arc, latest, &seen);
}

void mx_spot_fall(mx_spot *spot, const mx_course *course) {
    mx_arc_fall(&spot->arc, &mx_course_latest(course)->sample);
    spot->offset_paths = mx_course_latest(course)->paths;
    spot->offset = course->count - 1;
}

/* An expression goes there and back. What a region covered beyond that, it covered restlessly. */
float mx_spot_clear_share(const mx_spot *spot, const mx_course *course) {
    const mx_waypoint *latest = mx_course_latest(course);
    const mx_change *change = &spot->arc.change;
    double span_ms = latest->sample.moment.ms - spot->arc.onset.moment.ms;
    mx_restlessness restless;
    for (int i = 0; i < MX_EYE_REGIONS; i++) {
        double beyond_px = latest->paths.px[i] - spot->onset_paths.px[i] -
                           (2 - spot->arc.share_left) * mx_length(change->shifts.of[i]);
        float after_px =
            mx_restless_px(latest->paths.px[i] - spot->offset_paths.px[i], MX_CONFIRM_MS);
        /* No syllable is held, so a held spot may come straight out of speech. */
        float around_px = spot->held ? 0 : fmaxf(spot->before.px[i], after_px);
        float px = fmaxf(2 * mx_restless_px(beyond_px, span_ms), around_px);
        restless.px[i] = px * fminf(1 + px / TALKING_PX, MOST_TALKING_GAIN);
    }
    return mx_clear_strength(change, &restless) / change->size_px;
}

bool mx_spot_is_step(const mx_spot *spot, const mx_course *course) {
    const mx_arc *arc = &spot->arc;
    return spot->steepest_px > STEP_SHARE * arc->change.size_px &&
           arc->share_left > STAYING_SHARE &&
           mx_course_latest(course)->sample.moment.ms - arc->apex_ms > STAYING_MS;
}

bool mx_spot_is_foreign(const mx_spot *spot) {
    for (int i = 0; i < MX_EYE_REGIONS; i++) {
        mx_point shift = spot->arc.change.shifts.of[i];
        if (i >= MX_MOUTH_REGIONS && shift.y > 0) shift.y *= FURTHEST_PX / FURTHEST_DOWN_PX;
        if (mx_length(shift) > FURTHEST_PX) return true;
    }
    return false;
}
