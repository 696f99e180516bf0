#include "io/action_units.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_CHOICES = 16 };

/* The units between two plus signs: "4", "4?" or "(R6 or R12)". */
typedef struct {
    int numbers[MAX_CHOICES];
    int count;
    bool doubted;
    bool open; /* an "or" awaits its next choice */
} unit_term;

static void end_term(unit_term *term, mx_action_units *units) {
    bool certain = !term->doubted;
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

/* Reads such as "AU12", "R12B" or "A1": FACS puts the side before the number, and the strength
 * after. Returns what follows, or NULL. */
static const char *read_unit(const char *text, unit_term *term, mx_action_units *units) {
    static const char PREFIX_LETTERS[] = "AUDMLRTBSauldmrtbs", SUFFIX_LETTERS[] = "ABCDELRabcdelr";
    text += strspn(text, PREFIX_LETTERS);
    text += strspn(text, " _");
    size_t digits = strspn(text, "0123456789");
    if (digits < 1 || digits > 2) return NULL;
    if (!term->open && term->count > 0) end_term(term, units);
    if (term->count == MAX_CHOICES) return NULL;
    char *end;
    term->numbers[term->count++] = (int)strtol(text, &end, 10);
    term->open = false;
    /* A column of numbers that has gaps is saved as decimals. */
    if (strcmp(end, ".0") == 0) return end + 2;
    return end + strspn(end, SUFFIX_LETTERS);
}

/* Returns what follows the sign, word or unit at `text`, or NULL. */
static const char *read_token(const char *text, unit_term *term, mx_action_units *units) {
    if (strchr(" \t()", *text)) return text + 1;
    if (strchr("+,;&", *text)) {
        end_term(term, units);
        return text + 1;
    }
    if (*text == '?') {
        term->doubted = true;
        return text + 1;
    }
    if (*text == '/' || strncasecmp(text, "or", 2) == 0) {
        term->open = true;
        return term->count > 0 ? text + (*text == '/' ? 1 : 2) : NULL;
    }
    return read_unit(text, term, units);
}

bool mx_action_units_parse(const char *text, mx_action_units *units, mx_error *error) {
    memset(units->states, MX_UNIT_ABSENT, sizeof units->states);
    if (strcasecmp(text, "none") == 0) return true;
    unit_term term = {0};
    const char *at = text;
    while (at && *at) at = read_token(at, &term, units);
    bool whole = at && !term.open;
    end_term(&term, units);
    if (!whole || !strpbrk(text, "0123456789")) *units = (mx_action_units){0};
    return whole ||
           mx_fail(error, MX_ERROR_INPUT,
                   "expected action units such as \"4+L10\", \"none\" or a blank, not \"%s\"",
                   text);
}
