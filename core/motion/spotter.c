#include "motion/spotter.h"

#include <math.h>
#include <string.h>

/* Times here lie between the multiples of usual frame periods, so that rounding decides nothing. */

/* A rise is looked for over this long, and must beat a drift at this speed. */
static const double LONGEST_RISE_MS = 890;
static const float DRIFT_PX_PER_MS = 0.0004F;
/* A region's restlessness is the path that it covers in the second time, at its mean speed over the
 * first. More quiets speech and noise, and hides what happens during them. */
static const double RESTLESS_WINDOW_MS = 690;
static const double RESTLESS_MS = 135;
/* Held faces waver. On top of an open spot, a new one must be larger, in each region, by this share
 * of what the open one does to that half of the face: the brows, or all below them. */
static const float WAVER_SHARE = 0.4F;
/* The onset is the last sample that shows less than this share of the apex. */
static const float ONSET_SHARE = 0.06F;
/* If a rise grows this many times larger after a pause, what came before was something else. */
static const float FRESH_START_GROWTH = 2.5F;
/* A spot that has not relaxed this long after its apex is held. If it is faint, or no expression,
 * the face has merely settled somewhere else. */
static const double HELD_MS = 590;
static const float HELD_SHARE = 0.6F;
static const float LEAST_HELD_PX = 1.1F;
/* The face is calm when its restlessness is under this, but not for a while after it has settled
 * somewhere else: the way back from there is no new expression. */
static const float CALM_PX = 0.35F;
static const double SETTLING_MS = 2990;
static const float HOMEWARD_SHARE = 0.55F;
/* Speech starts as an expression does, so a spot is reported only this long after its offset. */
static const double CONFIRM_MS = 290;
/* What restlessness leaves of an expression, at least. */
static const float LEAST_CLEAR_SHARE = 0.4F;
/* Past this, restlessness is speech and not noise, and one syllable may be so many times larger
 * than its neighbours. */
static const float TALKING_PX = 0.4F;
static const float MOST_TALKING_GAIN = 4;
/* Asked of a faint spot. A strong one is surely a movement, and is at worst called uncertain. */
static const float LEAST_LIKELIHOOD = 0.5F;

void mx_spotter_start(mx_spotter *spotter, float sensitivity, mx_spot_listener listener) {
    spotter->listener = listener;
    spotter->least_px = mx_least_strength_px(sensitivity);
    spotter->count = spotter->earliest = 0;
    memset(spotter->spots, 0, sizeof spotter->spots);
}

static const mx_waypoint *waypoint(const mx_spotter *spotter, int64_t number) {
    return &spotter->waypoints[number % MX_TRACE_LENGTH];
}

static double ms_of(const mx_spotter *spotter, int64_t number) {
    return waypoint(spotter, number)->sample.moment.ms;
}

/* The earliest waypoint within `span_ms` of the latest, but at least the one before it. The trace
 * runs a little ahead, so the oldest few are not offered. */
static int64_t reach_back(const mx_spotter *spotter, double span_ms) {
    int64_t latest = spotter->count - 1, number = latest > 0 ? latest - 1 : 0;
    while (number > 0 && latest - number < MX_TRACE_LENGTH * 3 / 4 &&
           ms_of(spotter, latest) - ms_of(spotter, number - 1) <= span_ms)
        number--;
    return number;
}

static void add_waypoint(mx_spotter *spotter, const mx_sample *sample) {
    int64_t number = spotter->count++;
    mx_waypoint *point = &spotter->waypoints[number % MX_TRACE_LENGTH];
    *point = (mx_waypoint){.sample = *sample};
    if (number == 0) {
        spotter->rest = *sample;
        spotter->rest_from_ms = sample->moment.ms;
        return;
    }
    const mx_waypoint *last = waypoint(spotter, number - 1);
    const mx_waypoint *old = waypoint(spotter, reach_back(spotter, RESTLESS_WINDOW_MS));
    double span_ms = fmax(sample->moment.ms - old->sample.moment.ms, RESTLESS_WINDOW_MS / 2);
    mx_shifts step = mx_shifts_add(&sample->shifts, -1, &last->sample.shifts);
    for (int i = 0; i < MX_EYE_REGIONS; i++) {
        point->path_px[i] = last->path_px[i] + mx_length(step.of[i]);
        point->restless_px[i] =
            (float)((point->path_px[i] - old->path_px[i]) * RESTLESS_MS / span_ms);
    }
}

