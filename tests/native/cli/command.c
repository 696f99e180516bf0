#include "support/test.h"

#include "cli/command.h"

#include <stdio.h>

enum { OUTPUT, FPS, JSON, METHOD };
static const mx_option OPTIONS[] = {
    [OUTPUT] = MX_OUTPUT_OPTION("FILE", "where to write"),
    [FPS] = MX_FPS_OPTION,
    [JSON] = MX_JSON_OPTION,
    [METHOD] = {.name = "method",
                .type = MX_OPTION_CHOICE,
                .value = "fast|fastest",
                .fallback = "fastest"},
};
static const mx_command COMMAND = {.name = "try",
                                   .operands = "INPUT",
                                   .min_operands = 1,
                                   .max_operands = 2,
                                   MX_OPTIONS(OPTIONS),
                                   .takes_threads = true,
                                   .takes_seed = true};
static mx_arguments arguments;

static bool parse(const char *line, mx_error *error) {
    static char text[128], *words[16];
    snprintf(text, sizeof text, "%s", line);
    int count = 0;
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) words[count++] = word;
    return mx_command_parse(&COMMAND, count, words, &arguments, error);
}

TEST(options_and_operands_come_in_any_order) {
    assert_ok(
        parse("--fps=29.97 - -o a --json --output b --method fast --threads 3 --seed 0 -- --odd",
              &error));
    assert_int_equal(arguments.operand_count, 2);
    assert_string_equal(arguments.operands[0], "-");
    assert_string_equal(arguments.operands[1], "--odd");
    assert_string_equal(arguments.values[OUTPUT].texts[0], "a");
    assert_string_equal(arguments.values[OUTPUT].text, "b");
    assert_near(arguments.values[FPS].number, 29.97, 0);
    assert_true(arguments.values[JSON].given && arguments.values[METHOD].integer == 0);
    assert_true(arguments.threads == 3 && arguments.seed == 0);
}

TEST(what_is_not_given_has_its_default) {
    assert_ok(parse("in -o out", &error));
    assert_true(!arguments.values[METHOD].given && arguments.values[METHOD].integer == 1);
    assert_true(arguments.values[FPS].number == 0 && arguments.threads >= 1 && arguments.seed == 1);
}

TEST(bad_usage_is_named) {
    static const char *const CASES[][2] = {
        {"-o out", "try needs INPUT"},
        {"a b c -o out", "did not expect \"c\""},
        {"a", "--output FILE is required"},
        {"a -o", "needs a value"},
        {"a -o --json", "needs a value"},
        {"a --fp 3", "no option --fp"},
        {"a --json=1", "takes no value"},
        {"a --fps nan", "from 1 to 2000"},
        {"a --fps 30x", "\"30x\""},
        {"a --threads 1.5", "whole number"},
        {"a --method fas", "one of fast|fastest"},
    };
    for (int index = 0; index < MX_COUNT(CASES); index++)
        assert_fails(parse(CASES[index][0], &error), MX_ERROR_ARGUMENT, CASES[index][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_and_operands_come_in_any_order),
        cmocka_unit_test(what_is_not_given_has_its_default),
        cmocka_unit_test(bad_usage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
