/* cmocka, with what it needs included first. */
#ifndef MX_TESTS_SUPPORT_TEST_H
#define MX_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "microexpr.h"

#include <math.h>
#include <string.h>

#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

/* Runs its statement once with plain C, and once with this machine's vector set. */
#define FOR_EACH_SIMD(simd)                                                                        \
    for (mx_simd simd = MX_SIMD_PLAIN, simd##_runs = 0; simd##_runs < 2;                           \
         simd = mx_best_simd(), simd##_runs++)

/* `call` takes `&error`, a variable that this macro declares. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        mx_error error = {0};                                                                      \
        if (!(call)) fail_msg("%s", error.message);                                                \
    } while (0)

#define assert_fails(call, expected_status, expected_words)                                        \
    do {                                                                                           \
        mx_error error = {0};                                                                      \
        assert_false(call);                                                                        \
        assert_int_equal(error.status, expected_status);                                           \
        if (!strstr(error.message, expected_words)) fail_msg("message: %s", error.message);        \
    } while (0)

/* Fails on NaN too. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_value = (actual), expected_value = (expected);                               \
        if (!(fabs(actual_value - expected_value) <= (tolerance)))                                 \
            fail_msg("%s is %g, expected %g", #actual, actual_value, expected_value);              \
    } while (0)

#endif
