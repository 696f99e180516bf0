#include "dataset/index.h"

#include "base/memory.h"
#include "dataset/naming.h"

#include <string.h>

static const char *key_of(const void *keys, int item) {
    const char *key = ((const mx_name *)keys)[item].text;
    return *key ? key : NULL;
}

bool mx_folder_index_make(mx_dataset_kind kind, mx_key_of *path_of, const void *context, int count,
                          mx_folder_index *index, mx_error *error) {
    *index = (mx_folder_index){kind, .keys = mx_allocate((size_t)count, sizeof(mx_name), error)};
    if (!index->keys) return false;
    for (int item = 0; item < count; item++) {
        const char *path = path_of(context, item);
        if (path) index->keys[item] = mx_folder_key(kind, path);
    }
    return mx_groups_make(key_of, index->keys, count, &index->groups, error);
}

void mx_folder_index_free(mx_folder_index *index) {
    mx_groups_free(&index->groups);
    mx_free(index->keys);
}

int mx_folder_index_find(const mx_folder_index *index, const mx_entry *entry,
                         const mx_member **matches) {
    const mx_groups *groups = &index->groups;
    mx_name key = mx_folder_key(index->kind, entry->folder.text);
    for (int low = 0, high = groups->count; low < high;) {
        int middle = low + (high - low) / 2, order = strcmp(key.text, mx_group_key(groups, middle));
        if (order < 0) high = middle;
        if (order > 0) low = middle + 1;
        if (order != 0) continue;
        *matches = groups->members + groups->starts[middle];
        return groups->starts[middle + 1] - groups->starts[middle];
    }
    return 0;
}
