#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const size_t MAX_BLOCK_BYTES = (size_t)1 << 30;

void *mx_allocate(size_t count, size_t item_size, mx_error *error) {
    if (item_size != 0 && count > MAX_BLOCK_BYTES / item_size) {
        mx_set_error(error, MX_ERROR_LIMIT, "%zu items of %zu bytes are over the limit of 1 GiB",
                     count, item_size);
        return NULL;
    }
    /* calloc, unlike aligned_alloc and memset, leaves pages untouched until they are used. */
    size_t bytes = count * item_size;
    uint8_t *start = calloc(1, bytes + 2 * (size_t)MX_ALIGNMENT);
    if (!start) {
        mx_set_error(error, MX_ERROR_MEMORY, "out of memory: %zu more bytes were needed", bytes);
        return NULL;
    }
    uint8_t offset = (uint8_t)(MX_ALIGNMENT - (uintptr_t)start % MX_ALIGNMENT);
    start[offset - 1] = offset;
    return start + offset;
}

void mx_free(void *block) {
    uint8_t *bytes = block;
    if (bytes) free(bytes - bytes[-1]);
}

void *mx_grow(void *block, size_t *capacity, size_t count, size_t item_size, mx_error *error) {
    if (block && count <= *capacity) return block;
    size_t wanted = *capacity + *capacity / 2;
    if (wanted < count || wanted * item_size > MAX_BLOCK_BYTES) wanted = count;
    void *grown = mx_allocate(wanted, item_size, error);
    if (!grown) return NULL;
    if (block) memcpy(grown, block, *capacity * item_size);
    mx_free(block);
    *capacity = wanted;
    return grown;
}
