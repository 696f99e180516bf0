#include "dataset/selection.h"

#include "dataset/index.h"

#include <string.h>

/* Whether `word` is one of the `length` bytes of words at `words`. */
static bool is_among(const char *word, const char *words, size_t length) {
    for (const char *at = words; at < words + length; at += strcspn(at, "=, ") + 1)
        if (strcspn(at, "=, ") == strlen(word) && strncmp(at, word, strlen(word)) == 0) return true;
    return false;
}

static bool map_label(mx_name *label, const char *classes) {
    for (const char *at = classes; *at; at += strcspn(at, " "), at += *at == ' ') {
        if (!is_among(label->text, at, strcspn(at, " "))) continue;
        *label = mx_name_of("%.*s", (int)strcspn(at, "= "), at);
        return true;
    }
    return false;
}

void mx_map_classes(mx_entries *entries, const char *classes) {
    for (int i = 0; i < entries->count; i++) {
        mx_entry *entry = &entries->items[i];
        /* A faulty row of a class that is not wanted is no obstacle. */
        if (entry->state == MX_ENTRY_UNLISTED || !*entry->label.text ||
            map_label(&entry->label, classes))
            continue;
        if (mx_facts_of(entry->kind)->holds_recordings)
            entry->label = mx_name_of("unclassed");
        else
            entry->state = MX_ENTRY_OTHER_CLASS;
    }
}

typedef struct {
    const mx_entries *entries;
    mx_dataset_kind kind;
} entries_of_kind;

static const char *folder_of(const void *context, int item) {
    const entries_of_kind *some = context;
    const mx_entry *entry = &some->entries->items[item];
    return entry->kind == some->kind ? entry->folder.text : NULL;
}

static bool index_entries(const mx_entries *entries, mx_dataset_kind kind, mx_folder_index *index,
                          mx_error *error) {
    return mx_folder_index_make(kind, folder_of, &(entries_of_kind){entries, kind}, entries->count,
                                index, error);
}

/* The first item that is the entry's clip, or -1. */
static int find_twin(const mx_folder_index *index, const mx_entry *entry) {
    const mx_member *matches;
    return mx_folder_index_find(index, entry, &matches) > 0 ? matches->item : -1;
}

static int count_absent(const mx_entries *list, const mx_folder_index *index) {
    int absent = 0;
    for (int i = 0; i < list->count; i++)
        absent += list->items[i].kind == index->kind && find_twin(index, &list->items[i]) < 0;
    return absent;
}

bool mx_keep_listed(mx_entries *entries, mx_dataset_kind kind, const mx_entries *list, int *absent,
                    mx_error *error) {
    mx_folder_index listed = {0}, own = {0};
    bool ok =
        index_entries(list, kind, &listed, error) && index_entries(entries, kind, &own, error);
    for (int i = 0; ok && i < entries->count; i++) {
        mx_entry *entry = &entries->items[i];
        int twin = find_twin(&listed, entry);
        if (twin >= 0)
            entry->label = list->items[twin].label;
        else if (*entry->folder.text)
            entry->state = MX_ENTRY_UNLISTED;
    }
    if (ok) *absent = count_absent(list, &own);
    mx_folder_index_free(&listed);
    mx_folder_index_free(&own);
    return ok;
}

static void copy_coding(const mx_entries *sheet, int twin, mx_entry *entry) {
    const char *name = mx_facts_of(entry->kind)->name;
    if (twin < 0) {
        mx_entry_fault(entry, mx_name_of("%s is not in the %s sheet", entry->clip.text, name).text);
        return;
    }
    const mx_entry *coded = &sheet->items[twin];
    if (*coded->note) mx_entry_note(entry, "in row %d for %s, %s", coded->row, name, coded->note);
    entry->state = coded->state;
    entry->onset = coded->onset;
    entry->apex = coded->apex;
    entry->offset = coded->offset;
    entry->aus = coded->aus;
    entry->emotion = coded->emotion;
}

bool mx_copy_coding(mx_entries *list, mx_dataset_kind kind, const mx_entries *sheet,
                    mx_error *error) {
    mx_folder_index index;
    bool ok = index_entries(sheet, kind, &index, error);
    for (int i = 0; ok && i < list->count; i++) {
        mx_entry *entry = &list->items[i];
        if (entry->kind == kind && entry->state == MX_ENTRY_KEPT)
            copy_coding(sheet, find_twin(&index, entry), entry);
    }
    mx_folder_index_free(&index);
    return ok;
}
