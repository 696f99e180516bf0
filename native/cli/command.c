#include "cli/command.h"

#include "system/pool.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const mx_option THREADS = {.name = "threads",
                                  .type = MX_OPTION_INTEGER,
                                  .value = "N",
                                  .min = 1,
                                  .max = MX_MAX_THREADS,
                                  .help = "threads to use (default: one for each core)"};
static const mx_option SEED = {.name = "seed",
                               .type = MX_OPTION_INTEGER,
                               .value = "N",
                               .fallback = "1",
                               .max = INT_MAX,
                               .help = "the same seed gives the same result"};

/* A command's own options, then the shared ones that it takes. */
typedef struct {
    const mx_option *options[MX_MAX_OPTIONS];
    int count;
} option_list;

static option_list list_options(const mx_command *command) {
    option_list list = {0};
    for (; list.count < command->option_count; list.count++)
        list.options[list.count] = &command->options[list.count];
    if (command->takes_threads) list.options[list.count++] = &THREADS;
    if (command->takes_seed) list.options[list.count++] = &SEED;
    return list;
}

static bool parse_choice(const mx_option *option, mx_value *value, mx_error *error) {
    value->integer = 0;
    for (const char *choice = option->value;; value->integer++) {
        size_t length = strcspn(choice, "|");
        if (strlen(value->text) == length && strncmp(choice, value->text, length) == 0) return true;
        if (!choice[length]) break;
        choice += length + 1;
    }
    return mx_fail(error, MX_ERROR_ARGUMENT, "--%s must be one of %s, not \"%s\"", option->name,
                   option->value, value->text);
}

static bool parse_value(const mx_option *option, const char *text, mx_value *value,
                        mx_error *error) {
    if (value->count == MX_MAX_USES)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--%s may be given at most %d times", option->name,
                       MX_MAX_USES);
    value->text = value->texts[value->count++] = text;
    if (!*text)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--%s needs a value: %s", option->name,
                       option->value);
    if (option->type == MX_OPTION_TEXT) return true;
    if (option->type == MX_OPTION_CHOICE) return parse_choice(option, value, error);

    char *end;
    double number = strtod(text, &end);
    bool whole = option->type == MX_OPTION_INTEGER;
    if (*end || !(number >= option->min && number <= option->max) ||
        (whole && number != floor(number)))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--%s must be a %snumber from %.10g to %.10g, not \"%s\"", option->name,
                       whole ? "whole " : "", option->min, option->max, text);
    value->number = number;
    if (whole) value->integer = (int)number;
    return true;
}

/* The option that "--name", "--name=value" or "-o" names, or -1. */
static int find_option(const option_list *list, const char *word) {
    size_t length = strcspn(word, "=");
    for (int index = 0; index < list->count; index++) {
        const mx_option *option = list->options[index];
        bool is_long = word[1] == '-' && strlen(option->name) + 2 == length &&
                       strncmp(word + 2, option->name, length - 2) == 0;
        if (is_long || (length == 2 && word[1] == option->letter)) return index;
    }
    return -1;
}

/* Reads the option at `words[*at]`, and leaves `*at` on the last word that it used. */
static bool parse_option(const option_list *list, int count, char **words, int *at,
                         mx_value *values, mx_error *error) {
    const char *word = words[*at];
    int index = find_option(list, word);
    if (index < 0) return mx_fail(error, MX_ERROR_ARGUMENT, "there is no option %s", word);
    const mx_option *option = list->options[index];
    const char *equals = strchr(word, '=');
    values[index].given = true;
    if (option->type == MX_OPTION_FLAG)
        return !equals || mx_fail(error, MX_ERROR_ARGUMENT, "--%s takes no value", option->name);
    if (equals) return parse_value(option, equals + 1, &values[index], error);
    bool follows = *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0;
    return parse_value(option, follows ? words[++*at] : "", &values[index], error);
}

static bool fill_defaults(const option_list *list, mx_arguments *arguments, mx_error *error) {
    arguments->threads = mx_core_count();
    for (int index = 0; index < list->count; index++) {
        const mx_option *option = list->options[index];
        mx_value *value = &arguments->values[index];
        if (!value->given && option->required)
            return mx_fail(error, MX_ERROR_ARGUMENT, "--%s %s is required: %s", option->name,
                           option->value, option->help);
        if (!value->given && option->fallback &&
            !parse_value(option, option->fallback, value, error))
            return false;
        if (option == &THREADS && value->given) arguments->threads = value->integer;
        if (option == &SEED) arguments->seed = (uint64_t)value->integer;
    }
    return true;
}

bool mx_command_parse(const mx_command *command, int count, char **words, mx_arguments *arguments,
                      mx_error *error) {
    option_list list = list_options(command);
    *arguments = (mx_arguments){.operands = words};
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        if (options_ended || words[at][0] != '-' || !words[at][1])
            words[arguments->operand_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else if (!parse_option(&list, count, words, &at, arguments->values, error))
            return false;
    }
    if (arguments->operand_count < command->min_operands)
        return mx_fail(error, MX_ERROR_ARGUMENT, "%s needs %s", command->name, command->operands);
    if (arguments->operand_count > command->max_operands)
        return mx_fail(error, MX_ERROR_ARGUMENT, "%s did not expect \"%s\"", command->name,
                       words[command->max_operands]);
    return fill_defaults(&list, arguments, error);
}

static void print_option(const mx_option *option) {
    enum { HELP_COLUMN = 26 };
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    width += printf("--%s", option->name);
    if (option->value) width += printf(" %s", option->value);
    if (width > HELP_COLUMN - 2) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s", HELP_COLUMN - width, "", option->help);
    if (option->fallback) printf(" (default: %s)", option->fallback);
    putchar('\n');
}

void mx_command_print_help(const mx_command *command) {
    option_list list = list_options(command);
    printf("%s\n\nUsage: microexpr %s", command->summary, command->name);
    if (command->max_operands > 0) printf(" %s", command->operands);
    for (int index = 0; index < list.count; index++) {
        const mx_option *option = list.options[index];
        if (option->required && option->letter)
            printf(" -%c %s", option->letter, option->value);
        else if (option->required)
            printf(" --%s %s", option->name, option->value);
    }
    printf(" [options]\n");
    if (command->details) printf("\n%s\n", command->details);
    printf("\nOptions:\n");
    for (int index = 0; index < list.count; index++) print_option(list.options[index]);
    print_option(&(mx_option){.name = "help", .letter = 'h', .help = "print this help"});
    printf("\nExample:\n");
    for (const char *line = command->example; *line;) {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}
