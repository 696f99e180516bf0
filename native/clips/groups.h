/* Sorts items into groups of equal text: clips by subject, by label or by data set. */
#ifndef MX_CLIPS_GROUPS_H
#define MX_CLIPS_GROUPS_H

#include "base/error.h"

typedef struct {
    const char *key;
    int item;
} mx_member;

/* Groups are in the order of strcmp, and each one's members in that of their items. */
typedef struct {
    int count;
    mx_member *members;
    int *starts; /* of each group in `members`, then the number of items */
} mx_groups;

/* The text must outlive the groups. NULL leaves the item out. */
typedef const char *mx_key_of(const void *context, int item);

bool mx_groups_make(mx_key_of *key_of, const void *context, int item_count, mx_groups *groups,
                    mx_error *error);
void mx_groups_free(mx_groups *groups);
/* Writes the number of its group for each item that has one. */
void mx_number_items(const mx_groups *groups, int *numbers);

static inline const char *mx_group_key(const mx_groups *groups, int group) {
    return groups->members[groups->starts[group]].key;
}

#endif
