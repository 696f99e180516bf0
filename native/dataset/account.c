#include "dataset/outputs.h"

#include "base/memory.h"
#include "cli/terminal.h"
#include "clips/groups.h"
#include "clips/labels.h"

void mx_print_notes(const mx_entries *entries, const char *sheet) {
    for (int i = 0; i < entries->count; i++) {
        const mx_entry *entry = &entries->items[i];
        bool faulty = entry->state == MX_ENTRY_FAULTY;
        if (!*entry->note || (!faulty && entry->state != MX_ENTRY_KEPT)) continue;
        mx_name row = entry->row > 0 ? mx_name_of(", row %d", entry->row) : (mx_name){0};
        mx_name found = mx_name_of("; found the apex at %lld", (long long)entry->apex);
        mx_note("%s: %s%s: %s%s", faulty ? "microexpr" : "Note",
                entry->row > 0 ? sheet : entry->path, row.text, entry->note,
                entry->apex_was_found ? found.text : "");
    }
}

typedef struct {
    const mx_entries *entries;
    mx_entry_state state;
} entries_in_state;

static const char *label_of(const void *context, int item) {
    const entries_in_state *some = context;
    const mx_entry *entry = &some->entries->items[item];
    return entry->state == some->state ? entry->label.text : NULL;
}

/* Ends a line with "88 negative, 32 positive". */
static bool print_labels(const mx_entries *entries, mx_entry_state state, mx_error *error) {
    mx_groups labels;
    if (!mx_groups_make(label_of, &(entries_in_state){entries, state}, entries->count, &labels,
                        error))
        return false;
    for (int label = 0; label < labels.count; label++) {
        printf("%s%d ", label > 0 ? ", " : "", labels.starts[label + 1] - labels.starts[label]);
        mx_print_text(stdout, mx_group_key(&labels, label));
    }
    putchar('\n');
    mx_groups_free(&labels);
    return true;
}

static bool print_left_out(const mx_entries *entries, mx_entry_state state, const char *reason,
                           mx_error *error) {
    int count = mx_entries_count(entries, state);
    if (count == 0) return true;
    printf("Left out %d %s: ", count, reason);
    return print_labels(entries, state, error);
}

static bool print_totals(const mx_entries *entries, const char *manifest_path, mx_error *error) {
    mx_name *names = mx_allocate((size_t)entries->count, sizeof *names, error);
    if (!names) return false;
    int count = 0;
    for (const mx_entry *entry = entries->items; entry < entries->items + entries->count; entry++)
        if (entry->state == MX_ENTRY_KEPT)
            names[count++] = mx_name_of("%d/%s", entry->kind, entry->subject.text);
    int subjects = mx_sort_unique_names(names, count);
    mx_free(names);
    printf("Wrote %d row%s of %d subject%s to ", count, mx_plural(count), subjects,
           mx_plural(subjects));
    mx_print_text(stdout, manifest_path);
    printf(": ");
    return print_labels(entries, MX_ENTRY_KEPT, error);
}

static void print_apexes(const mx_entries *entries) {
    int given = 0, found = 0, blank = 0;
    for (const mx_entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (entry->state != MX_ENTRY_KEPT) continue;
        found += entry->apex_was_found;
        blank += entry->apex == MX_NO_FRAME;
        given += entry->apex != MX_NO_FRAME && !entry->apex_was_found;
    }
    printf("Apexes: %d from the sheet, %d found by microexpr", given, found);
    if (blank > 0) printf(", %d left blank, to be found when the clips are read", blank);
    putchar('\n');
}

bool mx_print_account(const mx_entries *entries, const char *manifest_path, mx_error *error) {
    if (!print_totals(entries, manifest_path, error)) return false;
    print_apexes(entries);
    int faulty = mx_entries_count(entries, MX_ENTRY_FAULTY);
    if (faulty > 0) printf("Left out %d that cannot be used\n", faulty);
    return print_left_out(entries, MX_ENTRY_UNLISTED, "not in the MEGC2019 list", error) &&
           print_left_out(entries, MX_ENTRY_OTHER_CLASS, "of other classes", error);
}
