/* GGUF files of work in progress. The container brings a checksum, and a reader that trusts
 * nothing. */
#ifndef MX_IO_GGUF_DISK_H
#define MX_IO_GGUF_DISK_H

#include "model/gguf_writer.h"
#include "system/file.h"

/* Writes the file whole or not at all, and closes the writer. */
bool mx_gguf_save(mx_gguf_writer *writer, const char *path, mx_error *error);

typedef struct {
    uint8_t *bytes;
    mx_gguf *gguf;
} mx_gguf_file;

/* The file does not count as an input, so it may be replaced. Unload it even if this fails. */
bool mx_gguf_load(const char *path, const char *architecture, mx_gguf_file *file, mx_error *error);
void mx_gguf_unload(mx_gguf_file *file);

/* A tensor that must have exactly `size` bytes. */
bool mx_gguf_get_sized(const mx_gguf *gguf, const char *name, size_t size, const void **data,
                       mx_error *error);

#endif
