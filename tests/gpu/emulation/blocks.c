/* Runs a grid, block by block. Where threads wait for each other, each has a stack of its own, and
 * runs alone from one barrier to the next. */
#include "gpu/emulation/emulation.h"
#include "gpu/emulation/hardware.h"

#include <stdlib.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#else
#define __sanitizer_start_switch_fiber(state, bottom, size) (void)(state)  /* NOLINT */
#define __sanitizer_finish_switch_fiber(state, bottom, size) (void)(state) /* NOLINT */
#endif

mx_emulated_place mx_here;

/* ---- Shared memory ---- */

enum { MOST_ARRAYS = 32, SHARED_LIMIT_BYTES = 48 << 10, BANKS_BYTES = 128 };

typedef struct {
    const void *key;
    char *memory;
    size_t bytes;
} shared_array;

static shared_array arrays[MOST_ARRAYS]; /* of this launch */
static int array_count;

void *mx_shared_memory(const void *key, size_t bytes) {
    size_t total = bytes;
    for (int i = 0; i < array_count; i++) {
        if (arrays[i].key == key) return arrays[i].memory;
        total += arrays[i].bytes;
    }
    if (total > SHARED_LIMIT_BYTES) mx_emulated_fault("too much shared memory");
    void *memory;
    if (array_count == MOST_ARRAYS || posix_memalign(&memory, BANKS_BYTES, bytes)) abort();
    arrays[array_count++] = (shared_array){key, memory, bytes};
    return memset(memory, 0xff, bytes);
}

bool mx_is_shared(const void *address, size_t bytes) {
    for (int i = 0; i < array_count; i++)
        if ((uintptr_t)address - (uintptr_t)arrays[i].memory <= arrays[i].bytes - bytes)
            return true;
    return false;
}

/* ---- Threads ---- */

enum { MOST_THREADS = 1024, STACK_BYTES = 64 << 10, HAS_ENDED = -1 };

typedef struct {
    ucontext_t context;
    const void *stack;
    size_t stack_bytes;
    int line; /* of the barrier at which it waits */
} fiber;

static fiber scheduler, fibers[MOST_THREADS];
static const mx_emulated_kernel *running;
static const void *given;

static void note_arrival(void *state, const fiber *at) {
    const void *bottom = NULL;
    size_t size = 0;
    __sanitizer_finish_switch_fiber(state, &bottom, &size);
    if (at == &scheduler) return;
    scheduler.stack = bottom;
    scheduler.stack_bytes = size;
}

static void switch_fiber(fiber *from, fiber *to) {
    void *state = NULL;
    __sanitizer_start_switch_fiber(&state, to->stack, to->stack_bytes);
    swapcontext(&from->context, &to->context);
    note_arrival(state, from);
}

void mx_emulated_barrier(int line) {
    if (running->kind == ALONE) {
        mx_emulated_fault("a barrier in a kernel of the kind ALONE");
        return;
    }
    fibers[mx_here.thread].line = line;
    switch_fiber(&fibers[mx_here.thread], &scheduler);
}

static void serve_blocks(void) {
    note_arrival(NULL, NULL);
    for (;;) {
        running->run(given);
        mx_emulated_barrier(HAS_ENDED);
    }
}

static fiber *fiber_of(int thread) {
    fiber *own = &fibers[thread];
    if (own->stack) return own;
    void *stack = malloc(STACK_BYTES); /* it lasts as long as the program */
    if (!stack || getcontext(&own->context)) abort();
    own->stack = own->context.uc_stack.ss_sp = stack;
    own->stack_bytes = own->context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&own->context, serve_blocks, 0);
    own->context.uc_stack.ss_size = 0; /* else AddressSanitizer wipes it at every switch */
    return own;
}

static int in_order(int turn, int count) {
    enum { PRIME = 1000003 };
    if (mx_emulated.order == MX_SCATTERED) return (int)((turn + 2) * (int64_t)PRIME % count);
    return mx_emulated.order == MX_DESCENDING ? count - 1 - turn : turn;
}

/* Returns whether all have ended. */
static bool run_to_barrier(void) {
    for (int turn = 0; turn < mx_here.threads; turn++) {
        mx_here.thread = in_order(turn, mx_here.threads);
        if (running->kind == ALONE)
            running->run(given);
        else
            switch_fiber(&scheduler, fiber_of(mx_here.thread));
    }
    if (running->kind == ALONE) return true;
    for (int thread = 1; thread < mx_here.threads; thread++) {
        if (fibers[thread].line == fibers[0].line) continue;
        mx_emulated_fault("a block's threads wait at different barriers");
        abort(); /* their stacks cannot be unwound */
    }
    return fibers[0].line == HAS_ENDED;
}

static int threads_of(const mx_emulated_kernel *kernel) {
    if (kernel->kind == WARPS) return kernel->threads / MX_LANE_COPIES;
    const int fewer = mx_emulated.team_threads;
    return kernel->kind == TEAM && fewer > 0 ? fewer : kernel->threads;
}

void mx_run_grid(const mx_emulated_kernel *kernel, mx_grid grid, const void *arguments) {
    static const int lane_orders[] = {
        [MX_ASCENDING] = 0, [MX_DESCENDING] = 31, [MX_SCATTERED] = 21};
    running = kernel;
    given = arguments;
    const int blocks = grid.x * grid.y * grid.folds;
    for (int turn = 0; turn < blocks; turn++) {
        const int block = in_order(turn, blocks);
        mx_here = (mx_emulated_place){.threads = threads_of(kernel),
                                      .block_x = block % grid.x,
                                      .block_y = block / grid.x % grid.y,
                                      .fold = block / grid.x / grid.y,
                                      .blocks_x = grid.x,
                                      .lane_order = lane_orders[mx_emulated.order]};
        for (int i = 0; i < array_count; i++) memset(arrays[i].memory, 0xff, arrays[i].bytes);
        while (!run_to_barrier()) continue;
        if (!mx_copies_are_done()) mx_emulated_fault("a block ended with copies under way");
    }
    while (array_count > 0) free(arrays[--array_count].memory);
}
