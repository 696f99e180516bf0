/* A parallel-for whose tasks may fail. */
#ifndef MX_SYSTEM_ATTEMPTS_H
#define MX_SYSTEM_ATTEMPTS_H

#include "base/error.h"
#include "base/parallel.h"

typedef bool mx_attempt(void *context, int index, mx_error *error);

/* Starts no task after one has failed, and gives the error of the first to fail. A single task runs
 * outside the pool, and so may use it. */
bool mx_try_each(const mx_parallel *parallel, mx_attempt *attempt, void *context, int count,
                 mx_error *error);

#endif
