/* Every allocation of the core goes through here. */
#ifndef MX_BASE_MEMORY_H
#define MX_BASE_MEMORY_H

#include "base/error.h"

/* A block starts on a multiple of this, and has this many spare bytes after its end, so that a
 * vector load that starts inside the block stays inside it. */
enum { MX_ALIGNMENT = 64 };

/* Zeroed memory for `count` items, or NULL with `error` set. Refuses blocks over 1 GiB. */
void *mx_allocate(size_t count, size_t item_size, mx_error *error);
void mx_free(void *block);

/* Returns a block with room for `count` items that starts with the items of `block`, which it may
 * free, and updates `*capacity`. On failure it returns NULL and leaves both as they were. */
void *mx_grow(void *block, size_t *capacity, size_t count, size_t item_size, mx_error *error);

#define MX_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
