#include "fuzz/support/fuzz.h"

#include "dataset/naming.h"
#include "dataset/selection.h"
#include "dataset/sources.h"

static void check_entry(const mx_entry *entry) {
    if (entry->state == MX_ENTRY_FAULTY) require(*entry->note);
    if (entry->state != MX_ENTRY_KEPT) return;
    require(*entry->subject.text && *entry->label.text);
    require(entry->offset == MX_NO_FRAME || entry->onset < entry->offset);
    require(entry->apex == MX_NO_FRAME ||
            (entry->onset < entry->apex && entry->apex <= entry->offset));
    mx_folder_key(entry->kind, entry->folder.text);
}

/* A byte for the kind of data set, one for the number of classes, then the sheet. */
void fuzz_coding_sheet(fuzz_input input) {
    mx_dataset_kind kind = take_byte(&input) % MX_DATASET_KIND_COUNT;
    const char *classes =
        mx_facts_of(kind)->classes[take_byte(&input) % (MX_MOST_STANDARD_CLASSES + 1)];
    if (kind == MX_SMIC) return; /* it has no sheet */
    mx_entries entries = {0};
    mx_error error = {0};
    if (succeeded(mx_read_coding_sheet(kind, save_as("input.csv", input), &entries, &error),
                  &error)) {
        if (classes && kind != MX_MEGC2019) mx_map_classes(&entries, classes);
        for (int i = 0; i < entries.count; i++) check_entry(&entries.items[i]);
    }
    mx_entries_free(&entries);
}
