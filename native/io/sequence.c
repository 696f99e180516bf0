#include "io/sequence.h"

#include "system/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 18 }; /* what an int64_t always holds */

static int compare_items(const void *first, const void *second) {
    const mx_sequence_item *left = first, *right = second;
    int order = mx_name_order(left->name, right->name);
    return order ? order : left->place - right->place;
}

/* Where a name's frame number starts. It is the first number in which the names differ, so in
 * s01_f12_cam2.png it is the 12. Names are in order, so the first and the last tell. */
static size_t find_number(const char *first, const char *last) {
    size_t at = 0;
    while (first[at] && tolower((unsigned char)first[at]) == tolower((unsigned char)last[at])) at++;
    while (at > 0 && isdigit((unsigned char)first[at - 1])) at--;
    return at;
}

/* Returns how many names, from the first, have numbers that rise. */
static int read_numbers(mx_sequence_item *items, int count) {
    size_t start = find_number(items[0].name, items[count - 1].name);
    for (int index = 0; index < count; index++) {
        const char *name = items[index].name;
        size_t digits = strlen(name) > start ? strspn(name + start, "0123456789") : 0;
        if (digits == 0 || digits > MAX_DIGITS) return index;
        items[index].number = strtoll(name + start, NULL, 10);
        if (index > 0 && items[index].number <= items[index - 1].number) return index;
    }
    return count;
}

/* By the alphabet, apex.png and offset.png would come before onset.png. */
static int stage_of(const char *name) {
    char lower[256] = {0};
    for (size_t at = 0; name[at] && at < sizeof lower - 1; at++)
        lower[at] = (char)tolower((unsigned char)name[at]);
    if (strstr(lower, "onset") || strstr(lower, "neutral") || strstr(lower, "before")) return -1;
    return strstr(lower, "offset") != NULL;
}

static int compare_stages(const void *first, const void *second) {
    const mx_sequence_item *left = first, *right = second;
    const int order = stage_of(left->name) - stage_of(right->name);
    return order ? order : compare_items(left, right);
}

static bool number_items(mx_sequence_item *items, int count, mx_error *error) {
    int numbered = read_numbers(items, count);
    if (numbered == count) return true;

    bool has_digits = false;
    for (int index = 0; index < count; index++)
        has_digits |= strpbrk(items[index].name, "0123456789") != NULL;
    if (count > 2 && has_digits)
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s and %s are not numbered as frames of one clip; keep only frames such as "
                       "img1.jpg, img2.jpg in the folder",
                       items[numbered > 0 ? numbered - 1 : 0].name,
                       items[numbered > 0 ? numbered : count - 1].name);
    qsort(items, (size_t)count, sizeof *items, compare_stages);
    for (int index = 0; index < count; index++) items[index].number = index;
    return true;
}

bool mx_sequence_arrange(mx_sequence_item *items, int count, mx_error *error) {
    if (count == 0) return true;
    qsort(items, (size_t)count, sizeof *items, compare_items);
    if (!number_items(items, count, error)) return false;
    int64_t least_rise = INT64_MAX;
    for (int index = 1; index < count; index++) {
        int64_t rise = items[index].number - items[index - 1].number;
        if (rise < least_rise) least_rise = rise;
    }
    for (int index = 0; index < count; index++)
        items[index].tick = (double)(items[index].number - items[0].number) / (double)least_rise;
    return true;
}

int mx_sequence_length(const mx_sequence_item *items, int count) {
    return count == 3 && !strpbrk(items[0].name, "0123456789") && stage_of(items[0].name) < 0 &&
                   stage_of(items[1].name) == 0 && stage_of(items[2].name) > 0
               ? 2
               : count;
}
