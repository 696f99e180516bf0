/* The kernels are in a module of their own, so that the program starts without CUDA's runtime. */
#include "cuda/card.h"

#ifdef __linux__

#include "system/file.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static const char MODULE[] = "libmicroexpr-cuda.so";

/* Beside the program, as it is built, or where it is installed. */
static bool find_module(char path[MX_MAX_PATH], mx_error *error) {
    const char *named = getenv("MICROEXPR_CUDA_MODULE");
    if (named && *named) return mx_path_format(path, error, "%s", named);
    char program[MX_MAX_PATH] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0) {
        const int length = (int)(mx_path_name(program) - program);
        const char *const folders[] = {"", "../lib/microexpr/"};
        for (int i = 0; i < 2; i++)
            if (mx_path_format(path, error, "%.*s%s%s", length, program, folders[i], MODULE) &&
                mx_file_exists(path))
                return true;
    }
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "--device cuda needs %s, which this build lacks; with CUDA's nvcc on the PATH, "
                   "run `npm run build`, or use --device cpu",
                   MODULE);
}

bool mx_load_runtime(const mx_runtime **runtime, mx_error *error) {
    char path[MX_MAX_PATH];
    if (!find_module(path, error)) return false;
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *runtime = module ? dlsym(module, MX_RUNTIME_SYMBOL) : NULL;
    return *runtime || mx_fail(error, MX_ERROR_UNAVAILABLE,
                               "the CUDA module cannot be loaded (%s); build it again, or use "
                               "--device cpu",
                               dlerror());
}

#else

bool mx_load_runtime(const mx_runtime **runtime, mx_error *error) {
    *runtime = NULL;
    return mx_fail(error, MX_ERROR_UNAVAILABLE, "--device cuda needs Linux; use --device cpu");
}

#endif
