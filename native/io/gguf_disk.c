#include "io/gguf_disk.h"

#include "base/memory.h"
#include "system/output.h"

#include <errno.h>
#include <string.h>

bool mx_gguf_save(mx_gguf_writer *writer, const char *path, mx_error *error) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool ok = mx_gguf_writer_finish(writer, &bytes, &size, error) &&
              mx_output_write(path, bytes, size, error);
    mx_free(bytes);
    mx_gguf_writer_close(writer);
    return ok;
}

bool mx_gguf_load(const char *path, const char *architecture, mx_gguf_file *file, mx_error *error) {
    *file = (mx_gguf_file){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return mx_fail(error, MX_ERROR_SYSTEM, "it could not be read: %s", strerror(errno));
    const int64_t length = mx_file_size(stream);
    size_t size = length > 0 ? (size_t)length : 0;
    file->bytes = mx_allocate(size, 1, error);
    if (file->bytes) size = fread(file->bytes, 1, size, stream);
    fclose(stream);
    return file->bytes && mx_gguf_open(file->bytes, size, architecture, &file->gguf, error);
}

void mx_gguf_unload(mx_gguf_file *file) {
    mx_gguf_close(file->gguf);
    mx_free(file->bytes);
    *file = (mx_gguf_file){0};
}

bool mx_gguf_get_sized(const mx_gguf *gguf, const char *name, size_t size, const void **data,
                       mx_error *error) {
    mx_gguf_tensor tensor;
    if (!mx_gguf_get_tensor(gguf, name, &tensor, error)) return false;
    *data = tensor.data;
    return mx_gguf_tensor_bytes(&tensor) == size ||
           mx_fail(error, MX_ERROR_INPUT, "expected %zu bytes of %s, got %zu", size, name,
                   mx_gguf_tensor_bytes(&tensor));
}
