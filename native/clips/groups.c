#include "clips/groups.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static int compare_members(const void *first, const void *second) {
    const mx_member *a = first, *b = second;
    int order = strcmp(a->key, b->key);
    return order != 0 ? order : a->item - b->item;
}

bool mx_groups_make(mx_key_of *key_of, const void *context, int item_count, mx_groups *groups,
                    mx_error *error) {
    *groups = (mx_groups){
        .members = mx_allocate((size_t)item_count, sizeof(mx_member), error),
        .starts = mx_allocate((size_t)item_count + 1, sizeof(int), error),
    };
    if (!groups->members || !groups->starts) {
        mx_groups_free(groups);
        return false;
    }
    int kept = 0;
    for (int item = 0; item < item_count; item++) {
        const char *key = key_of(context, item);
        if (key) groups->members[kept++] = (mx_member){key, item};
    }
    qsort(groups->members, (size_t)kept, sizeof(mx_member), compare_members);
    for (int i = 0; i < kept; i++)
        if (i == 0 || strcmp(groups->members[i].key, groups->members[i - 1].key) != 0)
            groups->starts[groups->count++] = i;
    groups->starts[groups->count] = kept;
    return true;
}

void mx_groups_free(mx_groups *groups) {
    mx_free(groups->members);
    mx_free(groups->starts);
    *groups = (mx_groups){0};
}

void mx_number_items(const mx_groups *groups, int *numbers) {
    for (int group = 0; group < groups->count; group++)
        for (int i = groups->starts[group]; i < groups->starts[group + 1]; i++)
            numbers[groups->members[i].item] = group;
}
