/* Writes scripts: when expressions come, and what misleads around them. */
#ifndef MX_SIMULATE_STORY_H
#define MX_SIMULATE_STORY_H

#include "simulate/script.h"

/* One expression, which is the first cue; or for SIM_NONE an empty cue that gives the moments to
 * compare. The clip starts at the onset. */
bool sim_story_clip(sim_script *script, mx_random *random, mx_error *error);
/* Expressions, in order and apart, scattered among everything that misleads. A calm recording has
 * just one micro-expression, in its middle, and a gentle sway. */
bool sim_story_recording(sim_script *script, mx_random *random, double duration_ms, bool calm,
                         mx_error *error);

#endif
