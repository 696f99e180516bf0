/* A CUDA card on the CPU, for tests. It runs the real kernels, and refuses what a card would. */
#ifndef MX_TESTS_GPU_EMULATION_H
#define MX_TESTS_GPU_EMULATION_H

#include "cuda/runtime.h"

/* Of blocks, of the threads between two barriers, and of lanes. No result may depend on it. */
typedef enum { MX_ASCENDING, MX_DESCENDING, MX_SCATTERED } mx_emulated_order;

typedef struct {
    /* For tests to set. */
    mx_card_facts facts;
    size_t memory_bytes;
    mx_emulated_order order;
    int team_threads;   /* fewer than a card's are quicker; 0 for as many */
    int skipped_kernel; /* it does nothing; -1 for none */
    int failing_call;   /* counts down the calls that can fail; the one that finds 1 does */

    /* For tests to read. */
    size_t used_bytes;
    int graphs, replays;
    int most_folds; /* of any launch */
} mx_emulated_card;

extern mx_emulated_card mx_emulated;
extern mx_runtime mx_module_runtime;

/* Back to a small card that works. */
void mx_reset_emulation(void);

/* ---- Between the emulation's own files ---- */

typedef enum { ALONE, TEAM, WARPS } mx_kernel_kind;

typedef struct {
    void (*run)(const void *arguments);
    size_t argument_bytes;
    mx_kernel_kind kind;
    int threads;
} mx_emulated_kernel;

extern const mx_emulated_kernel MX_EMULATED_KERNELS[MX_CUDA_KERNEL_COUNT];

void mx_run_grid(const mx_emulated_kernel *kernel, mx_grid grid, const void *arguments);
/* Makes this and every later call fail, as after an illegal access on a card. */
void mx_emulated_fault(const char *what);

#endif
