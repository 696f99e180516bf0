/* The few calls of CUDA's runtime that the driver needs. A module supplies them with the kernels:
 * runtime.cu for a card, or tests/gpu/emulation for the CPU. All work goes to one stream. */
#ifndef MX_CUDA_RUNTIME_TABLE_H
#define MX_CUDA_RUNTIME_TABLE_H

#include "cuda/arguments.h"

typedef enum {
#define MX_KERNEL(name, arguments, kind, threads, blocks) MX_KERNEL_##name,
#include "cuda/kernels.def"
#undef MX_KERNEL
    MX_CUDA_KERNEL_COUNT
} mx_cuda_kernel;

/* Raise the first with any change to this file, or to what the kernels' arguments mean. The
 * second adds their sizes, which other headers have a say in. */
enum {
    MX_RUNTIME_REVISION = 1,
    MX_RUNTIME_SIGNATURE = (MX_RUNTIME_REVISION << 24) + sizeof(mx_card_lesson) +
                           sizeof(mx_card_step) + sizeof(mx_training_course) +
                           sizeof(mx_view_scratch)
#define MX_KERNEL(name, arguments, kind, threads, blocks) +sizeof(arguments)
#include "cuda/kernels.def"
#undef MX_KERNEL
};

/* Versions count as CUDA does: 13000 is 13.0. */
typedef struct {
    int driver_version; /* 0 without a driver */
    int runtime_version;
    int card_count;
    char name[256]; /* this and the rest are of the first card */
    int capability; /* 75 is 7.5 */
    int multiprocessors;
} mx_card_facts;

typedef struct {
    int x, y, folds;
} mx_grid;

/* A status is a cudaError_t. */
enum { MX_CUDA_OK = 0, MX_CUDA_OUT_OF_MEMORY = 2 };

typedef struct {
    int signature;
    const char *(*describe)(int status);
    /* Fills in as much as it can find, even if it fails. */
    int (*survey)(mx_card_facts *facts);
    int (*open)(void);
    void (*close)(void);

    /* None of these may be called during a capture. The copies return when they are done. */
    int (*free_bytes)(size_t *bytes);
    int (*allocate)(size_t bytes, void **block);
    void (*release)(void *block);
    int (*clear)(void *to, size_t bytes);
    int (*upload)(void *to, const void *from, size_t bytes);
    int (*download)(void *to, const void *from, size_t bytes);

    int (*launch)(mx_cuda_kernel kernel, mx_grid grid, const void *arguments);
    /* Between these two, launches are recorded and not run. */
    int (*begin_capture)(void);
    int (*end_capture)(void **graph);
    int (*replay)(void *graph);
    void (*drop_graph)(void *graph);
} mx_runtime;

/* The one symbol of a module. */
#define MX_RUNTIME_SYMBOL "mx_module_runtime"

#endif
