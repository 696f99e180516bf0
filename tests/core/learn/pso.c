#include "learn/pso.h"

#include "base/random.h"
#include "support/test.h"

/* The search sees the first SEEN rows. Every SPACING-th feature tells something of the class. */
enum { SEEN = 80, ROWS = 240, WIDTH = 60, SPACING = 12, RANDOM_SUBSETS = 10, SEEDS = 3 };

static float values[ROWS * WIDTH], weights[ROWS];
static int labels[ROWS], groups[ROWS];

static void plant_features(uint64_t seed) {
    mx_random random = mx_random_stream(seed, 0);
    for (int row = 0; row < ROWS; row++) {
        labels[row] = row % 2;
        for (int i = 0; i < WIDTH; i++)
            values[row * WIDTH + i] = mx_random_uniform(&random, 0, 0.7F) +
                                      0.3F * (float)(i % SPACING == 0 && labels[row]);
    }
}

static mx_convergence select_flags(const mx_swarm_search *search, mx_simd simd, uint8_t *flags) {
    for (int row = 0; row < SEEN; row++) groups[row] = row / 4, weights[row] = 1;
    const mx_knn_rows rows = {{values, SEEN, WIDTH}, labels, groups, weights};
    mx_selection selection;
    assert_ok(mx_fit_scaling(rows.features, simd, &selection, &error));
    assert_ok(mx_pso_select(search, &rows, simd, &selection, &error));
    memset(flags, 0, WIDTH);
    for (int i = 0; i < selection.count; i++) flags[selection.kept[i]] = 1;
    const mx_convergence convergence = selection.convergence;
    mx_selection_free(&selection);
    return convergence;
}

/* How much lower the error on new rows is than that of random subsets of the same size. */
static float lead_over_chance(uint8_t *flags, int count) {
    for (int row = 0; row < ROWS; row++) weights[row] = (float)(groups[row] = row >= SEEN);
    const mx_knn_rows rows = {{values, ROWS, WIDTH}, labels, groups, weights};
    mx_knn *knn;
    assert_ok(mx_knn_open(&rows, (mx_knn_room){1, 1}, mx_best_simd(), &knn, &error));
    float lead = -mx_knn_error(knn, 0, 0, flags);
    mx_random random = mx_random_stream(9, 0);
    int order[WIDTH];
    for (int i = 0; i < WIDTH; i++) order[i] = i;
    for (int trial = 0; trial < RANDOM_SUBSETS; trial++) {
        mx_random_shuffle(&random, order, WIDTH);
        for (int i = 0; i < WIDTH; i++) flags[order[i]] = i < count;
        lead += mx_knn_error(knn, 0, 0, flags) / RANDOM_SUBSETS;
    }
    mx_knn_close(knn);
    return lead;
}

/* Four of the five already name most rows, so a search may do without one. */
TEST(planted_features_are_found_and_beat_random_subsets_on_new_rows) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        plant_features(seed);
        uint8_t flags[WIDTH];
        select_flags(&(mx_swarm_search){mx_paper_swarm(), seed, &(mx_parallel){0}}, mx_best_simd(),
                     flags);
        int count = 0, planted = 0;
        for (int i = 0; i < WIDTH; i++) count += flags[i], planted += flags[i] && i % SPACING == 0;
        assert_true(planted >= 4 && count <= 0.6 * WIDTH);
        const float lead = lead_over_chance(flags, count);
        if (!(lead > 0.05F)) fail_msg("seed %d leads by %g", (int)seed, lead);
    }
}

static void run_backwards(void *pool, mx_task *task, void *job, int count) {
    (void)pool;
    while (count-- > 0) task(job, count, count % 3);
}

TEST(only_the_seed_changes_a_search) {
    plant_features(1);
    const mx_parallel alone = {0}, backwards = {run_backwards, NULL, 3};
    uint8_t expected[WIDTH], flags[WIDTH];
    const mx_convergence first =
        select_flags(&(mx_swarm_search){{5, 8}, 1, &alone}, MX_SIMD_PLAIN, expected);
    const mx_convergence again =
        select_flags(&(mx_swarm_search){{5, 8}, 1, &backwards}, mx_best_simd(), flags);
    assert_memory_equal(flags, expected, WIDTH);
    assert_memory_equal(&again, &first, sizeof first);
    select_flags(&(mx_swarm_search){{5, 8}, 2, &alone}, mx_best_simd(), flags);
    assert_memory_not_equal(flags, expected, WIDTH);
}

static float count_call(void *calls, int particle, int worker, const uint8_t *flags) {
    (void)particle, (void)worker;
    ++*(int *)calls;
    return flags[2] ? 0.25F : 0.5F;
}

TEST(fitness_is_the_papers_and_never_rises) {
    int calls = 0;
    uint8_t flags[4];
    mx_convergence convergence;
    assert_ok(mx_pso(&(mx_swarm_search){mx_paper_swarm(), 1, &(mx_parallel){0}},
                     (mx_subset_judge){count_call, &calls, 4}, flags, &convergence, &error));
    assert_int_equal(calls, 1000);
    assert_memory_equal(flags, ((uint8_t[]){0, 0, 1, 0}), 4);
    assert_near(convergence.fitness[99], 0.99 * 0.25 + 0.01 / 4, 1e-6);
    for (int i = 1; i < 100; i++) assert_true(convergence.fitness[i] <= convergence.fitness[i - 1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_features_are_found_and_beat_random_subsets_on_new_rows),
        cmocka_unit_test(only_the_seed_changes_a_search),
        cmocka_unit_test(fitness_is_the_papers_and_never_rises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