/* The strength of what is left when each region's shift is shortened by its restlessness. */
static float clear_strength(const mx_change *change, const float *restless_px) {
    float sum = 0;
    for (int i = 0; i < MX_EYE_REGIONS; i++) {
        float clear = fmaxf(mx_length(change->shifts.of[i]) - restless_px[i], 0);
        sum += clear * clear;
    }
    return sqrtf(sum / 2) - (change->size_px - change->strength_px);
}

/* How many times the crop enlarges a small face, and with it every error of flow. */
static float coarseness(const mx_sample *sample) {
    return fmaxf(1, 1 / mx_affine_scale(sample->pose));
}

/* Whether a spot that has not relaxed is only the face settling somewhere else. */
static bool is_settling(const mx_spot *spot) {
    return spot->homeward ||
           spot->arc.change.strength_px < LEAST_HELD_PX * coarseness(&spot->arc.onset);
}

/* For a waypoint after the spot's onset. */
static bool shows_at(const mx_spot *spot, int64_t number) {
    return spot->open && (!spot->arc.at_rest || number < spot->offset);
}

/* A spot that began while another was fading would count that fading as its own change. Once the
 * other is at rest, it is taken to have been so at the onset. */
static void discount(const mx_spotter *spotter, const mx_spot *faded, mx_spot *spot) {
    if (!faded->open || !faded->arc.at_rest || !spot->open || spot->onset < faded->arc.apex ||
        spot->onset >= faded->offset || spot->arc.apex < reach_back(spotter, INFINITY))
        return;
    const mx_sample *apex = &waypoint(spotter, spot->arc.apex)->sample;
    float share = mx_change_share(&faded->arc.change, &spot->arc.onset, apex);
    spot->arc.onset.shifts =
        mx_shifts_add(&spot->arc.onset.shifts, share, &faded->arc.change.shifts);
    spot->arc.change = mx_change_between(&spot->arc.onset, apex);
}

static void set_onset(mx_spotter *spotter, int place, int64_t onset) {
    mx_spot *spot = &spotter->spots[place];
    const mx_waypoint *point = waypoint(spotter, onset);
    spot->onset = onset;
    spot->arc.onset = point->sample;
    memcpy(spot->onset_path_px, point->path_px, sizeof spot->onset_path_px);
    memcpy(spot->restless_px, point->restless_px, sizeof spot->restless_px);
    spotter->listener.began(spotter->listener.listener, place, onset);
}

/* Takes the latest waypoint as the apex. Its size tells better where the rise began. */
static void rise(mx_spotter *spotter, int place) {
    mx_spot *spot = &spotter->spots[place];
    int64_t latest = spotter->count - 1, oldest = reach_back(spotter, INFINITY),
            onset = spot->onset;
    const mx_sample *sample = &waypoint(spotter, latest)->sample;
    if (latest > spot->arc.apex + 1 && sample->moment.ms - spot->arc.apex_ms > MX_PAUSE_MS) {
        spot->resumed = latest - 1;
        spot->paused_px = spot->arc.change.size_px;
    }
    mx_arc_rise(&spot->arc, latest, sample);
    if (spot->resumed >= oldest && spot->arc.change.size_px > FRESH_START_GROWTH * spot->paused_px)
        onset = spot->resumed;
    for (int64_t number = onset + 1; number >= oldest && number < latest; number++)
        if (mx_change_share(&spot->arc.change, &spot->arc.onset,
                            &waypoint(spotter, number)->sample) < ONSET_SHARE)
            onset = number;
    if (onset > spot->onset) {
        spot->resumed = -1;
        set_onset(spotter, place, onset);
        mx_arc_rise(&spot->arc, latest, sample);
    }
    mx_shifts home = mx_shifts_add(&spotter->rest.shifts, -1, &spot->arc.onset.shifts);
    float size_px = spot->arc.change.size_px;
    spot->homeward = mx_shifts_dot(&home, &spot->arc.change.shifts) >
                     HOMEWARD_SHARE * size_px * fmaxf(size_px, mx_shifts_size(&home));
    memcpy(spot->offset_path_px, waypoint(spotter, latest)->path_px, sizeof spot->offset_path_px);
}

