#include "learn/knn.h"

#include "base/random.h"
#include "support/test.h"

enum { MOST_ROWS = 37, MOST_WIDTH = 601, CLASSES = 3 };

static float values[MOST_ROWS * MOST_WIDTH], weights[MOST_ROWS];
static int labels[MOST_ROWS], groups[MOST_ROWS];
static uint8_t flags[MOST_WIDTH];

static double distance(mx_rows rows, ptrdiff_t a, ptrdiff_t b) {
    double sum = 0;
    for (int i = 0; i < rows.width; i++) {
        const double apart = round(255.0 * rows.values[a * rows.width + i]) -
                             round(255.0 * rows.values[b * rows.width + i]);
        sum += flags[i] * apart * apart;
    }
    return sum;
}

static int plain_vote(mx_rows rows, int query) {
    double distances[MOST_ROWS];
    for (int row = 0; row < rows.count; row++)
        distances[row] = groups[row] == groups[query] ? INFINITY : distance(rows, query, row);
    int votes[CLASSES] = {0}, winner = 0;
    for (int taken = 0; taken < MX_NEIGHBOURS; taken++) {
        int nearest = 0;
        for (int row = 1; row < rows.count; row++)
            if (distances[row] < distances[nearest]) nearest = row;
        votes[labels[nearest]] += isfinite(distances[nearest]) != 0;
        distances[nearest] = INFINITY;
    }
    for (int label = 1; label < CLASSES; label++)
        if (votes[label] > votes[winner]) winner = label;
    return votes[winner] > 0 ? winner : -1;
}

static double plain_error(mx_rows rows) {
    double wrong = 0, total = 0;
    for (int row = 0; row < rows.count; row++) {
        total += weights[row];
        wrong += weights[row] * (float)(plain_vote(rows, row) != labels[row]);
    }
    return wrong / total;
}

/* Four levels make many ties. Unequal weights let the error tell which rows were missed. */
static mx_knn_rows draw_rows(mx_random *random, int count, int width) {
    for (int i = 0; i < count * width; i++) values[i] = (float)mx_random_below(random, 4) / 3;
    for (int row = 0; row < count; row++) {
        labels[row] = mx_random_below(random, CLASSES);
        groups[row] = mx_random_below(random, 5);
        weights[row] = row % 4 == 3 ? 0 : mx_random_uniform(random, 1, 2);
    }
    return (mx_knn_rows){{values, count, width}, labels, groups, weights};
}

TEST(the_error_is_the_plain_one_whatever_was_asked_before) {
    const int sizes[][2] = {{1, 1}, {4, 2}, {17, 3}, {MOST_ROWS, 9}, {19, MOST_WIDTH}};
    FOR_EACH_SIMD(simd) {
        for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
            mx_random random = mx_random_stream(1, size);
            const mx_knn_rows rows = draw_rows(&random, sizes[size][0], sizes[size][1]);
            mx_knn *knn;
            assert_ok(mx_knn_open(&rows, (mx_knn_room){2, 3}, simd, &knn, &error));
            for (int turn = 0; turn < 6; turn++) {
                for (int i = 0; i < rows.features.width; i++)
                    flags[i] = mx_random_chance(&random, turn < 2 ? 0.95F : 0.4F);
                assert_near(mx_knn_error(knn, turn % 2, turn % 3, flags),
                            plain_error(rows.features), 1e-6);
            }
            mx_knn_close(knn);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_error_is_the_plain_one_whatever_was_asked_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
