#include "support/test.h"

#include "system/pool.h"

#include <stdatomic.h>

enum { WORKERS = 4, MAX_TASKS = 50 };

typedef struct {
    int runs[MAX_TASKS];
    atomic_bool in_use[WORKERS], clashed;
} tally;

static void count_run(void *job, int index, int worker) {
    tally *counts = job;
    if (atomic_exchange(&counts->in_use[worker], true)) counts->clashed = true;
    counts->runs[index]++;
    counts->in_use[worker] = false;
}

TEST(each_task_runs_once_on_a_worker_of_its_own) {
    for (int threads = 1; threads <= WORKERS; threads++) {
        mx_parallel parallel;
        assert_ok(mx_pool_open(threads, &parallel, &error));
        for (int round = 0; round < 500; round++) {
            tally counts = {0};
            mx_parallel_for(&parallel, count_run, &counts, round % MAX_TASKS);
            assert_false(counts.clashed);
            for (int index = 0; index < MAX_TASKS; index++)
                assert_int_equal(counts.runs[index], index < round % MAX_TASKS);
        }
        mx_pool_close(&parallel);
    }
}

/* It returns only once all the workers are inside it together. */
static void meet(void *job, int index, int worker) {
    (void)index;
    atomic_int *present = job;
    *present |= 1 << worker;
    while (*present != (1 << WORKERS) - 1) continue;
}

TEST(all_workers_run_at_once) {
    if (!MX_HAS_THREADS) skip();
    mx_parallel parallel;
    atomic_int present = 0;
    assert_ok(mx_pool_open(WORKERS, &parallel, &error));
    assert_int_equal(mx_parallel_workers(&parallel), WORKERS);
    mx_parallel_for(&parallel, meet, &present, WORKERS);
    mx_pool_close(&parallel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_on_a_worker_of_its_own),
        cmocka_unit_test(all_workers_run_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
