/* Compiles the allocator into a test, in place of the library's, over a calloc that can fail. */
#ifndef MX_TESTS_SUPPORT_FAILING_MEMORY_H
#define MX_TESTS_SUPPORT_FAILING_MEMORY_H

#include "support/test.h"

#include <stdlib.h>

static struct {
    int calls, live_blocks;
    int failing_call; /* counts from 1; 0 for none */
} heap;

static void *calloc_or_fail(size_t count, size_t size) {
    if (++heap.calls == heap.failing_call) return NULL;
    heap.live_blocks++;
    return calloc(count, size);
}

static void free_and_count(void *block) {
    heap.live_blocks--;
    free(block);
}

#define calloc calloc_or_fail
#define free free_and_count
#include "base/memory.c" /* NOLINT(bugprone-suspicious-include) */
#undef calloc
#undef free

/* Does some work, and frees what it made. */
typedef bool fallible_work(const void *context, mx_error *error);

/* Runs the work with its first allocation failing, then its second, and so on until it is done.
 * Each failure must come back as one of memory, and leave no block behind. */
static inline void fail_each_allocation(fallible_work *work, const void *context) {
    const int live_before = heap.live_blocks;
    for (int failing = 1;; failing++) {
        mx_error error = {0};
        heap.calls = 0;
        heap.failing_call = failing;
        const bool ok = work(context, &error), was_refused = heap.calls >= failing;
        heap.failing_call = 0;
        if (heap.live_blocks != live_before)
            fail_msg("allocation %d: %d blocks leak", failing, heap.live_blocks - live_before);
        if (ok == was_refused || (!ok && error.status != MX_ERROR_MEMORY))
            fail_msg("allocation %d of %d: %s", failing, heap.calls,
                     ok ? "no error" : error.message);
        if (!ok) continue;
        assert_true(failing > 1);
        print_message("%d allocations\n", heap.calls);
        return;
    }
}

#endif
