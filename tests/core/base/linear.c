#include "support/test.h"

#include "base/linear.h"
#include "base/random.h"

enum { MOST = 9, SIDES = 2 };

/* A matrix times its transpose, plus the identity, is positive definite. */
TEST(the_solutions_that_made_the_right_hand_sides_come_back) {
    mx_random random = mx_random_stream(1, 0);
    for (int size = 1; size <= MOST; size++) {
        double root[MOST][MOST], solutions[MOST][SIDES], rows[MOST * (MOST + SIDES)] = {0};
        const ptrdiff_t width = size + SIDES;
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) root[i][j] = mx_random_normal(&random);
            for (int side = 0; side < SIDES; side++) solutions[i][side] = mx_random_normal(&random);
        }
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double value = i == j;
                for (int k = 0; k < size; k++) value += root[i][k] * root[j][k];
                rows[i * width + j] = value;
                for (int side = 0; side < SIDES; side++)
                    rows[i * width + size + side] += value * solutions[j][side];
            }
        }
        mx_solve_positive_definite(rows, size, SIDES);
        for (int i = 0; i < size; i++)
            for (int side = 0; side < SIDES; side++)
                assert_near(rows[i * width + size + side], solutions[i][side], 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solutions_that_made_the_right_hand_sides_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
