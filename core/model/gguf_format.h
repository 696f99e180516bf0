/* What the GGUF reader and writer share. The layout is in ggml's docs/gguf.md. */
#ifndef MX_MODEL_GGUF_FORMAT_H
#define MX_MODEL_GGUF_FORMAT_H

#include "model/gguf.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "GGUF numbers are copied as they are, which needs a little-endian processor"
#endif

#define MX_GGUF_MAGIC "GGUF"
#define MX_GGUF_ARCHITECTURE_KEY "general.architecture"
#define MX_GGUF_CHECKSUM_KEY "microexpr.crc32"

enum { MX_GGUF_VERSION = 3, MX_GGUF_ALIGNMENT = 32, MX_GGUF_MAX_ENTRIES = 1 << 16 };

typedef enum {
    MX_VALUE_U8,
    MX_VALUE_I8,
    MX_VALUE_U16,
    MX_VALUE_I16,
    MX_VALUE_U32,
    MX_VALUE_I32,
    MX_VALUE_F32,
    MX_VALUE_BOOL,
    MX_VALUE_STRING,
    MX_VALUE_ARRAY,
    MX_VALUE_U64,
    MX_VALUE_I64,
    MX_VALUE_F64,
    MX_VALUE_TYPES,
} mx_gguf_value_type;

/* 0 for a tensor type that we do not read. */
size_t mx_gguf_item_bytes(uint32_t type);
/* zlib's CRC-32 of a file, less the four bytes at `stored_at` that hold it. */
uint32_t mx_gguf_crc32(const uint8_t *bytes, size_t size, size_t stored_at);

static inline size_t mx_gguf_align(size_t offset) {
    return (offset + MX_GGUF_ALIGNMENT - 1) / MX_GGUF_ALIGNMENT * MX_GGUF_ALIGNMENT;
}

#endif
