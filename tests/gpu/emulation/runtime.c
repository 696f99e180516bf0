/* The runtime's calls, with a card's rules. Fresh memory is full of NaNs. Under AddressSanitizer,
 * the CPU cannot touch it but through these calls. */
#include "gpu/emulation/emulation.h"
#include "gpu/emulation/hardware.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes) ((void)(address), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes) ((void)(address), (void)(bytes))
#endif

enum { FAULT = 700, MOST_BLOCKS = 1024, MOST_LAUNCHES = 512, MOST_GRID_SIDE = 65535 };

#define SMALL_CARD                                                                                 \
    {.facts = {13000, 13000, 1, "emulated card", 90, 2},                                           \
     .memory_bytes = (size_t)1 << 30,                                                              \
     .team_threads = 3,                                                                            \
     .skipped_kernel = -1}

mx_emulated_card mx_emulated = SMALL_CARD;

typedef struct {
    char *memory;
    size_t bytes;
} block;

typedef struct {
    mx_cuda_kernel kernel;
    mx_grid grid;
    void *arguments;
} recorded_launch;

typedef struct {
    recorded_launch launches[MOST_LAUNCHES];
    int count;
} graph;

static block blocks[MOST_BLOCKS];
static int block_count;
static graph *captured;
static const char *fault;
static bool is_open;

void mx_reset_emulation(void) {
    mx_emulated = (mx_emulated_card)SMALL_CARD;
    fault = NULL;
}

void mx_emulated_fault(const char *what) {
    if (!fault) fprintf(stderr, "The emulated card met %s\n", what);
    if (!fault) fault = what;
}

static int status(void) { return fault ? FAULT : MX_CUDA_OK; }

static bool require(bool condition, const char *otherwise) {
    if (!condition) mx_emulated_fault(otherwise);
    return !fault;
}

static bool may_call(void) {
    if (mx_emulated.failing_call == 1) fault = "a fault that a test asked for";
    if (mx_emulated.failing_call > 0) mx_emulated.failing_call--;
    return require(is_open, "a call without a stream");
}

static bool may_call_outside_capture(void) {
    return may_call() && require(!captured, "a call that is illegal during a capture");
}

static bool is_on_card(const void *address, size_t bytes) {
    for (const block *each = blocks; each < blocks + block_count; each++) {
        const uintptr_t offset = (uintptr_t)address - (uintptr_t)each->memory;
        if (offset < each->bytes && bytes <= each->bytes - offset) return true;
    }
    return false;
}

static void show_memory(bool shows) {
    for (const block *each = blocks; each < blocks + block_count; each++) {
        if (shows) ASAN_UNPOISON_MEMORY_REGION(each->memory, each->bytes);
        if (!shows) ASAN_POISON_MEMORY_REGION(each->memory, each->bytes);
    }
}

static const char *describe(int code) { return code == FAULT ? fault : "out of memory"; }

static int survey(mx_card_facts *facts) {
    *facts = mx_emulated.facts;
    return status();
}

static int open_stream(void) {
    mx_list_half_values();
    is_open = true;
    return status();
}

static void close_stream(void) { is_open = false; }

static int free_bytes(size_t *bytes) {
    if (may_call_outside_capture()) *bytes = mx_emulated.memory_bytes - mx_emulated.used_bytes;
    return status();
}

static int allocate(size_t bytes, void **memory) {
    if (!may_call_outside_capture()) return FAULT;
    if (mx_emulated.used_bytes + bytes > mx_emulated.memory_bytes || block_count == MOST_BLOCKS ||
        posix_memalign(memory, 256, bytes))
        return MX_CUDA_OUT_OF_MEMORY;
    blocks[block_count++] = (block){memset(*memory, 0xff, bytes), bytes};
    mx_emulated.used_bytes += bytes;
    ASAN_POISON_MEMORY_REGION(*memory, bytes);
    return MX_CUDA_OK;
}

static void release(void *memory) {
    block *found = blocks;
    while (found < blocks + block_count && found->memory != memory) found++;
    require(!captured, "a release during a capture");
    if (found == blocks + block_count) abort();
    mx_emulated.used_bytes -= found->bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory, found->bytes);
    free(memory);
    *found = blocks[--block_count];
}

