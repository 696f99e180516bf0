/* Matrices of 32-bit numbers in a GGUF file, each named "name.part". */
#ifndef MX_MODEL_TABLE_FILE_H
#define MX_MODEL_TABLE_FILE_H

#include "model/gguf_writer.h"

typedef struct {
    char text[MX_GGUF_NAME_SIZE];
} mx_key;

mx_key mx_key_in(const char *name, const char *part);

typedef struct {
    const char *part;
    mx_gguf_type type;
    int width, height;
    void *data;
} mx_table;

void mx_table_write(mx_gguf_writer *file, const char *name, mx_table table);
/* For its shape, to allocate by. */
bool mx_table_find(const mx_gguf *file, mx_key key, mx_gguf_tensor *tensor, mx_error *error);
/* Fills `wanted.data`. Refuses another type or shape. */
bool mx_table_read(const mx_gguf *file, const char *name, mx_table wanted, mx_error *error);

#endif
