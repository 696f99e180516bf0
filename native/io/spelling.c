#include "io/spelling.h"

#include "base/memory.h"
#include "cli/terminal.h"
#include "system/hash.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACCENT = -1 };

typedef struct {
    uint64_t outline;
    const mx_manifest_row *row;
} spelling;

/* Takes a letter off UTF-8 text, and gives it in ASCII if it can; other text goes byte by byte. */
static int take_plain(const unsigned char **text) {
    static const char LATIN_1[] = "aaaaaaaceeeeiiiidnooooo/ouuuuyty"; /* from U+00E0 */
    const unsigned char *at = *text;
    bool is_latin = at[0] == 0xc3 && at[1] >= 0xa0 && at[1] <= 0xbf;
    bool is_accent = at[0] == 0xcc && at[1];
    bool is_wide = at[0] == 0xef && (at[1] == 0xbc || at[1] == 0xbd) && at[2];
    *text += 1 + (is_latin || is_accent) + 2 * is_wide;
    if (is_latin) return LATIN_1[at[1] - 0xa0];
    if (is_wide) return tolower(' ' + ((at[1] & 1) << 6 | (at[2] & 0x3f)));
    return is_accent ? ACCENT : at[0];
}

static uint64_t with_byte(uint64_t hash, int byte) {
    return mx_hash_bytes(hash, &byte, sizeof byte);
}

/* Each number ends in a mark, so that 1-10 and 11-0 stay apart. */
static uint64_t with_outline(uint64_t hash, const char *name) {
    bool in_number = false, past_zeros = false;
    for (const unsigned char *at = (const unsigned char *)name; *at;) {
        int letter = take_plain(&at);
        if (in_number && !isdigit(letter)) hash = with_byte(hash, '#');
        in_number = isdigit(letter);
        past_zeros = in_number && (past_zeros || letter != '0');
        if (past_zeros || isalpha(letter) || letter > 0x7f) hash = with_byte(hash, letter);
    }
    return with_byte(in_number ? with_byte(hash, '#') : hash, '/');
}

static int compare_spellings(const void *first, const void *second) {
    const spelling *a = first, *b = second;
    if (a->outline != b->outline) return a->outline < b->outline ? -1 : 1;
    return a->row->row - b->row->row;
}

static bool check_pair(const mx_manifest_row *first, const mx_manifest_row *row, mx_error *error) {
    bool same_set = strcmp(first->dataset, row->dataset) == 0;
    if (same_set && strcmp(first->subject, row->subject) == 0) return true;
    return mx_fail(error, MX_ERROR_INPUT,
                   "the %s \"%.80s\" in row %d looks like \"%.80s\" in row %d; spell them alike if "
                   "they are one, and tell them further apart if they are two",
                   same_set ? "subject" : "dataset", same_set ? row->subject : row->dataset,
                   row->row, same_set ? first->subject : first->dataset, first->row);
}

/* Merged cells leave all but the first blank. */
static bool check_blank_set(const mx_manifest_row *first, const mx_manifest_row *row,
                            mx_error *error) {
    if (!*first->dataset == !*row->dataset) return true;
    const mx_manifest_row *blank = *row->dataset ? first : row,
                          *named = *row->dataset ? row : first;
    return mx_fail(
        error, MX_ERROR_INPUT,
        "the subject \"%.80s\" has no dataset in row %d, but has \"%.80s\" in row %d; fill "
        "in the column, as one person must not count as two",
        blank->subject, blank->row, named->dataset, named->row);
}

/* Hands `check` the neighbours among rows whose subjects look alike. */
static bool check_alike(const mx_manifest *manifest, spelling *all, bool within_sets,
                        bool (*check)(const mx_manifest_row *, const mx_manifest_row *, mx_error *),
                        mx_error *error) {
    for (int i = 0; i < manifest->count; i++) {
        const mx_manifest_row *row = &manifest->rows[i];
        uint64_t of_set = within_sets ? with_outline(0, row->dataset) : 0;
        all[i] = (spelling){with_outline(of_set, row->subject), row};
    }
    qsort(all, (size_t)manifest->count, sizeof *all, compare_spellings);
    for (int i = 1; i < manifest->count; i++)
        if (all[i - 1].outline == all[i].outline && !check(all[i - 1].row, all[i].row, error))
            return false;
    return true;
}

bool mx_check_spelling(const mx_manifest *manifest, mx_error *error) {
    spelling *all = mx_allocate((size_t)manifest->count, sizeof *all, error);
    const bool ok = all && check_alike(manifest, all, true, check_pair, error) &&
                    check_alike(manifest, all, false, check_blank_set, error);
    mx_free(all);
    return ok;
}

/* CASME II has "others", where SAMM has "other". */
static uint64_t label_outline(const char *label) {
    char stem[128];
    snprintf(stem, sizeof stem, "%s", label);
    char *plural = strrchr(stem, 's');
    if (plural && plural > stem && !plural[1 + strspn(plural + 1, " .,;!?")]) *plural = '\0';
    return with_outline(0, stem);
}

static int compare_labels(const void *first, const void *second) {
    const spelling *a = first, *b = second;
    const int order = a->outline == b->outline ? strcmp(a->row->label, b->row->label) : 0;
    return order ? order : compare_spellings(first, second);
}

bool mx_warn_of_alike_labels(const mx_manifest *manifest, mx_error *error) {
    spelling *all = mx_allocate((size_t)manifest->count, sizeof *all, error);
    if (!all) return false;
    for (int i = 0; i < manifest->count; i++)
        all[i] = (spelling){label_outline(manifest->rows[i].label), &manifest->rows[i]};
    qsort(all, (size_t)manifest->count, sizeof *all, compare_labels);
    for (int i = 1, first = 0; i < manifest->count; i++) {
        const mx_manifest_row *row = all[i].row;
        if (all[i].outline != all[first].outline)
            first = i;
        else if (strcmp(row->label, all[i - 1].row->label) != 0)
            mx_note("Warning: the label \"%.80s\" in row %d looks like \"%.80s\" in row %d, but "
                    "they count as two; spell them alike if they are one",
                    row->label, row->row, all[first].row->label, all[first].row->row);
    }
    mx_free(all);
    return true;
}