/* `from` is NULL for zeros. `far` is the one that must be on the card. */
static int transfer(void *to, const void *from, size_t bytes, const void *far) {
    if (!may_call_outside_capture() ||
        !require(is_on_card(far, bytes) && !is_on_card(far == to ? from : to, 1),
                 "a copy with an illegal address"))
        return FAULT;
    show_memory(true);
    if (from) memcpy(to, from, bytes);
    if (!from) memset(to, 0, bytes);
    show_memory(false);
    return MX_CUDA_OK;
}

static int clear(void *to, size_t bytes) { return transfer(to, NULL, bytes, to); }
static int upload(void *to, const void *from, size_t bytes) {
    return transfer(to, from, bytes, to);
}
static int download(void *to, const void *from, size_t bytes) {
    return transfer(to, from, bytes, from);
}

/* These are the only pointers that reach a kernel from other memory than its arguments. */
static void check_clips(const mx_card_batch *batch) {
    for (int fold = 0; fold < batch->folds; fold++)
        for (int sample = 0; sample < batch->steps[fold].count; sample++)
            require(is_on_card(batch->lessons[fold * batch->max_batch + sample].lesson.view.clip,
                               sizeof(mx_packed)),
                    "a clip in the CPU's memory");
}

static int run(const recorded_launch *launches, int count) {
    show_memory(true);
    for (const recorded_launch *next = launches; next < launches + count && !fault; next++) {
        if (next->kernel == MX_KERNEL_make_views)
            check_clips(&((const mx_view_arguments *)next->arguments)->batch);
        if ((int)next->kernel != mx_emulated.skipped_kernel)
            mx_run_grid(&MX_EMULATED_KERNELS[next->kernel], next->grid, next->arguments);
    }
    show_memory(false);
    return status();
}

static int launch(mx_cuda_kernel kernel, mx_grid grid, const void *arguments) {
    if (!may_call() || !require(grid.x > 0 && grid.y > 0 && grid.folds > 0 &&
                                    grid.y <= MOST_GRID_SIDE && grid.folds <= MOST_GRID_SIDE,
                                "an illegal grid"))
        return FAULT;
    if (grid.folds > mx_emulated.most_folds) mx_emulated.most_folds = grid.folds;
    if (!captured) return run(&(recorded_launch){kernel, grid, (void *)arguments}, 1);
    const size_t bytes = MX_EMULATED_KERNELS[kernel].argument_bytes;
    void *kept = malloc(bytes);
    if (!kept || captured->count == MOST_LAUNCHES) abort();
    captured->launches[captured->count++] =
        (recorded_launch){kernel, grid, memcpy(kept, arguments, bytes)};
    return MX_CUDA_OK;
}

static int begin_capture(void) {
    if (!may_call_outside_capture()) return FAULT;
    captured = calloc(1, sizeof *captured);
    mx_emulated.graphs++;
    return captured ? MX_CUDA_OK : MX_CUDA_OUT_OF_MEMORY;
}

static void drop_graph(void *dropped) {
    graph *own = dropped;
    for (int i = 0; i < own->count; i++) free(own->launches[i].arguments);
    free(own);
    mx_emulated.graphs--;
}

static int end_capture(void **made) {
    if (!captured) abort();
    if (may_call())
        *made = captured;
    else
        drop_graph(captured);
    captured = NULL;
    return status();
}

static int replay(void *replayed) {
    const graph *own = replayed;
    mx_emulated.replays++;
    return may_call_outside_capture() ? run(own->launches, own->count) : FAULT;
}

mx_runtime mx_module_runtime = {
    .signature = MX_RUNTIME_SIGNATURE,
    .describe = describe,
    .survey = survey,
    .open = open_stream,
    .close = close_stream,
    .free_bytes = free_bytes,
    .allocate = allocate,
    .release = release,
    .clear = clear,
    .upload = upload,
    .download = download,
    .launch = launch,
    .begin_capture = begin_capture,
    .end_capture = end_capture,
    .replay = replay,
    .drop_graph = drop_graph,
};
