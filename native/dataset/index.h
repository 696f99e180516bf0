/* Looks up paths by the clip that they name, however they spell it (see mx_folder_key). */
#ifndef MX_DATASET_INDEX_H
#define MX_DATASET_INDEX_H

#include "clips/groups.h"
#include "dataset/entries.h"

typedef struct {
    mx_dataset_kind kind;
    mx_name *keys;
    mx_groups groups;
} mx_folder_index;

/* `path_of` gives each item's path, or NULL to leave it out. Free the index even if this fails. */
bool mx_folder_index_make(mx_dataset_kind kind, mx_key_of *path_of, const void *context, int count,
                          mx_folder_index *index, mx_error *error);
void mx_folder_index_free(mx_folder_index *index);
/* Returns how many items are the entry's folder, and points `matches` at them. */
int mx_folder_index_find(const mx_folder_index *index, const mx_entry *entry,
                         const mx_member **matches);

#endif
