/* Threads behind an mx_parallel. In a build without threads, tasks run on the caller's. */
#ifndef MX_SYSTEM_POOL_H
#define MX_SYSTEM_POOL_H

#include "base/error.h"
#include "base/parallel.h"

enum { MX_MAX_THREADS = 256 };

/* The cores that this process may use. */
int mx_core_count(void);

/* The calling thread is one of the `threads`. Tasks are started in the order of their indices.
 * One thread at a time may use the pool, and a task may not use it. */
bool mx_pool_open(int threads, mx_parallel *parallel, mx_error *error);
/* Accepts all zeros. */
void mx_pool_close(mx_parallel *parallel);

#endif
