#define MX_IN_KERNELS
#include "gpu/emulation/hardware.h"

#define MX_TEAM_ARRAY(type, name, count)                                                           \
    static char name##_key;                                                                        \
    type *name = mx_shared_memory(&name##_key, (size_t)(count) * sizeof(type))

#include "cuda/kernels/all.h"
#include "gpu/emulation/emulation.h"

#define MX_KERNEL(name, arguments, kind, threads, blocks)                                          \
    static void enter_##name(const void *given) { name(given); }                                   \
    _Static_assert(sizeof(arguments) <= 4096 && (threads) <= 1024 &&                               \
                       (threads) * (blocks) <= 1536 &&                                             \
                       ((kind) != TEAM || (threads) <= (int)MOST_MEMBERS),                         \
                   #name " is within every card's limits");
#include "cuda/kernels.def"
#undef MX_KERNEL

const mx_emulated_kernel MX_EMULATED_KERNELS[MX_CUDA_KERNEL_COUNT] = {
#define MX_KERNEL(name, arguments, kind, threads, blocks)                                          \
    {enter_##name, sizeof(arguments), kind, threads},
#include "cuda/kernels.def"
#undef MX_KERNEL
};
