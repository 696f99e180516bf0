/* bench_tvl1 REPEATS WIDTH HEIGHT: two pictures in; u and v out. */
#include "support/driver.h"

#include "motion/tvl1.h"

typedef struct {
    mx_tvl1 *tvl1;
    mx_plane first, second;
    mx_flow flow;
} flow_job;

static void find_flow(void *context) {
    flow_job *job = context;
    mx_tvl1_set_first(job->tvl1, &job->first);
    mx_tvl1_solve(job->tvl1, &job->second, NULL, &job->flow);
}

int main(int count, char **words) {
    int width = argument(count, words, 2), height = argument(count, words, 3);
    static flow_job job;
    job.first = read_plane(width, height);
    job.second = read_plane(width, height);
    job.flow = (mx_flow){new_plane(width, height), new_plane(width, height)};
    mx_tvl1_settings settings = mx_default_tvl1_settings(width, height);
    mx_error error;
    require(mx_tvl1_open(&settings, &job.tvl1, &error), error.message);

    float ms = fastest_ms(find_flow, &job, argument(count, words, 1));
    write_plane(&job.flow.u);
    write_plane(&job.flow.v);
    write_floats(&ms, 1);
    return 0;
}
