#include "support/test.h"

#include "base/memory.h"
#include "io/action_units.h"

#include <stdio.h>

TEST(coders_text_gives_present_and_doubtful_units) {
    static const char *const CASES[][2] = {
        {"4+L10", " 4 10"},
        {"AU4, au 7; AU12R", " 4 7 12"},
        {"A1B+A2(B/C)", " 1 2"},
        {"4A/B 7", " 4 7"},
        {"12.0", " 12"},
        {"(R6 or R12) + R15", " 6? 12? 15"},
        {"L12 or R12", " 12"},
        {"23/24", " 23? 24?"},
        {"L12?", " 12?"},
        {"4D+ref(6)+7C", " 4 6? 7"},
        {"R14+17+soft focus", " 14 17"},
        {"4+(4 or 7)", " 4 7?"},
        {"None", ""},
        {"0", ""},
    };
    for (int index = 0; index < MX_COUNT(CASES); index++) {
        mx_action_units units;
        assert_ok(mx_action_units_parse(CASES[index][0], &units, &error));
        char found[512] = "";
        for (int number = 1; number < MX_ACTION_UNIT_NUMBERS; number++)
            if (units.states[number] != MX_UNIT_ABSENT)
                snprintf(found + strlen(found), sizeof found - strlen(found), " %d%s", number,
                         units.states[number] == MX_UNIT_UNKNOWN ? "?" : "");
        assert_string_equal(found, CASES[index][1]);
    }
}

TEST(a_blank_or_a_question_mark_rules_nothing_out) {
    static const char *const CASES[] = {"", "?", "4+?"};
    for (int index = 0; index < MX_COUNT(CASES); index++) {
        mx_action_units units;
        assert_ok(mx_action_units_parse(CASES[index], &units, &error));
        assert_int_equal(units.states[12], MX_UNIT_UNKNOWN);
        assert_int_equal(units.states[4], index == 2 ? MX_UNIT_PRESENT : MX_UNIT_UNKNOWN);
    }
}

TEST(other_text_is_refused) {
    static const char *const CASES[] = {"happy", "04-Jul", "4/7/2024", "412", "4.5"};
    mx_action_units units;
    for (int index = 0; index < MX_COUNT(CASES); index++)
        assert_fails(mx_action_units_parse(CASES[index], &units, &error), MX_ERROR_INPUT,
                     CASES[index]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coders_text_gives_present_and_doubtful_units),
        cmocka_unit_test(a_blank_or_a_question_mark_rules_nothing_out),
        cmocka_unit_test(other_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
