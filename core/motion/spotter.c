#include "motion/spotter.h"

#include <math.h>
#include <string.h>

/* Times here lie between the multiples of usual frame periods, so that rounding decides nothing. */

/* A rise is looked for over this long, and must beat a drift at this speed. */
static const double LONGEST_RISE_MS = 890;
static const float DRIFT_PX_PER_MS = 0.0002F;
/* Held faces waver. On top of an open spot, a new one must be larger, in each region, by this share
 * of what the open one does to that half of the face. It halves over the time below, so that a spot
 * whose end was missed cannot hide all that follows. */
static const float WAVER_SHARE = 0.4F;
static const double WAVER_FADE_MS = 7990;
/* A strong spot has its main half of the face to itself, unless this share of it is being held. */
static const float STEADY_SHARE = 0.6F;
/* A spot that has not relaxed this long after its apex is held. If it is faint, or no expression,
 * the face has merely settled somewhere else. */
static const double HELD_MS = 590;
static const float HELD_SHARE = 0.6F;
static const float LEAST_HELD_PX = 1.1F;
/* A face that has just come into view may still be coming out from behind something. */
static const double ENTERING_MS = 390;
/* Across a break shorter than the first time, a held expression may last for the second. */
static const double LONGEST_BREAK_MS = 2990, LONGEST_CARRY_MS = 9990;
/* The face is calm when its restlessness is under this, but not for a while after it has settled
 * somewhere else: the way back from there is no new expression. */
static const float CALM_PX = 0.35F;
static const double SETTLING_MS = 2990;
static const float HOMEWARD_SHARE = 0.55F;
/* What restlessness leaves of an expression, at least. */
static const float LEAST_CLEAR_SHARE = 0.4F;
/* Asked of a faint spot. A strong one is surely a movement, and is at worst called uncertain. */
static const float LEAST_LIKELIHOOD = 0.5F;

void mx_spotter_start(mx_spotter *spotter, float sensitivity, bool same_face,
                      mx_spot_listener listener) {
    spotter->carries &= same_face;
    spotter->listener = listener;
    spotter->least_px = mx_least_strength_px(sensitivity);
    spotter->course.count = spotter->earliest = 0;
    memset(spotter->spots, 0, sizeof spotter->spots);
}

static const mx_sample *latest_sample(const mx_spotter *spotter) {
    return &mx_course_latest(&spotter->course)->sample;
}

/* How many times the crop enlarges a small face, and with it every error of flow. */
static float coarseness(const mx_sample *sample) {
    return fmaxf(1, 1 / mx_affine_scale(sample->pose));
}

/* Whether a spot that has not relaxed is only the face settling somewhere else. */
static bool is_settling(const mx_spotter *spotter, const mx_spot *spot) {
    return spot->homeward || spot->arc.onset.moment.ms < spotter->in_view_ms ||
           spot->arc.change.strength_px < LEAST_HELD_PX * coarseness(&spot->arc.onset);
}

static bool stands_out(const mx_spotter *spotter, const mx_spot *spot) {
    float share = mx_spot_clear_share(spot, &spotter->course);
    return share >= LEAST_CLEAR_SHARE && share * spot->arc.change.size_px >= spotter->least_px / 2;
}

static int place_of(const mx_spotter *spotter, const mx_spot *spot) {
    return (int)(spot - spotter->spots);
}

static bool is_expression(const mx_spotter *spotter, mx_spot *spot) {
    const mx_spot_listener *listener = &spotter->listener;
    if (spot->judged_apex != spot->arc.apex)
        spot->likelihood =
            listener->judge(listener->listener, place_of(spotter, spot), spot->arc.apex);
    spot->judged_apex = spot->arc.apex;
    float faintness = MX_FAINT_PX / fmaxf(spot->arc.change.strength_px, MX_FAINT_PX);
    return spot->likelihood >= LEAST_LIKELIHOOD * faintness * faintness;
}

static void rise(mx_spotter *spotter, mx_spot *spot, bool is_new) {
    int64_t onset = spot->onset;
    mx_spot_rise(spot, &spotter->course);
    if (is_new || spot->onset != onset)
        spotter->listener.began(spotter->listener.listener, place_of(spotter, spot), spot->onset);
    const mx_change *change = &spot->arc.change;
    mx_shifts home = mx_shifts_add(&spotter->rest.shifts, -1, &spot->arc.onset.shifts);
    spot->homeward =
        mx_shifts_dot(&home, &change->shifts) >
        HOMEWARD_SHARE * change->size_px * fmaxf(change->size_px, mx_shifts_size(&home));
}

