#include "cli/model_option.h"

#include "base/memory.h"
#include "system/file.h"

#include <string.h>

bool mx_model_load(const char *path, mx_model **model, mx_error *error) {
    if (!path || strcmp(path, "default") == 0) return mx_model_open_default(model, error);
    mx_bytes file;
    if (!mx_file_read(path, MX_MAX_MODEL_BYTES, &file, error)) return false;
    bool opened = mx_model_open(file.data, file.size, model, error);
    mx_free(file.data);
    return opened || mx_fail_in(error, "%s", path);
}
