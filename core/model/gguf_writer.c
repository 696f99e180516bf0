#include "model/gguf_writer.h"

#include "base/memory.h"
#include "model/gguf_format.h"

#include <string.h>

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} section;

typedef struct {
    char magic[4];
    uint32_t version;
    uint64_t tensor_count, value_count;
} file_header;

struct mx_gguf_writer {
    file_header header;
    section values, descriptions, data;
    size_t checksum_at; /* within `values` */
    mx_error error;     /* the first failure */
};

static void append(mx_gguf_writer *writer, section *to, const void *bytes, size_t size) {
    if (writer->error.status != MX_OK || size == 0) return;
    uint8_t *grown = mx_grow(to->bytes, &to->capacity, to->size + size, 1, &writer->error);
    if (!grown) return;
    memcpy(grown + to->size, bytes, size);
    to->bytes = grown;
    to->size += size;
}

static void append_u32(mx_gguf_writer *writer, section *to, uint32_t number) {
    append(writer, to, &number, sizeof number);
}

static void append_u64(mx_gguf_writer *writer, section *to, uint64_t number) {
    append(writer, to, &number, sizeof number);
}

static void append_text(mx_gguf_writer *writer, section *to, const char *text) {
    append_u64(writer, to, strlen(text));
    append(writer, to, text, strlen(text));
}

static void append_name(mx_gguf_writer *writer, section *to, const char *name) {
    if (strlen(name) >= MX_GGUF_NAME_SIZE && writer->error.status == MX_OK)
        mx_set_error(&writer->error, MX_ERROR_ARGUMENT, "a name may have %d bytes, unlike \"%s\"",
                     MX_GGUF_NAME_SIZE - 1, name);
    append_text(writer, to, name);
}

static void start_value(mx_gguf_writer *writer, const char *key, mx_gguf_value_type type) {
    writer->header.value_count++;
    append_name(writer, &writer->values, key);
    append_u32(writer, &writer->values, type);
}

static void start_array(mx_gguf_writer *writer, const char *key, mx_gguf_value_type type,
                        int count) {
    start_value(writer, key, MX_VALUE_ARRAY);
    append_u32(writer, &writer->values, type);
    append_u64(writer, &writer->values, (uint64_t)count);
}

void mx_gguf_put_int(mx_gguf_writer *writer, const char *key, int value) {
    start_value(writer, key, MX_VALUE_I32);
    append(writer, &writer->values, &value, sizeof value);
}

void mx_gguf_put_float(mx_gguf_writer *writer, const char *key, float value) {
    start_value(writer, key, MX_VALUE_F32);
    append(writer, &writer->values, &value, sizeof value);
}

void mx_gguf_put_string(mx_gguf_writer *writer, const char *key, const char *text) {
    start_value(writer, key, MX_VALUE_STRING);
    append_text(writer, &writer->values, text);
}

void mx_gguf_put_ints(mx_gguf_writer *writer, const char *key, const int *values, int count) {
    start_array(writer, key, MX_VALUE_I32, count);
    append(writer, &writer->values, values, (size_t)count * sizeof *values);
}

void mx_gguf_put_floats(mx_gguf_writer *writer, const char *key, const float *values, int count) {
    start_array(writer, key, MX_VALUE_F32, count);
    append(writer, &writer->values, values, (size_t)count * sizeof *values);
}

void mx_gguf_put_strings(mx_gguf_writer *writer, const char *key, const char *texts, size_t size,
                         int count) {
    start_array(writer, key, MX_VALUE_STRING, count);
    for (int index = 0; index < count; index++)
        append_text(writer, &writer->values, texts + (size_t)index * size);
}

void mx_gguf_put_tensor(mx_gguf_writer *writer, const char *name, const mx_gguf_tensor *tensor) {
    static const uint8_t padding[MX_GGUF_ALIGNMENT] = {0};
    size_t size = mx_gguf_tensor_bytes(tensor);
    if (size == 0 && writer->error.status == MX_OK)
        mx_set_error(&writer->error, MX_ERROR_ARGUMENT, "the tensor \"%s\" is empty", name);

    section *description = &writer->descriptions;
    writer->header.tensor_count++;
    append_name(writer, description, name);
    append_u32(writer, description, (uint32_t)tensor->rank);
    for (int axis = 0; axis < tensor->rank; axis++)
        append_u64(writer, description, (uint64_t)tensor->shape[axis]);
    append_u32(writer, description, tensor->type);
    append_u64(writer, description, writer->data.size);

    append(writer, &writer->data, tensor->data, size);
    append(writer, &writer->data, padding, mx_gguf_align(size) - size);
}

bool mx_gguf_writer_open(const char *architecture, mx_gguf_writer **writer, mx_error *error) {
    mx_gguf_writer *opened = mx_allocate(1, sizeof *opened, error);
    *writer = opened;
    if (!opened) return false;
    memcpy(opened->header.magic, MX_GGUF_MAGIC, sizeof opened->header.magic);
    opened->header.version = MX_GGUF_VERSION;
    mx_gguf_put_string(opened, MX_GGUF_ARCHITECTURE_KEY, architecture);
    start_value(opened, MX_GGUF_CHECKSUM_KEY, MX_VALUE_U32);
    opened->checksum_at = opened->values.size;
    append_u32(opened, &opened->values, 0);
    return true;
}

void mx_gguf_writer_close(mx_gguf_writer *writer) {
    if (!writer) return;
    mx_free(writer->values.bytes);
    mx_free(writer->descriptions.bytes);
    mx_free(writer->data.bytes);
    mx_free(writer);
}

static void copy_section(const section *from, uint8_t *to) {
    if (from->size > 0) memcpy(to, from->bytes, from->size);
}

bool mx_gguf_writer_finish(const mx_gguf_writer *writer, uint8_t **bytes, size_t *size,
                           mx_error *error) {
    *bytes = NULL;
    if (writer->error.status != MX_OK) {
        *error = writer->error;
        return false;
    }
    size_t descriptions_at = sizeof writer->header + writer->values.size;
    size_t data_at = mx_gguf_align(descriptions_at + writer->descriptions.size);
    *size = data_at + writer->data.size;
    if (*size > MX_MAX_MODEL_BYTES)
        return mx_fail(error, MX_ERROR_LIMIT, "a model may have %d MiB, but this needs %zu bytes",
                       MX_MAX_MODEL_BYTES >> 20, *size);
    uint8_t *file = mx_allocate(*size, 1, error);
    if (!file) return false;

    memcpy(file, &writer->header, sizeof writer->header);
    copy_section(&writer->values, file + sizeof writer->header);
    copy_section(&writer->descriptions, file + descriptions_at);
    copy_section(&writer->data, file + data_at);
    size_t checksum_at = sizeof writer->header + writer->checksum_at;
    uint32_t checksum = mx_gguf_crc32(file, *size, checksum_at);
    memcpy(file + checksum_at, &checksum, sizeof checksum);
    *bytes = file;
    return true;
}
