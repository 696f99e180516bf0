/* bench_flow REPEATS WIDTH HEIGHT METHOD: two pictures in; u and v out. */
#include "support/driver.h"

#include "motion/estimator.h"

typedef struct {
    mx_estimator estimator;
    mx_plane first, second;
    mx_flow flow;
} flow_job;

static void find_flow(void *context) {
    flow_job *job = context;
    mx_estimator_set_first(&job->estimator, &job->first);
    mx_estimator_solve(&job->estimator, &job->second, &job->flow);
}

int main(int count, char **words) {
    int width = argument(count, words, 2), height = argument(count, words, 3);
    static flow_job job;
    job.first = read_plane(width, height);
    job.second = read_plane(width, height);
    job.flow = (mx_flow){new_plane(width, height), new_plane(width, height)};
    mx_estimator_settings settings =
        mx_default_estimator_settings((mx_flow_method)argument(count, words, 4));
    mx_error error;
    require(mx_estimator_open(&settings, (mx_size){width, height}, &job.estimator, &error),
            error.message);

    float ms = fastest_ms(find_flow, &job, argument(count, words, 1));
    write_plane(&job.flow.u);
    write_plane(&job.flow.v);
    write_floats(&ms, 1);
    return 0;
}