/* While it rises, an expression may change its shape. After a pause only more of the same counts.
 */
static bool grows(const mx_arc *arc, const mx_sample *sample) {
    mx_change change = mx_change_between(&arc->onset, sample);
    if (arc->relaxed || !mx_arc_is_topped(arc, sample)) return false;
    float along_px = mx_change_share(&arc->change, &arc->onset, sample) * arc->change.size_px;
    bool paused = sample->moment.ms - arc->apex_ms > MX_PAUSE_MS;
    return along_px > (paused ? 0.85F : 0.5F) * change.size_px;
}

static bool is_expression(const mx_spotter *spotter, mx_spot *spot) {
    const mx_spot_listener *listener = &spotter->listener;
    if (spot->judged_apex != spot->arc.apex)
        spot->likelihood =
            listener->judge(listener->listener, (int)(spot - spotter->spots), spot->arc.apex);
    spot->judged_apex = spot->arc.apex;
    float faintness = MX_FAINT_PX / fmaxf(spot->arc.change.strength_px, MX_FAINT_PX);
    return spot->likelihood >= LEAST_LIKELIHOOD * faintness * faintness;
}

/* An expression goes there and back. What a region covered beyond that, it covered restlessly. */
static bool stands_out(const mx_spotter *spotter, const mx_spot *spot) {
    const mx_waypoint *latest = waypoint(spotter, spotter->count - 1);
    const mx_change *change = &spot->arc.change;
    double span_ms = latest->sample.moment.ms - spot->arc.onset.moment.ms;
    float restless_px[MX_EYE_REGIONS];
    for (int i = 0; i < MX_EYE_REGIONS; i++) {
        double beyond = latest->path_px[i] - spot->onset_path_px[i] -
                        (2 - spot->arc.share_left) * mx_length(change->shifts.of[i]);
        double during_px = 2 * beyond * RESTLESS_MS / span_ms;
        double after_px = (latest->path_px[i] - spot->offset_path_px[i]) * RESTLESS_MS / CONFIRM_MS;
        double around_px = fmax(spot->restless_px[i], after_px);
        restless_px[i] = (float)fmax(during_px, spot->held ? 0 : around_px);
        restless_px[i] *= fminf(1 + restless_px[i] / TALKING_PX, MOST_TALKING_GAIN);
    }
    float clear_px = clear_strength(change, restless_px);
    return clear_px >= spotter->least_px / 2 && clear_px >= LEAST_CLEAR_SHARE * change->size_px;
}

static bool close_spot(mx_spotter *spotter, int place, mx_error *error) {
    mx_spot *spot = &spotter->spots[place];
    spot->open = false;
    if (spotter->earliest < spot->offset) spotter->earliest = spot->offset;
    if (!spot->arc.relaxed && is_settling(spot)) return true;
    if (!stands_out(spotter, spot) || !is_expression(spotter, spot)) return true;
    return spotter->listener.found(spotter->listener.listener, place, spot->arc.offset,
                                   !spot->arc.relaxed, error);
}

static bool follow(mx_spotter *spotter, int place, mx_error *error) {
    mx_spot *spot = &spotter->spots[place];
    const mx_sample *sample = &waypoint(spotter, spotter->count - 1)->sample;
    if (grows(&spot->arc, sample)) {
        rise(spotter, place);
        return true;
    }
    if (!spot->arc.at_rest) {
        mx_arc_fall(&spot->arc, sample);
        memcpy(spot->offset_path_px, waypoint(spotter, spotter->count - 1)->path_px,
               sizeof spot->offset_path_px);
        spot->offset = spotter->count - 1;
        for (int other = 0; other < MX_MAX_SPOTS; other++)
            discount(spotter, spot, &spotter->spots[other]);
    }
    if (spot->arc.at_rest && sample->moment.ms - spot->arc.offset.ms >= CONFIRM_MS)
        return close_spot(spotter, place, error);
    if (sample->moment.ms - spot->arc.apex_ms < HELD_MS) return true;
    /* It is judged now in any case, while the trace still has its apex. */
    spot->held |= spot->arc.share_left > HELD_SHARE;
    if (spot->arc.relaxed)
        is_expression(spotter, spot);
    else if (is_settling(spot) || !is_expression(spotter, spot)) {
        spot->open = false;
        if (spotter->earliest < spot->arc.apex) spotter->earliest = spot->arc.apex;
        if (!spot->homeward) spotter->rest_from_ms = sample->moment.ms + SETTLING_MS;
    }
    return true;
}

