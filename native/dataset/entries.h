/* A data set's rows on their way into a manifest. Each step looks at those that are still kept. */
#ifndef MX_DATASET_ENTRIES_H
#define MX_DATASET_ENTRIES_H

#include "base/text.h"
#include "dataset/kinds.h"
#include "io/manifest.h"

typedef enum {
    MX_ENTRY_KEPT,
    MX_ENTRY_UNLISTED,    /* not in the MEGC2019 list */
    MX_ENTRY_OTHER_CLASS, /* not in the classes that were asked for */
    MX_ENTRY_FAULTY,
} mx_entry_state;

typedef struct {
    mx_dataset_kind kind; /* for a row of the MEGC2019 list, that of its clip */
    int row;              /* in the sheet; 0 for a clip that is known by its folder */
    mx_entry_state state;
    mx_name subject, clip, label, aus;
    mx_name emotion;             /* the sheet's own word, which a mapping of classes leaves alone */
    const char *length;          /* "micro" or "macro" in a recording; otherwise NULL */
    mx_name folder;              /* as the data set ships */
    const char *path;            /* where it was found, or NULL */
    int64_t onset, apex, offset; /* each may be MX_NO_FRAME */
    double fps;
    bool apex_was_found;
    char note[512]; /* what was changed; for a faulty one, what is wrong */
} mx_entry;

/* Starts as all zeros. */
typedef struct {
    mx_entry *items;
    int count;
    size_t capacity;
} mx_entries;

/* A kept entry with no frame numbers. It may move when the next is added. */
mx_entry *mx_entries_add(mx_entries *entries, mx_dataset_kind kind, int row, mx_error *error);
int mx_entries_count(const mx_entries *entries, mx_entry_state state);
void mx_entries_free(mx_entries *entries);

/* Both add to the entry's note. The second also makes it faulty, and is false. */
MX_PRINTF(2) void mx_entry_note(mx_entry *entry, const char *format, ...);
bool mx_entry_fault(mx_entry *entry, const char *problem);

#endif
