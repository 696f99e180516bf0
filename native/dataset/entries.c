#include "dataset/entries.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ENTRIES = 100000 }; /* the largest of these data sets has under 5,000 */

mx_entry *mx_entries_add(mx_entries *entries, mx_dataset_kind kind, int row, mx_error *error) {
    if (entries->count == MAX_ENTRIES) {
        mx_set_error(error, MX_ERROR_LIMIT, "a data set may have up to %d rows", MAX_ENTRIES);
        return NULL;
    }
    mx_entry *items = mx_grow(entries->items, &entries->capacity, (size_t)entries->count + 1,
                              sizeof *items, error);
    if (!items) return NULL;
    entries->items = items;
    items[entries->count] = (mx_entry){.kind = kind,
                                       .row = row,
                                       .onset = MX_NO_FRAME,
                                       .apex = MX_NO_FRAME,
                                       .offset = MX_NO_FRAME,
                                       .fps = mx_facts_of(kind)->fps};
    return &items[entries->count++];
}

int mx_entries_count(const mx_entries *entries, mx_entry_state state) {
    int count = 0;
    for (int i = 0; i < entries->count; i++) count += entries->items[i].state == state;
    return count;
}

void mx_entries_free(mx_entries *entries) { mx_free(entries->items); }

void mx_entry_note(mx_entry *entry, const char *format, ...) {
    if (*entry->note) strncat(entry->note, "; ", sizeof entry->note - strlen(entry->note) - 1);
    size_t used = strlen(entry->note);
    va_list values;
    va_start(values, format);
    vsnprintf(entry->note + used, sizeof entry->note - used, format, values);
    va_end(values);
}

bool mx_entry_fault(mx_entry *entry, const char *problem) {
    entry->state = MX_ENTRY_FAULTY;
    mx_entry_note(entry, "%s", problem);
    return false;
}