/* Ends a spot without an event. One that could not be judged, since the face was covered, entering
 * or `lost`, is reported as such: it was no stillness. */
static bool drop(mx_spotter *spotter, mx_spot *spot, bool lost, mx_error *error) {
    const mx_spot_listener *listener = &spotter->listener;
    const mx_arc *arc = &spot->arc;
    spot->open = false;
    if (spotter->earliest < arc->apex) spotter->earliest = arc->apex;
    if (!arc->relaxed && !spot->homeward)
        spotter->rest_from_ms =
            fmax(spotter->rest_from_ms, latest_sample(spotter)->moment.ms + SETTLING_MS);
    bool entering = !arc->relaxed && arc->onset.moment.ms < spotter->in_view_ms;
    bool unjudged =
        mx_spot_is_foreign(spot) || ((lost || entering) && arc->change.strength_px >= MX_FAINT_PX);
    double to_ms = arc->relaxed || lost ? arc->offset.ms : arc->apex_ms;
    return !unjudged || listener->covered(listener->listener, arc->onset.moment.ms, to_ms, error);
}

static bool close_spot(mx_spotter *spotter, mx_spot *spot, mx_error *error) {
    const mx_spot_listener *listener = &spotter->listener;
    if (spotter->earliest < spot->offset) spotter->earliest = spot->offset;
    if (mx_spot_is_foreign(spot) || (!spot->arc.relaxed && is_settling(spotter, spot)) ||
        !(spot->confirmed || stands_out(spotter, spot)) || !is_expression(spotter, spot))
        return drop(spotter, spot, false, error);
    spot->open = false;
    return listener->found(listener->listener, place_of(spotter, spot), spot->arc.offset,
                           !spot->arc.relaxed, error);
}

static bool follow(mx_spotter *spotter, mx_spot *spot, mx_error *error) {
    const mx_course *course = &spotter->course;
    double ms = latest_sample(spotter)->moment.ms;
    if (mx_spot_grows(spot, course)) {
        rise(spotter, spot, false);
        return true;
    }
    if (!spot->arc.at_rest) mx_spot_fall(spot, course);
    if (spot->arc.at_rest && ms - spot->arc.offset.ms >= MX_CONFIRM_MS)
        return close_spot(spotter, spot, error);
    if (mx_spot_is_step(spot, course)) return drop(spotter, spot, false, error);
    if (ms - spot->arc.apex_ms < HELD_MS) return true;

    if (!spot->arc.relaxed && (mx_spot_is_foreign(spot) || is_settling(spotter, spot)))
        return drop(spotter, spot, false, error);
    /* It is judged now in any case, while the trace still has its apex. */
    if (!is_expression(spotter, spot) && !spot->arc.relaxed)
        return drop(spotter, spot, false, error);
    spot->held |= spot->arc.share_left > HELD_SHARE;
    spot->confirmed |= spot->held && stands_out(spotter, spot);
    return true;
}

static void note_rest(mx_spotter *spotter) {
    const mx_waypoint *latest = mx_course_latest(&spotter->course);
    for (int place = 0; place < MX_MAX_SPOTS; place++)
        if (spotter->spots[place].open) return;
    float sum = 0;
    for (int i = 0; i < MX_EYE_REGIONS; i++) sum += latest->restless.px[i] * latest->restless.px[i];
    if (sqrtf(sum / 2) < CALM_PX && latest->sample.moment.ms >= spotter->rest_from_ms)
        spotter->rest = latest->sample;
}

typedef struct {
    float clear_px;
    int ignored;
} candidate_rise;

