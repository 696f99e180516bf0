/* The linker puts these in place of mx_allocate and mx_grow. */
#include "fuzz/support/fuzz.h"

#include <sanitizer/asan_interface.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
__typeof__(mx_allocate) __real_mx_allocate, __wrap_mx_allocate;
__typeof__(mx_grow) __real_mx_grow, __wrap_mx_grow;

static bool has_vector_loads;

void allow_vector_loads(bool allowed) { has_vector_loads = allowed; }

static void *guarded(uint8_t *block, size_t size) {
    if (block && !has_vector_loads) __asan_poison_memory_region(block + size, MX_ALIGNMENT);
    return block;
}

void *__wrap_mx_allocate(size_t count, size_t item_size, mx_error *error) {
    return guarded(__real_mx_allocate(count, item_size, error), count * item_size);
}

void *__wrap_mx_grow(void *block, size_t *capacity, size_t count, size_t item_size,
                     mx_error *error) {
    void *grown = __real_mx_grow(block, capacity, count, item_size, error);
    return guarded(grown, *capacity * item_size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
