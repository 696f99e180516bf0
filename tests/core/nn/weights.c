#include "nn/graph.h"
#include "support/test.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_finite_half_has_its_ieee_value_and_comes_back),
        cmocka_unit_test(floats_round_to_the_nearest_finite_half_and_ties_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
