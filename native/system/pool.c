#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */

#include "system/pool.h"

#include "base/memory.h"

#if MX_HAS_THREADS

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* As much as the main thread has on Linux; other systems give a new thread far less. */
enum { STACK_BYTES = 8 << 20 };

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t work_posted, helpers_left;
    mx_task *task;
    void *job;
    int count;
    atomic_int next_index;
    uint64_t round; /* counts the jobs posted */
    bool open;      /* helpers may still join this round */
    int busy;       /* helpers that are in this round */
    bool closing;
    int named, started; /* helpers that have a worker number; that exist */
    pthread_t helpers[MX_MAX_THREADS];
} thread_pool;

int mx_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
    if (count > MX_MAX_THREADS) return MX_MAX_THREADS;
    return count < 1 ? 1 : (int)count;
}

static void take_tasks(thread_pool *pool, int worker) {
    for (int index = pool->next_index++; index < pool->count; index = pool->next_index++)
        pool->task(pool->job, index, worker);
}

static void *help(void *context) {
    thread_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    int worker = ++pool->named;
    for (uint64_t last_round = 0; !pool->closing;) {
        if (!pool->open || pool->round == last_round) {
            pthread_cond_wait(&pool->work_posted, &pool->lock);
            continue;
        }
        last_round = pool->round;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_tasks(pool, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0) pthread_cond_signal(&pool->helpers_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Waits only for helpers that joined, so one that wakes late does not hold up a short job. */
static void run(void *context, mx_task *task, void *job, int count) {
    thread_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->job = job;
    pool->count = count;
    pool->next_index = 0;
    pool->round++;
    pool->open = count > 1;
    pthread_mutex_unlock(&pool->lock);
    if (count > 1) pthread_cond_broadcast(&pool->work_posted);

    take_tasks(pool, 0);

    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->busy > 0) pthread_cond_wait(&pool->helpers_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

bool mx_pool_open(int threads, mx_parallel *parallel, mx_error *error) {
    *parallel = (mx_parallel){0};
    if (threads <= 1) return true;
    if (threads > MX_MAX_THREADS) threads = MX_MAX_THREADS;
    thread_pool *pool = mx_allocate(1, sizeof *pool, error);
    if (!pool) return false;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->helpers_left, NULL);
    *parallel = (mx_parallel){.run = run, .pool = pool, .workers = threads};

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int failure = 0;
    while (!failure && pool->started < threads - 1) {
        failure = pthread_create(&pool->helpers[pool->started], &attributes, help, pool);
        if (!failure) pool->started++;
    }
    pthread_attr_destroy(&attributes);
    if (!failure) return true;
    mx_pool_close(parallel);
    return mx_fail(error, MX_ERROR_SYSTEM, "%d threads could not be started (%s); lower --threads",
                   threads, strerror(failure));
}

void mx_pool_close(mx_parallel *parallel) {
    thread_pool *pool = parallel->pool;
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
    for (int helper = 0; helper < pool->started; helper++)
        pthread_join(pool->helpers[helper], NULL);
    pthread_cond_destroy(&pool->helpers_left);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    mx_free(pool);
    *parallel = (mx_parallel){0};
}

#else

int mx_core_count(void) { return 1; }

bool mx_pool_open(int threads, mx_parallel *parallel, mx_error *error) {
    (void)threads, (void)error;
    *parallel = (mx_parallel){0};
    return true;
}

void mx_pool_close(mx_parallel *parallel) { (void)parallel; }

#endif
