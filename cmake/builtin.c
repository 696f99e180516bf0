/* The files that builtin.cmake builds into the native library. */
#include "base/error.h"

#ifdef __wasm__

/* Wasm's assembler has no such sections, but its compilers are recent enough for C23's way. */
#pragma clang diagnostic ignored "-Wc23-extensions"
#ifdef MX_MODEL_FILE
static const uint8_t mx_model_bytes[] = {
#embed MX_MODEL_FILE
};
static const uint32_t mx_model_bytes_size = sizeof mx_model_bytes;
#endif
#ifdef MX_FINDER_FILE
static const uint8_t mx_finder_bytes[] = {
#embed MX_FINDER_FILE
};
static const uint32_t mx_finder_bytes_size = sizeof mx_finder_bytes;
#endif

#else

#ifdef __APPLE__
#define READ_ONLY_SECTION "__TEXT,__const"
#else
#define READ_ONLY_SECTION ".rodata"
#endif

/* Declares `name`, the file's bytes, and `name_size`. The assembler reads them in at once, where a
 * compiler takes many seconds over an array of megabytes. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection " READ_ONLY_SECTION "\n.balign 64\n" #name ":\n.incbin \"" path "\"\n"   \
            "1:\n.balign 4\n" #name "_size:\n.long 1b - " #name "\n.popsection");                  \
    __attribute__((visibility("hidden"))) extern const uint8_t name[] __asm__(#name);              \
    __attribute__((visibility("hidden"))) extern const uint32_t name##_size __asm__(#name "_size")

#ifdef MX_MODEL_FILE
EMBED(mx_model_bytes, MX_MODEL_FILE);
#endif
#ifdef MX_FINDER_FILE
EMBED(mx_finder_bytes, MX_FINDER_FILE);
#endif

#endif

bool mx_model_open_default(mx_model **model, mx_error *error) {
#ifdef MX_MODEL_FILE
    return mx_model_open(mx_model_bytes, mx_model_bytes_size, model, error);
#else
    *model = NULL;
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "this build has no default model, as models/default.gguf was missing; restore "
                   "that file and build again, or name a model (--model FILE)");
#endif
}

bool mx_finder_open_default(mx_finder **finder, mx_error *error) {
#ifdef MX_FINDER_FILE
    return mx_finder_open(mx_finder_bytes, mx_finder_bytes_size, finder, error);
#else
    *finder = NULL;
    return mx_fail(error, MX_ERROR_UNAVAILABLE,
                   "this build has no face finder, as its weights were missing; run `npm ci` and "
                   "build again, or supply landmarks (--landmarks FILE)");
#endif
}
