/* bench_pso ROWS WIDTH ITERATIONS: the features, then each row's label, group and weight. Out come
 * the scaled rows, then the error and the flags of every subset that the search tried. */
#include "support/driver.h"

#include "base/memory.h"
#include "learn/pso.h"

typedef struct {
    mx_swarm_search search;
    mx_knn_rows rows;
    mx_selection selection;
    mx_knn *knn;
} search_job;

static int *read_ints(size_t count) {
    float *values = read_floats(count);
    int *whole = new_items(count, sizeof *whole);
    for (size_t i = 0; i < count; i++) whole[i] = (int)values[i];
    mx_free(values);
    return whole;
}

static float judge_aloud(void *context, int particle, int worker, const uint8_t *flags) {
    const search_job *job = context;
    const float error = mx_knn_error(job->knn, particle, worker, flags);
    write_floats(&error, 1);
    for (int i = 0; i < job->rows.features.width; i++) write_floats(&(float){flags[i]}, 1);
    return error;
}

static void select_features(void *context) {
    search_job *job = context;
    mx_error error;
    require(mx_pso_select(&job->search, &job->rows, mx_best_simd(), &job->selection, &error),
            error.message);
}

int main(int count, char **words) {
    const int rows = argument(count, words, 1), width = argument(count, words, 2);
    static const mx_parallel alone;
    static search_job job;
    job.search =
        (mx_swarm_search){{mx_paper_swarm().particles, argument(count, words, 3)}, 1, &alone};
    float *values = read_floats((size_t)rows * (size_t)width);
    job.rows.features = (mx_rows){values, rows, width};
    job.rows.labels = read_ints((size_t)rows);
    job.rows.groups = read_ints((size_t)rows);
    job.rows.weights = read_floats((size_t)rows);
    mx_error error;
    require(mx_fit_scaling(job.rows.features, mx_best_simd(), &job.selection, &error),
            error.message);
    for (ptrdiff_t row = 0; row < rows; row++)
        mx_select(&job.selection, values + row * width, values + row * width);
    write_floats(values, (size_t)rows * (size_t)width);
    float ms = fastest_ms(select_features, &job, 1);

    /* The same search again, to write out what the timed one did. */
    static mx_convergence again;
    void *chosen = new_items((size_t)width, 1);
    const mx_knn_room room = {job.search.swarm.particles, 1};
    require(mx_knn_open(&job.rows, room, mx_best_simd(), &job.knn, &error) &&
                mx_pso(&job.search, (mx_subset_judge){judge_aloud, &job, width}, chosen, &again,
                       &error),
            error.message);
    for (int i = 0; i < again.iterations; i++)
        require(again.fitness[i] == job.selection.convergence.fitness[i], "the searches differ");
    write_floats(&ms, 1);
    mx_free(chosen);
    return 0;
}
