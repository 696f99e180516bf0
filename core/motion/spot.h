/* One change of the face that may be an expression: how it rises and falls, and what it looks like.
 */
#ifndef MX_MOTION_SPOT_H
#define MX_MOTION_SPOT_H

#include "motion/apex.h"
#include "motion/course.h"

/* Speech starts as an expression does, so a spot is watched for this long after its offset. */
#define MX_CONFIRM_MS 290.0

/* The halves of the face, as bits: the brows, and all below them. */
enum { MX_BROWS = 1, MX_BELOW = 2 };

static inline int mx_half_of(int region) { return region < MX_CHEEK_REGIONS ? MX_BROWS : MX_BELOW; }

typedef struct {
    bool open;
    int ignored; /* a half that belongs to another spot, or 0 */
    mx_arc arc;
    mx_sample origin;      /* the face before the rise; the onset may be a little later */
    int64_t onset, offset; /* waypoints */
    mx_paths onset_paths, offset_paths;
    mx_restlessness before;
    int64_t resumed;   /* where the rise went on after its last pause, or -1 */
    float steepest_px; /* the most that it has risen in a moment */
    float paused_px;   /* its size in that pause */

    /* What the spotter has found out about it. */
    bool held;      /* most of it was still there well after its apex */
    bool confirmed; /* it stood out while it was held, whatever the face does later */
    bool homeward;  /* it leads back to how the face was at rest */
    int64_t judged_apex;
    float likelihood;
} mx_spot;

/* An open spot that starts at a waypoint. `mx_spot_rise` must follow. */
mx_spot mx_spot_open(const mx_course *course, int64_t onset, int ignored);

/* These take the course's latest waypoint. */

bool mx_spot_grows(const mx_spot *spot, const mx_course *course);
/* Makes it the apex. Its size tells better where the rise began, so the onset may move too. */
void mx_spot_rise(mx_spot *spot, const mx_course *course);
void mx_spot_fall(mx_spot *spot, const mx_course *course);
/* The share of it that restlessness before, during and after it does not explain. */
float mx_spot_clear_share(const mx_spot *spot, const mx_course *course);

/* Whether it came from one frame to the next and then stayed. No muscle does that; a cut within one
 * shot, a key frame of the codec or a light that is switched does. */
bool mx_spot_is_step(const mx_spot *spot, const mx_course *course);
/* Whether it goes further than any face can, as when flow follows a hand across one. */
bool mx_spot_is_foreign(const mx_spot *spot);

#endif
