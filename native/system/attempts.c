#include "system/attempts.h"

#include <stdatomic.h>

typedef struct {
    mx_attempt *attempt;
    void *context;
    atomic_bool failed;
    mx_error *error;
} attempts;

static void try_one(void *context, int index, int worker) {
    (void)worker;
    attempts *all = context;
    mx_error problem;
    if (!all->failed && !all->attempt(all->context, index, &problem) &&
        !atomic_exchange(&all->failed, true))
        *all->error = problem;
}

bool mx_try_each(const mx_parallel *parallel, mx_attempt *attempt, void *context, int count,
                 mx_error *error) {
    if (count == 1) return attempt(context, 0, error);
    attempts all = {.attempt = attempt, .context = context, .error = error};
    mx_parallel_for(parallel, try_one, &all, count);
    return !all.failed;
}
