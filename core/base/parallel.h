/* The core starts no threads: its caller lends it a parallel-for. */
#ifndef MX_BASE_PARALLEL_H
#define MX_BASE_PARALLEL_H

/* `worker` is below the number of workers, and no two tasks have the same one at the same time, so
 * it can pick scratch memory. A result must never depend on it. */
typedef void mx_task(void *job, int index, int worker);

/* All zeros runs tasks on the calling thread. */
typedef struct {
    void (*run)(void *pool, mx_task *task, void *job, int count);
    void *pool;
    int workers;
} mx_parallel;

static inline int mx_parallel_workers(const mx_parallel *parallel) {
    return parallel->run ? parallel->workers : 1;
}

/* Runs `task` for each index below `count`, in any order, and returns when all are done. */
static inline void mx_parallel_for(const mx_parallel *parallel, mx_task *task, void *job,
                                   int count) {
    if (parallel->run) {
        parallel->run(parallel->pool, task, job, count);
        return;
    }
    for (int index = 0; index < count; index++) task(job, index, 0);
}

#endif
