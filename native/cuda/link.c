#include "cuda/link.h"

#include "base/memory.h"

enum { LEAST_CAPABILITY = 75 };
/* CUDA takes small blocks from pages of this size, and rounds large ones up to them. */
static const size_t PAGE_BYTES = (size_t)2 << 20;
/* For graphs, the threads' stacks and the pages that are only partly used. */
static const size_t SPARE_BYTES = (size_t)64 << 20;

static bool check_facts(const mx_link *link, mx_error *error) {
    const mx_card_facts *facts = &link->facts;
    if (facts->driver_version == 0)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "--device cuda needs NVIDIA's driver, and none was found; install it, or "
                       "use --device cpu");
    if (facts->driver_version / 1000 < facts->runtime_version / 1000)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "this build needs a driver for CUDA %d, but this one is for CUDA %d; update "
                       "it, or build with an older toolkit",
                       facts->runtime_version / 1000, facts->driver_version / 1000);
    if (!mx_link_check(link, error)) return false;
    if (facts->card_count == 0)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "--device cuda found no card; look at nvidia-smi and CUDA_VISIBLE_DEVICES, "
                       "or use --device cpu");
    return facts->capability >= LEAST_CAPABILITY ||
           mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "expected a card of compute capability 7.5 or more, but the %s has %d.%d; use "
                   "--device cpu",
                   facts->name, facts->capability / 10, facts->capability % 10);
}

bool mx_link_open(const mx_runtime *runtime, mx_link *link, mx_error *error) {
    *link = (mx_link){0};
    if (runtime->signature != MX_RUNTIME_SIGNATURE)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "the CUDA module is from another build than the program; run `npm run "
                       "build`, or build all of CMake's targets");
    link->runtime = runtime;
    link->status = runtime->survey(&link->facts);
    if (!check_facts(link, error)) return false;
    link->status = runtime->open();
    return mx_link_check(link, error);
}

void mx_link_close(mx_link *link) {
    if (link->runtime) link->runtime->close();
}

bool mx_link_check(const mx_link *link, mx_error *error) {
    if (link->status == MX_CUDA_OK) return true;
    if (link->status == MX_CUDA_OUT_OF_MEMORY)
        return mx_fail(
            error, MX_ERROR_MEMORY,
            "the card ran out of memory; stop other programs on it, or use --device cpu");
    return mx_fail(error, MX_ERROR_SYSTEM,
                   "CUDA failed with error %d (%s); try again, or use --device cpu", link->status,
                   link->runtime->describe(link->status));
}

void mx_link_clear(mx_link *link, void *to, size_t bytes) {
    if (!link->status) link->status = link->runtime->clear(to, bytes);
}

void mx_link_upload(mx_link *link, void *to, const void *from, size_t bytes) {
    if (!link->status) link->status = link->runtime->upload(to, from, bytes);
}

void mx_link_download(mx_link *link, void *to, const void *from, size_t bytes) {
    if (!link->status) link->status = link->runtime->download(to, from, bytes);
}

void mx_link_launch(mx_link *link, mx_cuda_kernel kernel, mx_grid grid, const void *arguments) {
    if (!link->status) link->status = link->runtime->launch(kernel, grid, arguments);
}

void mx_link_replay(mx_link *link, void *graph) {
    if (!link->status) link->status = link->runtime->replay(graph);
}

int mx_kernel_threads(mx_cuda_kernel kernel) {
    static const int counts[] = {
#define MX_KERNEL(name, arguments, kind, threads, blocks) threads,
#include "cuda/kernels.def"
#undef MX_KERNEL
    };
    return counts[kernel];
}

size_t mx_link_room(mx_link *link) {
    size_t bytes = 0;
    if (!link->status) link->status = link->runtime->free_bytes(&bytes);
    const size_t spare = SPARE_BYTES + bytes / 20;
    return bytes > spare ? bytes - spare : 0;
}

bool mx_link_refuse(const mx_link *link, const char *what, size_t bytes, size_t room,
                    mx_error *error) {
    return mx_link_check(link, error) &&
           mx_fail(
               error, MX_ERROR_MEMORY,
               "%s needs %.0f MB of the card's memory, but the %s can spare %.0f MB; stop other "
               "programs on it, or use --device cpu",
               what, ceil((double)bytes / 1e6), link->facts.name, floor((double)room / 1e6));
}

void *mx_card_allocate(mx_card_memory *memory, size_t count, size_t item_size) {
    const size_t bytes = count * item_size;
    memory->bytes += bytes < PAGE_BYTES / 2 ? bytes : (bytes + PAGE_BYTES - 1) & ~(PAGE_BYTES - 1);
    mx_link *link = memory->link;
    if (!link || link->status || bytes == 0) return NULL;
    mx_error ignored;
    void **blocks =
        mx_grow(memory->blocks, &memory->capacity, memory->count + 1, sizeof *blocks, &ignored);
    if (blocks) memory->blocks = blocks;
    link->status =
        blocks ? link->runtime->allocate(bytes, &blocks[memory->count]) : MX_CUDA_OUT_OF_MEMORY;
    return link->status ? NULL : memory->blocks[memory->count++];
}

void *mx_card_allocate_zeros(mx_card_memory *memory, size_t count, size_t item_size) {
    void *block = mx_card_allocate(memory, count, item_size);
    if (block) mx_link_clear(memory->link, block, count * item_size);
    return block;
}

void mx_card_release(mx_card_memory *memory) {
    for (size_t i = 0; i < memory->count; i++) memory->link->runtime->release(memory->blocks[i]);
    mx_free(memory->blocks);
    *memory = (mx_card_memory){0};
}
