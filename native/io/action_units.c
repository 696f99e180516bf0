#include "io/action_units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_CHOICES = 16 };
static const char DIGITS[] = "0123456789";

/* The units between two plus signs: "4", "4?" or "(R6 or R12)". */
typedef struct {
    int numbers[MAX_CHOICES];
    int count;
    bool doubted, remarked;
    bool open; /* an "or" awaits its next choice */
} unit_term;

static void end_term(unit_term *term, mx_action_units *units) {
    bool certain = !term->doubted && !term->remarked;
    /* "L12 or R12" leaves only the side in doubt. */
    for (int index = 1; index < term->count; index++)
        certain &= term->numbers[index] == term->numbers[0];
    for (int index = 0; index < term->count; index++) {
        uint8_t *state = &units->states[term->numbers[index]];
        if (*state != MX_UNIT_PRESENT) *state = certain ? MX_UNIT_PRESENT : MX_UNIT_UNKNOWN;
    }
    /* A question mark on its own is a movement that the coder could not name. */
    for (int number = 0; term->doubted && term->count == 0 && number < MX_ACTION_UNIT_NUMBERS;
         number++)
        if (units->states[number] == MX_UNIT_ABSENT) units->states[number] = MX_UNIT_UNKNOWN;
    *term = (unit_term){0};
}

/* Reads the number of a unit. Returns what follows, or NULL. */
static const char *read_number(const char *text, unit_term *term, mx_action_units *units) {
    if (strspn(text, DIGITS) > 2) return NULL;
    if (!term->open && term->count > 0) end_term(term, units);
    if (term->count == MAX_CHOICES) return NULL;
    char *end;
    term->numbers[term->count++] = (int)strtol(text, &end, 10);
    term->open = false;
    /* A column of numbers that has gaps is saved as decimals. */
    return strcmp(end, ".0") == 0 ? end + 2 : end;
}

/* A side, a strength, "AU", "or", or a coder's remark, such as "ref" for a unit that was there
 * before the movement. Returns what follows. */
static const char *read_word(const char *text, unit_term *term) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length])) length++;
    if (length == 2 && strncasecmp(text, "or", 2) == 0)
        term->open = true;
    else if (length > 1 && strspn(text, "AUDLRaudlr") < length)
        term->remarked = true;
    return text + length;
}

/* Returns what follows the sign, word or number at `text`, or NULL. */
static const char *read_token(const char *text, unit_term *term, mx_action_units *units) {
    if (isdigit((unsigned char)*text)) return read_number(text, term, units);
    if (isalpha((unsigned char)*text)) return read_word(text, term);
    if (strchr("+,;&", *text))
        end_term(term, units);
    else if (*text == '?')
        term->doubted = true;
    else if (*text == '/') /* between units, as in 23/24, or between strengths, as in 4A/B */
        term->open |= isdigit((unsigned char)text[1 + strspn(text + 1, " AULR")]) != 0;
    else if (!strchr(" \t()_*", *text))
        return NULL;
    return text + 1;
}

bool mx_action_units_parse(const char *text, mx_action_units *units, mx_error *error) {
    memset(units->states, text[strspn(text, " ?")] ? MX_UNIT_ABSENT : MX_UNIT_UNKNOWN,
           sizeof units->states);
    if (!text[strspn(text, " ?")] || strcasecmp(text, "none") == 0) return true;
    unit_term term = {0};
    const char *at = strpbrk(text, DIGITS) ? text : NULL;
    while (at && *at) at = read_token(at, &term, units);
    end_term(&term, units);
    return at || mx_fail(error, MX_ERROR_INPUT,
                         "expected action units such as \"4+L10\", \"none\" or a blank, not \"%s\"",
                         text);
}
