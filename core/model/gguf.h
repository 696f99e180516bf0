/* Reads GGUF version 3, the container of model and finder files: named values, then named tensors.
 * Our files also carry a checksum of all their bytes. Nothing that a file claims is trusted. */
#ifndef MX_MODEL_GGUF_H
#define MX_MODEL_GGUF_H

#include "base/error.h"

enum {
    MX_GGUF_MAX_DIMENSIONS = 4,
    MX_GGUF_NAME_SIZE = 64, /* of a key or a tensor's name, with its terminator */
};

/* The numbers are ggml's. */
typedef enum {
    MX_GGUF_F32 = 0,
    MX_GGUF_F16 = 1,
    MX_GGUF_I8 = 24,
    MX_GGUF_I16 = 25,
    MX_GGUF_I32 = 26,
} mx_gguf_type;

typedef struct {
    mx_gguf_type type;
    int rank;
    int shape[MX_GGUF_MAX_DIMENSIONS]; /* the fastest-changing first, each at least 1 */
    const void *data;                  /* it may be unaligned, so copy it out with memcpy */
} mx_gguf_tensor;

size_t mx_gguf_tensor_items(const mx_gguf_tensor *tensor);
size_t mx_gguf_tensor_bytes(const mx_gguf_tensor *tensor);

typedef struct mx_gguf mx_gguf;

/* Checks the structure and the checksum, and that `general.architecture` is `architecture`.
 * `bytes` must outlive the reader and the tensors that it gives. */
bool mx_gguf_open(const void *bytes, size_t size, const char *architecture, mx_gguf **gguf,
                  mx_error *error);
void mx_gguf_close(mx_gguf *gguf);

uint32_t mx_gguf_checksum(const mx_gguf *gguf);
/* Whether there is a value or a tensor of this name. */
bool mx_gguf_has(const mx_gguf *gguf, const char *name);

/* Each of these fails, naming the key, if it is missing or holds something else. */

bool mx_gguf_get_int(const mx_gguf *gguf, const char *key, int low, int high, int *value,
                     mx_error *error);
/* Refuses NaN and infinities. */
bool mx_gguf_get_float(const mx_gguf *gguf, const char *key, float *value, mx_error *error);
/* Copies the text and a terminator into `size` bytes. Refuses text that does not fit. */
bool mx_gguf_get_string(const mx_gguf *gguf, const char *key, char *text, size_t size,
                        mx_error *error);

/* Arrays of at most `capacity` items. */
bool mx_gguf_get_ints(const mx_gguf *gguf, const char *key, int *values, int capacity, int *count,
                      mx_error *error);
bool mx_gguf_get_floats(const mx_gguf *gguf, const char *key, float *values, int capacity,
                        int *count, mx_error *error);
/* `texts` is a `char[capacity][size]`. */
bool mx_gguf_get_strings(const mx_gguf *gguf, const char *key, char *texts, size_t size,
                         int capacity, int *count, mx_error *error);

/* Its data is known to lie within the file, so its size is safe to allocate. */
bool mx_gguf_get_tensor(const mx_gguf *gguf, const char *name, mx_gguf_tensor *tensor,
                        mx_error *error);

#endif
