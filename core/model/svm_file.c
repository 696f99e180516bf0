#include "model/svm_file.h"

#include "model/table_file.h"

#include <string.h>

enum { TABLE_COUNT = 5 };

static mx_table table_of(const mx_svm *svm, int index) {
    const mx_svm_shape shape = svm->shape;
    const mx_table tables[TABLE_COUNT] = {
        {"centre", MX_GGUF_F32, shape.feature_count, 1, svm->centre},
        {"vectors", MX_GGUF_F32, shape.feature_count, shape.vector_count, svm->vectors},
        {"classes", MX_GGUF_I32, 1, shape.vector_count, svm->classes},
        {"weights", MX_GGUF_F32, shape.class_count, shape.vector_count, svm->weights},
        {"offsets", MX_GGUF_F32, shape.class_count, shape.class_count, svm->offsets},
    };
    return tables[index];
}

void mx_svm_write(mx_gguf_writer *file, const char *name, const mx_svm *svm) {
    mx_gguf_put_string(file, mx_key_in(name, "kernel").text, mx_kernel_name(svm->kernel.type));
    mx_gguf_put_float(file, mx_key_in(name, "gamma").text, svm->kernel.gamma);
    for (int i = 0; i < TABLE_COUNT; i++) mx_table_write(file, name, table_of(svm, i));
}

static bool get_kernel(const mx_gguf *file, const char *name, mx_kernel *kernel, mx_error *error) {
    mx_key type;
    if (!mx_gguf_get_string(file, mx_key_in(name, "kernel").text, type.text, sizeof type.text,
                            error))
        return false;
    for (kernel->type = 0; kernel->type < MX_KERNEL_COUNT; kernel->type++)
        if (strcmp(type.text, mx_kernel_name(kernel->type)) == 0)
            return mx_gguf_get_float(file, mx_key_in(name, "gamma").text, &kernel->gamma, error);
    return mx_fail(error, MX_ERROR_INPUT,
                   "the model's kernel is %s, which microexpr %s does not know; update microexpr",
                   type.text, mx_version());
}

bool mx_svm_read(const mx_gguf *file, const char *name, mx_svm *svm, mx_error *error) {
    mx_gguf_tensor vectors, offsets;
    if (!mx_table_find(file, mx_key_in(name, "vectors"), &vectors, error) ||
        !mx_table_find(file, mx_key_in(name, "offsets"), &offsets, error))
        return false;
    const mx_svm_shape shape = {vectors.shape[1], vectors.shape[0], offsets.shape[0]};
    if (!mx_svm_allocate(svm, shape, error)) return false;
    for (int i = 0; i < TABLE_COUNT; i++)
        if (!mx_table_read(file, name, table_of(svm, i), error)) return false;
    return get_kernel(file, name, &svm->kernel, error);
}
