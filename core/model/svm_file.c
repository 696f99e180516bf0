#include "model/svm_file.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[MX_GGUF_NAME_SIZE];
} key;

static key key_of(const char *name, const char *part) {
    key made;
    snprintf(made.text, sizeof made.text, "%s.%s", name, part);
    return made;
}

typedef struct {
    const char *part;
    mx_gguf_type type;
    int width, height;
    void *data;
} table;

enum { TABLE_COUNT = 5 };

static table table_of(const mx_svm *svm, int index) {
    const mx_svm_shape shape = svm->shape;
    const table tables[TABLE_COUNT] = {
        {"centre", MX_GGUF_F32, shape.feature_count, 1, svm->centre},
        {"vectors", MX_GGUF_F32, shape.feature_count, shape.vector_count, svm->vectors},
        {"classes", MX_GGUF_I32, 1, shape.vector_count, svm->classes},
        {"weights", MX_GGUF_F32, shape.class_count, shape.vector_count, svm->weights},
        {"offsets", MX_GGUF_F32, shape.class_count, shape.class_count, svm->offsets},
    };
    return tables[index];
}

void mx_svm_write(mx_gguf_writer *file, const char *name, const mx_svm *svm) {
    mx_gguf_put_string(file, key_of(name, "kernel").text, mx_kernel_name(svm->kernel.type));
    mx_gguf_put_float(file, key_of(name, "gamma").text, svm->kernel.gamma);
    for (int i = 0; i < TABLE_COUNT; i++) {
        const table each = table_of(svm, i);
        const mx_gguf_tensor tensor = {each.type, 2, {each.width, each.height}, each.data};
        mx_gguf_put_tensor(file, key_of(name, each.part).text, &tensor);
    }
}

static bool get_kernel(const mx_gguf *file, const char *name, mx_kernel *kernel, mx_error *error) {
    key type;
    if (!mx_gguf_get_string(file, key_of(name, "kernel").text, type.text, sizeof type.text, error))
        return false;
    for (kernel->type = 0; kernel->type < MX_KERNEL_COUNT; kernel->type++)
        if (strcmp(type.text, mx_kernel_name(kernel->type)) == 0)
            return mx_gguf_get_float(file, key_of(name, "gamma").text, &kernel->gamma, error);
    return mx_fail(error, MX_ERROR_INPUT,
                   "the model's kernel is %s, which microexpr %s does not know; update microexpr",
                   type.text, mx_version());
}

static bool get_matrix(const mx_gguf *file, key name, mx_gguf_tensor *tensor, mx_error *error) {
    return mx_gguf_get_tensor(file, name.text, tensor, error) &&
           (tensor->rank == 2 ||
            mx_fail(error, MX_ERROR_INPUT, "expected %s to have 2 dimensions, got %d", name.text,
                    tensor->rank));
}

static bool get_table(const mx_gguf *file, const char *name, table wanted, mx_error *error) {
    const key full = key_of(name, wanted.part);
    mx_gguf_tensor tensor;
    if (!get_matrix(file, full, &tensor, error)) return false;
    if (tensor.type != wanted.type || tensor.shape[0] != wanted.width ||
        tensor.shape[1] != wanted.height)
        return mx_fail(error, MX_ERROR_INPUT, "expected %s to hold %d x %d 32-bit numbers",
                       full.text, wanted.height, wanted.width);
    memcpy(wanted.data, tensor.data, mx_gguf_tensor_bytes(&tensor));
    return true;
}

bool mx_svm_read(const mx_gguf *file, const char *name, mx_svm *svm, mx_error *error) {
    mx_gguf_tensor vectors, offsets;
    if (!get_matrix(file, key_of(name, "vectors"), &vectors, error) ||
        !get_matrix(file, key_of(name, "offsets"), &offsets, error))
        return false;
    const mx_svm_shape shape = {vectors.shape[1], vectors.shape[0], offsets.shape[0]};
    if (!mx_svm_allocate(svm, shape, error)) return false;
    for (int i = 0; i < TABLE_COUNT; i++)
        if (!get_table(file, name, table_of(svm, i), error)) return false;
    return get_kernel(file, name, &svm->kernel, error);
}