static void note_rest(mx_spotter *spotter) {
    const mx_waypoint *latest = waypoint(spotter, spotter->count - 1);
    for (int place = 0; place < MX_MAX_SPOTS; place++)
        if (spotter->spots[place].open) return;
    float sum = 0;
    for (int i = 0; i < MX_EYE_REGIONS; i++) sum += latest->restless_px[i] * latest->restless_px[i];
    if (sqrtf(sum / 2) < CALM_PX && latest->sample.moment.ms >= spotter->rest_from_ms)
        spotter->rest = latest->sample;
}

/* How clearly the face changed from a waypoint to the latest, apart from the spots that it shows.
 */
static float rise_from(const mx_spotter *spotter, int64_t number) {
    const mx_waypoint *from = waypoint(spotter, number);
    const mx_sample *latest = &waypoint(spotter, spotter->count - 1)->sample;
    mx_change change = mx_change_between(&from->sample, latest);
    float cost_px = DRIFT_PX_PER_MS * (float)(latest->moment.ms - from->sample.moment.ms);
    float restless_px[MX_EYE_REGIONS];
    memcpy(restless_px, from->restless_px, sizeof restless_px);
    for (int place = 0; place < MX_MAX_SPOTS; place++) {
        if (!shows_at(&spotter->spots[place], number)) continue;
        const mx_change *shown = &spotter->spots[place].arc.change;
        float share =
            mx_shifts_dot(&change.shifts, &shown->shifts) / (shown->size_px * shown->size_px);
        change.shifts = mx_shifts_add(&change.shifts, -share, &shown->shifts);
        float brows_px = mx_shifts_of_brows(&shown->shifts);
        float below_px = sqrtf(fmaxf(shown->size_px * shown->size_px - brows_px * brows_px, 0));
        for (int i = 0; i < MX_EYE_REGIONS; i++)
            restless_px[i] += WAVER_SHARE * (i < MX_CHEEK_REGIONS ? brows_px : below_px);
    }
    return clear_strength(&change, restless_px) - cost_px;
}

static void look_for_rise(mx_spotter *spotter) {
    int64_t latest = spotter->count - 1, earliest = reach_back(spotter, LONGEST_RISE_MS);
    if (earliest < spotter->earliest) earliest = spotter->earliest;
    int place = -1;
    for (int other = 0; other < MX_MAX_SPOTS; other++) {
        const mx_spot *spot = &spotter->spots[other];
        if (!spot->open) place = other;
        if (spot->open && earliest < spot->arc.apex) earliest = spot->arc.apex;
    }
    int64_t onset = -1;
    float best_px = spotter->least_px * coarseness(&waypoint(spotter, latest)->sample);
    for (int64_t number = earliest; place >= 0 && number < latest; number++) {
        float clear_px = rise_from(spotter, number);
        if (clear_px <= best_px) continue;
        best_px = clear_px;
        onset = number;
    }
    if (onset < 0) return;
    spotter->spots[place] =
        (mx_spot){.open = true, .arc.apex = latest, .resumed = -1, .judged_apex = -1};
    set_onset(spotter, place, onset);
    for (int other = 0; other < MX_MAX_SPOTS; other++)
        discount(spotter, &spotter->spots[other], &spotter->spots[place]);
    rise(spotter, place);
}

bool mx_spotter_update(mx_spotter *spotter, const mx_trace *trace, bool ended, mx_error *error) {
    while (ended ? spotter->count < trace->count : mx_trace_is_settled(trace, spotter->count)) {
        mx_sample sample = mx_trace_smooth(trace, spotter->count);
        add_waypoint(spotter, &sample);
        for (int place = 0; place < MX_MAX_SPOTS; place++)
            if (spotter->spots[place].open && !follow(spotter, place, error)) return false;
        look_for_rise(spotter);
        note_rest(spotter);
    }
    for (int place = 0; ended && place < MX_MAX_SPOTS; place++)
        if (spotter->spots[place].open && !close_spot(spotter, place, error)) return false;
    return true;
}
