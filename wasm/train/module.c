/* Teaching for JavaScript (src/train/index.ts). Each instance of the module fits one head, and is
 * then dropped, so nothing is freed. A call that fails returns 0. */
#include "../export.h"
#include "base/memory.h"
#include "train/teach.h"

static mx_error error;
static size_t file_size;

MX_EXPORT(int, error_status, void) { return (int)error.status; }
MX_EXPORT(const char *, error_message, void) { return error.message; }
MX_EXPORT(int, feature_count, void) { return MX_FEATURE_COUNT; }
MX_EXPORT(void *, allocate, size_t bytes) { return mx_allocate(bytes, 1, &error); }

/* The new model's file, of taught_size() bytes. */
MX_EXPORT(const uint8_t *, teach, const void *base, size_t base_size, const float *features,
          const char *const *labels, int count) {
    mx_model *model;
    uint8_t *file;
    bool ok = mx_model_open(base, base_size, &model, &error) &&
              mx_teach(model, (mx_taught_examples){features, labels, count}, &error) &&
              mx_model_write(model, &file, &file_size, &error);
    return ok ? file : NULL;
}

MX_EXPORT(size_t, taught_size, void) { return file_size; }