/* How clearly the face has changed since a waypoint, apart from the spots that it showed there. */
static candidate_rise rise_from(const mx_spotter *spotter, int64_t number) {
    const mx_waypoint *from = mx_course_at(&spotter->course, number);
    const mx_sample *latest = latest_sample(spotter);
    mx_change change = mx_change_between(&from->sample, latest);
    mx_restlessness restless = from->restless;
    int ignored = 0;
    for (const mx_spot *spot = spotter->spots; spot < spotter->spots + MX_MAX_SPOTS; spot++) {
        if (!spot->open || (spot->arc.at_rest && number >= spot->offset)) continue;
        const mx_shifts *shown = &spot->arc.change.shifts;
        float squared_px = mx_shifts_dot(shown, shown), brows_px = mx_shifts_of_brows(shown);
        float below_px = sqrtf(fmaxf(squared_px - brows_px * brows_px, 0));
        float along = mx_shifts_dot(&change.shifts, shown) / squared_px;
        change.shifts = mx_shifts_add(&change.shifts, -along, shown);
        double age_ms = latest->moment.ms - spot->arc.apex_ms;
        bool steady = spot->held && spot->arc.share_left > STEADY_SHARE;
        if (!steady && age_ms < WAVER_FADE_MS && spot->arc.change.strength_px >= LEAST_HELD_PX)
            ignored |= brows_px > below_px ? MX_BROWS : MX_BELOW;
        float waver = WAVER_SHARE * (float)(WAVER_FADE_MS / (WAVER_FADE_MS + age_ms));
        for (int i = 0; i < MX_EYE_REGIONS; i++)
            restless.px[i] += waver * (mx_half_of(i) == MX_BROWS ? brows_px : below_px);
    }
    for (int i = 0; i < MX_EYE_REGIONS; i++)
        if (mx_half_of(i) & ignored) restless.px[i] = INFINITY;
    float drift_px = DRIFT_PX_PER_MS * (float)(latest->moment.ms - from->sample.moment.ms);
    return (candidate_rise){mx_clear_strength(&change, &restless) - drift_px, ignored};
}

static void look_for_rise(mx_spotter *spotter) {
    const mx_course *course = &spotter->course;
    int64_t earliest = mx_course_reach_back(course, LONGEST_RISE_MS), onset = -1;
    if (earliest < spotter->earliest) earliest = spotter->earliest;
    mx_spot *unused = NULL;
    for (mx_spot *spot = spotter->spots; spot < spotter->spots + MX_MAX_SPOTS; spot++) {
        if (!spot->open) unused = spot;
        if (spot->open && earliest < spot->arc.apex) earliest = spot->arc.apex;
    }
    if (!unused) return;
    candidate_rise best = {.clear_px = spotter->least_px * coarseness(latest_sample(spotter))};
    for (int64_t number = earliest; number < course->count - 1; number++) {
        candidate_rise found = rise_from(spotter, number);
        if (!(found.clear_px > best.clear_px)) continue;
        best = found;
        onset = number;
    }
    if (onset < 0) return;
    *unused = mx_spot_open(course, onset, best.ignored);
    rise(spotter, unused, true);
}

static void begin(mx_spotter *spotter, const mx_sample *first) {
    double ms = first->moment.ms;
    spotter->rest = *first;
    spotter->rest_from_ms = ms;
    spotter->in_view_ms = ms + (first->moment.frame > 0 ? ENTERING_MS : 0);
    if (spotter->carries && ms - spotter->broke_ms < LONGEST_BREAK_MS) {
        spotter->rest.shifts = mx_shifts_add(&first->shifts, -1, &spotter->carried);
        spotter->rest_from_ms = ms + LONGEST_CARRY_MS;
    }
    spotter->carries = false;
}

static bool take_sample(mx_spotter *spotter, const mx_trace *trace, mx_error *error) {
    mx_sample sample = mx_trace_smooth(trace, spotter->course.count);
    if (spotter->course.count == 0) begin(spotter, &sample);
    mx_course_add(&spotter->course, &sample);
    for (int place = 0; place < MX_MAX_SPOTS; place++)
        if (spotter->spots[place].open && !follow(spotter, &spotter->spots[place], error))
            return false;
    look_for_rise(spotter);
    note_rest(spotter);
    return true;
}

bool mx_spotter_update(mx_spotter *spotter, const mx_trace *trace, mx_error *error) {
    while (mx_trace_is_settled(trace, spotter->course.count))
        if (!take_sample(spotter, trace, error)) return false;
    return true;
}

bool mx_spotter_finish(mx_spotter *spotter, const mx_trace *trace, bool broken, mx_error *error) {
    while (spotter->course.count < trace->count)
        if (!take_sample(spotter, trace, error)) return false;
    for (mx_spot *spot = spotter->spots; spot < spotter->spots + MX_MAX_SPOTS; spot++) {
        if (!spot->open) continue;
        bool unfinished = broken && !spot->arc.relaxed;
        if (unfinished && !mx_spot_is_foreign(spot) &&
            spot->arc.change.strength_px >= LEAST_HELD_PX) {
            spotter->carries = true;
            spotter->carried = spot->arc.change.shifts;
            spotter->broke_ms = latest_sample(spotter)->moment.ms;
        }
        /* What was still going on as the face was lost is likely what lost it. */
        bool lost = unfinished && !spot->held;
        if (!(lost ? drop(spotter, spot, true, error) : close_spot(spotter, spot, error)))
            return false;
    }
    return true;
}
