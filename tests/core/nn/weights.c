#include "nn/graph.h"
#include "support/test.h"

#include <float.h>

enum { LARGEST_HALF_BITS = 0x7bff, SIGN_BIT = 0x8000 };

static float from_bits(int bits) {
    uint16_t half = (uint16_t)bits;
    return mx_weights_get(&(mx_weights){MX_WEIGHTS_F16, 1, &half}, 0);
}

static int to_bits(float value) {
    uint16_t half = 0;
    mx_weights_set(&(mx_weights){MX_WEIGHTS_F16, 1, &half}, 0, value);
    return half;
}

TEST(every_finite_half_has_its_ieee_value_and_comes_back) {
    for (int bits = 0; bits <= LARGEST_HALF_BITS; bits++) {
        int exponent = bits >> 10, fraction = bits & 0x3ff;
        double value = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
        assert_near(from_bits(bits), value, 0);
        assert_near(from_bits(bits | SIGN_BIT), -value, 0);
        assert_int_equal(to_bits((float)-value), bits | SIGN_BIT);
    }
    assert_true(isinf(from_bits(LARGEST_HALF_BITS + 1)) && isnan(from_bits(LARGEST_HALF_BITS + 2)));
}

TEST(floats_round_to_the_nearest_finite_half_and_ties_to_even) {
    for (int bits = 0; bits < LARGEST_HALF_BITS; bits++) {
        float middle = (from_bits(bits) + from_bits(bits + 1)) / 2;
        assert_int_equal(to_bits(nextafterf(middle, 0)), bits);
        assert_int_equal(to_bits(middle), bits + bits % 2);
        assert_int_equal(to_bits(nextafterf(middle, INFINITY)), bits + 1);
    }
    assert_int_equal(to_bits(1e9F), LARGEST_HALF_BITS);
}

TEST(one_value_that_is_not_finite_is_noticed_anywhere) {
    for (int count = 1; count < 10; count++) {
        for (int at = 0; at <= count; at++) { /* at `count` it is past the end */
            uint16_t halves[10];
            float floats[10];
            for (int i = 0; i < 10; i++) {
                halves[i] =
                    (uint16_t)((LARGEST_HALF_BITS + (i == at) * (1 + i % 3)) | i % 2 * SIGN_BIT);
                floats[i] = i != at ? -FLT_MAX : i % 2 ? NAN : INFINITY;
            }
            const mx_weights both[] = {{MX_WEIGHTS_F16, count, halves},
                                       {MX_WEIGHTS_F32, count, floats}};
            for (int i = 0; i < 2; i++)
                assert_int_equal(mx_weights_are_finite(&both[i]), at == count);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_finite_half_has_its_ieee_value_and_comes_back),
        cmocka_unit_test(floats_round_to_the_nearest_finite_half_and_ties_to_even),
        cmocka_unit_test(one_value_that_is_not_finite_is_noticed_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
