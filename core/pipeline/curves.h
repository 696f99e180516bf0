#ifndef MX_PIPELINE_CURVES_H
#define MX_PIPELINE_CURVES_H

#include "motion/stabilizer.h"

/* Adds a sample, or starts afresh if it is the onset. Points thin out as the event grows long. */
void mx_curves_add(mx_curves *curves, const mx_sample *onset, const mx_sample *sample);

#endif
