#include "backbones/onnx.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <onnxruntime_c_api.h>
#include <stdlib.h>
#include <string.h>

/* ONNX Runtime 1.18 has all that is called here, and later releases serve its interface. */
enum { INTERFACE_VERSION = 18 };

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
/* ONNX Runtime loses 32 bytes, once, as it asks what the processor can do. */
const char *__lsan_default_suppressions(void) { return "leak:cpuinfo_x86_linux_init"; }
const char *__lsan_default_options(void) { return "print_suppressions=0"; }
#endif

struct mx_onnx {
    const OrtApi *api;
    OrtEnv *environment; /* the library keeps one, and counts its users */
    OrtSession *session;
    OrtMemoryInfo *memory;
    OrtAllocator *allocator;
    char *input_name, *output_name;
    mx_onnx_shape shape;
};

/* The library stays loaded: it is not made to be unloaded. */
static bool load(const OrtApi **api, mx_error *error) {
    const char *chosen = getenv("MICROEXPR_ONNXRUNTIME");
    const char *path = chosen && *chosen ? chosen : MX_ONNXRUNTIME_PATH;
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const OrtApiBase *(*get_base)(void) = NULL;
    if (library) *(void **)&get_base = dlsym(library, "OrtGetApiBase");
    if (!get_base)
        return mx_fail(error, MX_ERROR_UNAVAILABLE,
                       "ONNX Runtime could not be loaded (%.300s); run `npm run build`, or set "
                       "MICROEXPR_ONNXRUNTIME to its library",
                       dlerror());
    *api = get_base()->GetApi(INTERFACE_VERSION);
    return *api ||
           mx_fail(error, MX_ERROR_UNAVAILABLE, "expected ONNX Runtime 1.%d or later, but %s is %s",
                   INTERFACE_VERSION, path, get_base()->GetVersionString());
}

static bool succeeded(const OrtApi *api, OrtStatus *status, mx_error *error) {
    if (!status) return true;
    const char *message = api->GetErrorMessage(status);
    mx_set_error(error, MX_ERROR_INPUT, "ONNX Runtime says: %.*s", (int)strcspn(message, "\n"),
                 message);
    api->ReleaseStatus(status);
    return false;
}

/* For a function that has `api` and `error`. */
#define CALL(function, ...) succeeded(api, api->function(__VA_ARGS__), error)

bool mx_onnx_probe(bool *has_cuda, mx_error *error) {
    const OrtApi *api;
    char **providers;
    int count;
    if (!load(&api, error) || !CALL(GetAvailableProviders, &providers, &count)) return false;
    *has_cuda = false;
    for (int i = 0; i < count; i++) *has_cuda |= strcmp(providers[i], "CUDAExecutionProvider") == 0;
    return CALL(ReleaseAvailableProviders, providers, count);
}

/* TF32 would round features far more coarsely than the processors that later use the model. */
static bool add_cuda(const OrtApi *api, OrtSessionOptions *options, mx_error *error) {
    const char *key = "use_tf32", *value = "0";
    OrtCUDAProviderOptionsV2 *cuda;
    if (!CALL(CreateCUDAProviderOptions, &cuda)) return false;
    bool ok = CALL(UpdateCUDAProviderOptions, cuda, &key, &value, 1) &&
              CALL(SessionOptionsAppendExecutionProvider_CUDA_V2, options, cuda);
    api->ReleaseCUDAProviderOptions(cuda);
    return ok;
}

/* Each run keeps to its caller's thread, so that the number of threads changes no feature. Weights
 * in other files would escape the hash, so they are looked for where there can be none. */
static bool open_session(mx_onnx *self, mx_bytes file, bool on_cuda, mx_error *error) {
    const OrtApi *api = self->api;
    OrtSessionOptions *options;
    if (!CALL(CreateSessionOptions, &options)) return false;
    bool ok = CALL(SetIntraOpNumThreads, options, 1) &&
              CALL(AddSessionConfigEntry, options,
                   "session.model_external_initializers_file_folder_path", "/dev/null") &&
              (!on_cuda || add_cuda(api, options, error)) &&
              CALL(CreateSessionFromArray, self->environment, file.data, file.size, options,
                   &self->session);
    api->ReleaseSessionOptions(options);
    return ok;
}

static bool check_floats(const OrtApi *api, const OrtTensorTypeAndShapeInfo *tensor,
                         const char *role, mx_error *error) {
    ONNXTensorElementDataType type = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
    if (tensor && !CALL(GetTensorElementType, tensor, &type)) return false;
    return type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
           mx_fail(error, MX_ERROR_INPUT, "expected its %s to be 32-bit floats, got ONNX type %d",
                   role, (int)type);
}

