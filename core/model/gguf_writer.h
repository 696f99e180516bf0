/* Writes a GGUF file to memory. The same calls always give the same bytes. */
#ifndef MX_MODEL_GGUF_WRITER_H
#define MX_MODEL_GGUF_WRITER_H

#include "model/gguf.h"

typedef struct mx_gguf_writer mx_gguf_writer;

bool mx_gguf_writer_open(const char *architecture, mx_gguf_writer **writer, mx_error *error);
void mx_gguf_writer_close(mx_gguf_writer *writer);

/* These copy what they are given, in any order. If one fails, `mx_gguf_writer_finish` says why.
 * Names must differ from each other. */
void mx_gguf_put_int(mx_gguf_writer *writer, const char *key, int value);
void mx_gguf_put_float(mx_gguf_writer *writer, const char *key, float value);
void mx_gguf_put_string(mx_gguf_writer *writer, const char *key, const char *text);
void mx_gguf_put_ints(mx_gguf_writer *writer, const char *key, const int *values, int count);
void mx_gguf_put_floats(mx_gguf_writer *writer, const char *key, const float *values, int count);
/* `texts` is a `char[count][size]`. */
void mx_gguf_put_strings(mx_gguf_writer *writer, const char *key, const char *texts, size_t size,
                         int count);
void mx_gguf_put_tensor(mx_gguf_writer *writer, const char *name, const mx_gguf_tensor *tensor);

/* The whole file, for the caller to `mx_free`. */
bool mx_gguf_writer_finish(const mx_gguf_writer *writer, uint8_t **bytes, size_t *size,
                           mx_error *error);

#endif
