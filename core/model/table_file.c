#include "model/table_file.h"

#include "base/text.h"

#include <string.h>

mx_key mx_key_in(const char *name, const char *part) {
    return MX_TEXT_OF(mx_key, "%s.%s", name, part);
}

void mx_table_write(mx_gguf_writer *file, const char *name, mx_table table) {
    const mx_gguf_tensor tensor = {table.type, 2, {table.width, table.height}, table.data};
    mx_gguf_put_tensor(file, mx_key_in(name, table.part).text, &tensor);
}

bool mx_table_find(const mx_gguf *file, mx_key key, mx_gguf_tensor *tensor, mx_error *error) {
    return mx_gguf_get_tensor(file, key.text, tensor, error) &&
           (tensor->rank == 2 ||
            mx_fail(error, MX_ERROR_INPUT, "expected %s to have 2 dimensions, got %d", key.text,
                    tensor->rank));
}

bool mx_table_read(const mx_gguf *file, const char *name, mx_table wanted, mx_error *error) {
    const mx_key full = mx_key_in(name, wanted.part);
    mx_gguf_tensor tensor;
    if (!mx_table_find(file, full, &tensor, error)) return false;
    if (tensor.type != wanted.type || tensor.shape[0] != wanted.width ||
        tensor.shape[1] != wanted.height)
        return mx_fail(error, MX_ERROR_INPUT, "expected %s to hold %d x %d 32-bit numbers",
                       full.text, wanted.height, wanted.width);
    memcpy(wanted.data, tensor.data, mx_gguf_tensor_bytes(&tensor));
    return true;
}
