/* The module for real cards: the kernels, and the runtime's calls. */
#define MX_IN_KERNELS
#include <cuda_runtime.h>

#include "cuda/kernels/hardware.cuh"

#include "cuda/kernels/all.h"
#include "cuda/runtime.h"

#include <stdio.h>

static_assert((int)cudaSuccess == MX_CUDA_OK &&
                  (int)cudaErrorMemoryAllocation == MX_CUDA_OUT_OF_MEMORY,
              "a status is a cudaError_t");

/* At compute capability 7.5, shared memory holds one of the large blocks, so registers abound. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define BLOCKS_TO_FIT(blocks) 1
#else
#define BLOCKS_TO_FIT(blocks) blocks
#endif

#define MX_KERNEL(name, arguments, kind, threads, blocks)                                          \
    extern "C" __global__ void __launch_bounds__(threads, BLOCKS_TO_FIT(blocks))                   \
        mx_##name(const __grid_constant__ arguments given) {                                       \
        __builtin_assume(blockDim.x == (threads));                                                 \
        name(&given);                                                                              \
    }
#include "cuda/kernels.def"
#undef MX_KERNEL

static const struct {
    const void *function;
    unsigned threads;
} KERNELS[] = {
#define MX_KERNEL(name, arguments, kind, threads, blocks) {(const void *)mx_##name, threads},
#include "cuda/kernels.def"
#undef MX_KERNEL
};

static cudaStream_t stream;

static const char *describe(int status) { return cudaGetErrorString((cudaError_t)status); }

static int survey(mx_card_facts *facts) {
    facts->runtime_version = CUDART_VERSION;
    cudaError_t status = cudaDriverGetVersion(&facts->driver_version);
    if (!status) status = cudaGetDeviceCount(&facts->card_count);
    if (status == cudaErrorNoDevice) return cudaSuccess;
    if (status || facts->card_count == 0) return status;
    cudaDeviceProp card;
    status = cudaGetDeviceProperties(&card, 0);
    if (status) return status;
    snprintf(facts->name, sizeof facts->name, "%s", card.name);
    facts->capability = 10 * card.major + card.minor;
    facts->multiprocessors = card.multiProcessorCount;
    return cudaSuccess;
}

/* Asking about a kernel loads it, so a card that has no code for it is refused here. */
static int open_stream(void) {
    for (const auto &kernel : KERNELS) {
        cudaFuncAttributes attributes;
        const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel.function);
        if (status) return status;
    }
    return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
}

static void close_stream(void) {
    if (stream) cudaStreamDestroy(stream);
    stream = nullptr;
}

static int free_bytes(size_t *bytes) {
    size_t total;
    return cudaMemGetInfo(bytes, &total);
}

static int allocate(size_t bytes, void **block) { return cudaMalloc(block, bytes); }

static void release(void *block) {
    cudaStreamSynchronize(stream);
    cudaFree(block);
}

static int clear(void *to, size_t bytes) { return cudaMemsetAsync(to, 0, bytes, stream); }

static int copy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    const cudaError_t status = cudaMemcpyAsync(to, from, bytes, kind, stream);
    return status ? status : cudaStreamSynchronize(stream);
}

static int upload(void *to, const void *from, size_t bytes) {
    return copy(to, from, bytes, cudaMemcpyHostToDevice);
}

static int download(void *to, const void *from, size_t bytes) {
    return copy(to, from, bytes, cudaMemcpyDeviceToHost);
}

static int launch(mx_cuda_kernel kernel, mx_grid grid, const void *arguments) {
    void *list[] = {const_cast<void *>(arguments)};
    return cudaLaunchKernel(KERNELS[kernel].function, dim3(grid.x, grid.y, grid.folds),
                            dim3(KERNELS[kernel].threads), list, 0, stream);
}

static int begin_capture(void) {
    return cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
}

static int end_capture(void **graph) {
    cudaGraph_t captured;
    cudaGraphExec_t ready;
    cudaError_t status = cudaStreamEndCapture(stream, &captured);
    if (status) return status;
    status = cudaGraphInstantiateWithFlags(&ready, captured, 0);
    cudaGraphDestroy(captured);
    if (!status) *graph = ready;
    return status;
}

static int replay(void *graph) { return cudaGraphLaunch((cudaGraphExec_t)graph, stream); }

static void drop_graph(void *graph) { cudaGraphExecDestroy((cudaGraphExec_t)graph); }

extern "C" {
__attribute__((visibility("default"))) mx_runtime mx_module_runtime = {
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
}
