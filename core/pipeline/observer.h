/* Makes an observation from steady crops: the flow from onset to apex, and the magnified apex. */
#ifndef MX_PIPELINE_OBSERVER_H
#define MX_PIPELINE_OBSERVER_H

#include "pipeline/track.h"

/* From an onset to an apex. The onset may be older than anything that the track still holds. */
typedef struct {
    const mx_crop *onset;
    const mx_track *track;
    int64_t apex;
    bool is_pair; /* the input had just these two frames, so their timestamps mean nothing */
} mx_rise;

typedef struct mx_observer mx_observer;

bool mx_observer_open(mx_preprocessing preprocessing, mx_simd simd, mx_observer **observer,
                      mx_error *error);
void mx_observer_close(mx_observer *observer);
/* A crop as flow sees it: lined up with the onset, grey and evenly lit. Valid until the next call.
 */
const mx_plane *mx_observer_grey(mx_observer *observer, const mx_crop *crop, const mx_crop *onset);
/* `evidence` may be NULL; else it gets the film and the flow. */
void mx_observe(mx_observer *observer, const mx_rise *rise, mx_observation *observation,
                mx_evidence *evidence);

#endif
