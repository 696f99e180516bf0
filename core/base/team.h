/* Portable code that a team of threads runs together: a block of a CUDA kernel, or on the CPU a
 * team of one, for which all of this is plain C. native/cuda/kernels/team.h has the other half.
 *
 * Every member runs all the code, with its own local variables. Only the turns of MX_TOGETHER are
 * shared out, so memory that all can see is written only there, and no turn reads what another
 * writes. Never leave such a loop early. */
#ifndef MX_BASE_TEAM_H
#define MX_BASE_TEAM_H

#include "base/portable.h"

#ifndef MX_IN_KERNELS

#define MX_TOGETHER(i, count) for (int i = 0; (i) < (count); (i)++)
#define MX_TOGETHER_2D(y, x, height, width)                                                        \
    MX_TOGETHER(y, height)                                                                         \
        MX_TOGETHER(x, width)
/* A local array that the members share. */
#define MX_TEAM_ARRAY(type, name, count) type name[count]

/* Each joins the members' own values, and gives the result to all. */
static inline double mx_team_sum(double own) { return own; }
static inline float mx_team_least(float own) { return own; }
static inline float mx_team_greatest(float own) { return own; }

/* Of an even number of values, which it reorders. */
float mx_team_median(float *values, int count);

#endif

#endif
