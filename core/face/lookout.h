/* Notices where a picture has changed. A new face can only have come there, so the detector is
 * spared the rest, which before a fixed camera is nearly everything. */
#ifndef MX_FACE_LOOKOUT_H
#define MX_FACE_LOOKOUT_H

#include "face/detector.h"
#include "image/sampler.h"

/* The smallest face that the detector finds covers three cells a side. */
enum { MX_LOOKOUT_SIDE = 48, MX_LOOKOUT_CELLS = MX_LOOKOUT_SIDE * MX_LOOKOUT_SIDE };

typedef struct {
    mx_size picture;
    float seen[MX_LOOKOUT_CELLS]; /* each cell's brightness when it last changed */
    float now[MX_LOOKOUT_CELLS];
} mx_lookout;

static inline void mx_lookout_forget(mx_lookout *lookout) { lookout->picture = (mx_size){0}; }

/* Gives those of the detector's views that hold a change since the last call, outside the windows
 * of `known` faces. A lookout that is zeroed or has forgotten, or a picture of another size, gives
 * them all. */
bool mx_lookout_changes(mx_lookout *lookout, mx_sampler *sampler, const mx_frame *frame,
                        const mx_face_windows *known, mx_face_windows *changed, mx_error *error);

#endif