static bool read_input_shape(mx_onnx *self, mx_error *error) {
    const OrtApi *api = self->api;
    size_t inputs, rank;
    OrtTypeInfo *type;
    const OrtTensorTypeAndShapeInfo *tensor;
    if (!CALL(SessionGetInputCount, self->session, &inputs)) return false;
    if (inputs != 1)
        return mx_fail(error, MX_ERROR_INPUT, "expected one input, an image, got %zu", inputs);
    if (!CALL(SessionGetInputTypeInfo, self->session, 0, &type)) return false;
    bool ok = CALL(CastTypeInfoToTensorInfo, type, &tensor) &&
              check_floats(api, tensor, "input", error) &&
              CALL(GetDimensionsCount, tensor, &rank) &&
              (rank == MX_ONNX_RANK ||
               mx_fail(error, MX_ERROR_INPUT, "expected an input of %d dimensions, got %zu",
                       MX_ONNX_RANK, rank)) &&
              CALL(GetDimensions, tensor, self->shape.sizes, MX_ONNX_RANK);
    api->ReleaseTypeInfo(type);
    return ok;
}

static bool open_parts(mx_onnx *self, mx_bytes file, bool on_cuda, mx_error *error) {
    const OrtApi *api = self->api;
    return CALL(CreateEnv, ORT_LOGGING_LEVEL_FATAL, "microexpr", &self->environment) &&
           CALL(DisableTelemetryEvents, self->environment) &&
           CALL(GetAllocatorWithDefaultOptions, &self->allocator) &&
           CALL(CreateCpuMemoryInfo, OrtArenaAllocator, OrtMemTypeDefault, &self->memory) &&
           (open_session(self, file, on_cuda, error) ||
            mx_fail_in(error, "expected a network in one ONNX file, with its weights")) &&
           read_input_shape(self, error) &&
           CALL(SessionGetInputName, self->session, 0, self->allocator, &self->input_name) &&
           CALL(SessionGetOutputName, self->session, 0, self->allocator, &self->output_name);
}

bool mx_onnx_open(mx_bytes file, bool on_cuda, mx_onnx **network, mx_error *error) {
    mx_onnx *self = mx_allocate(1, sizeof *self, error);
    if (self && load(&self->api, error) && open_parts(self, file, on_cuda, error)) {
        *network = self;
        return true;
    }
    mx_onnx_close(self);
    return false;
}

void mx_onnx_close(mx_onnx *network) {
    if (network && network->api) {
        if (network->input_name) network->allocator->Free(network->allocator, network->input_name);
        if (network->output_name)
            network->allocator->Free(network->allocator, network->output_name);
        network->api->ReleaseMemoryInfo(network->memory);
        network->api->ReleaseSession(network->session);
        network->api->ReleaseEnv(network->environment);
    }
    mx_free(network);
}

mx_onnx_shape mx_onnx_input_shape(const mx_onnx *network) { return network->shape; }

static bool view_floats(const OrtApi *api, OrtValue *value, void **floats, size_t *count,
                        mx_error *error) {
    OrtTensorTypeAndShapeInfo *tensor;
    if (!CALL(GetTensorTypeAndShape, value, &tensor)) return false;
    bool ok = check_floats(api, tensor, "first output", error) &&
              CALL(GetTensorShapeElementCount, tensor, count) &&
              CALL(GetTensorMutableData, value, floats);
    api->ReleaseTensorTypeAndShapeInfo(tensor);
    return ok;
}

bool mx_onnx_run(const mx_onnx *network, mx_onnx_shape shape, const float *input, float *output,
                 size_t capacity, size_t *count, mx_error *error) {
    const OrtApi *api = network->api;
    const char *input_name = network->input_name, *output_name = network->output_name;
    size_t bytes = sizeof *input;
    for (int i = 0; i < MX_ONNX_RANK; i++) bytes *= (size_t)shape.sizes[i];
    OrtValue *given = NULL, *result = NULL;
    void *floats;
    bool ok = CALL(CreateTensorWithDataAsOrtValue, network->memory, (void *)input, bytes,
                   shape.sizes, MX_ONNX_RANK, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &given) &&
              CALL(Run, network->session, NULL, &input_name, &(const OrtValue *){given}, 1,
                   &output_name, 1, &result) &&
              view_floats(api, result, &floats, count, error);
    if (ok && capacity > 0 && *count > 0)
        memcpy(output, floats, (*count < capacity ? *count : capacity) * sizeof *output);
    api->ReleaseValue(result);
    api->ReleaseValue(given);
    return ok;
}
