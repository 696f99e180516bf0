#include "system/inputs.h"

#include "base/memory.h"

#include <stdatomic.h>

enum { FIRST_CAPACITY = 64 };

typedef struct {
    uint64_t device, inode;
    bool is_used;
} identity;

/* A hash table with linear probing, at most half full: each of a million outputs is looked up. */
typedef struct {
    identity *slots;
    size_t count, capacity;
} identity_set;

static identity_set inputs;
static atomic_flag is_locked = ATOMIC_FLAG_INIT;

static void lock(void) {
    while (atomic_flag_test_and_set(&is_locked)) continue;
}

static identity identity_of(const struct stat *status) {
    return (identity){(uint64_t)status->st_dev, (uint64_t)status->st_ino, true};
}

/* The file's slot, or the free one where it belongs. */
static identity *slot_of(const identity_set *set, identity file) {
    size_t at = (size_t)((file.inode * 0x9E3779B97F4A7C15U) >> 32) % set->capacity;
    while (set->slots[at].is_used &&
           (set->slots[at].inode != file.inode || set->slots[at].device != file.device))
        at = (at + 1) % set->capacity;
    return &set->slots[at];
}

static void insert(identity_set *set, identity file) {
    identity *slot = slot_of(set, file);
    set->count += !slot->is_used;
    *slot = file;
}

static bool make_room(identity_set *set, mx_error *error) {
    if (set->count < set->capacity / 2) return true;
    identity_set grown = {.capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY};
    grown.slots = mx_allocate(grown.capacity, sizeof *grown.slots, error);
    if (!grown.slots) return false;
    for (size_t at = 0; at < set->capacity; at++)
        if (set->slots[at].is_used) insert(&grown, set->slots[at]);
    mx_free(set->slots);
    *set = grown;
    return true;
}

bool mx_inputs_add(const struct stat *status, mx_error *error) {
    lock();
    bool ok = make_room(&inputs, error);
    if (ok) insert(&inputs, identity_of(status));
    atomic_flag_clear(&is_locked);
    return ok;
}

bool mx_inputs_add_path(const char *path, mx_error *error) {
    struct stat status;
    return stat(path, &status) != 0 || mx_inputs_add(&status, error);
}

bool mx_inputs_hold(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    lock();
    bool found = inputs.count > 0 && slot_of(&inputs, identity_of(&status))->is_used;
    atomic_flag_clear(&is_locked);
    return found;
}
