#include "support/test.h"

#include "base/random.h"

/* The first outputs of Vigna's splitmix64.c from the state 0. */
TEST(bits_are_splitmix64) {
    mx_random random = {0};
    assert_true(mx_random_bits(&random) == 0xe220a8397b1dcdafU);
    assert_true(mx_random_bits(&random) == 0x6e789e6aa1b965f4U);
}

TEST(normal_draws_of_two_streams_are_standard_and_independent) {
    enum { DRAWS = 20000 };
    mx_random first = mx_random_stream(1, 0), second = mx_random_stream(1, 1);
    double sum = 0, squares = 0, products = 0;
    for (int i = 0; i < DRAWS; i++) {
        double value = mx_random_normal(&first);
        sum += value;
        squares += value * value;
        products += value * mx_random_normal(&second);
    }
    assert_near(sum / DRAWS, 0, 0.03);
    assert_near(squares / DRAWS, 1, 0.04);
    assert_near(products / DRAWS, 0, 0.03);
}

TEST(a_shuffle_gives_every_order_equally) {
    int counts[9] = {0};
    mx_random random = mx_random_stream(2, 0);
    for (int i = 0; i < 6000; i++) {
        int items[] = {0, 1, 2};
        mx_random_shuffle(&random, items, 3);
        counts[3 * items[0] + items[1]]++;
    }
    for (int i = 0; i < 9; i++) assert_near(counts[i], i % 4 == 0 ? 0 : 1000, 110);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_are_splitmix64),
        cmocka_unit_test(normal_draws_of_two_streams_are_standard_and_independent),
        cmocka_unit_test(a_shuffle_gives_every_order_equally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
