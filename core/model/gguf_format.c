#include "model/gguf_format.h"

#include <string.h>

size_t mx_gguf_item_bytes(uint32_t type) {
    switch (type) {
    case MX_GGUF_I8:
        return 1;
    case MX_GGUF_F16:
    case MX_GGUF_I16:
        return 2;
    case MX_GGUF_F32:
    case MX_GGUF_I32:
        return 4;
    default:
        return 0;
    }
}

size_t mx_gguf_tensor_items(const mx_gguf_tensor *tensor) {
    size_t items = 1;
    for (int axis = 0; axis < tensor->rank; axis++) items *= (size_t)tensor->shape[axis];
    return items;
}

size_t mx_gguf_tensor_bytes(const mx_gguf_tensor *tensor) {
    return mx_gguf_tensor_items(tensor) * mx_gguf_item_bytes(tensor->type);
}

/* Eight bytes a step (Kounavis and Berry 2008), since every start-up sums megabytes. */
enum { SLICES = 8 };
#define CRC32_POLYNOMIAL 0xEDB88320U

typedef struct {
    uint32_t after[SLICES][256]; /* a byte's remainder, with so many zero bytes after it */
} crc_tables;

static void fill_tables(crc_tables *tables) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int slice = 0; slice < SLICES; slice++) {
            for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc & 1) * CRC32_POLYNOMIAL);
            tables->after[slice][byte] = crc;
        }
    }
}

static uint32_t extend(const crc_tables *tables, uint32_t crc, const uint8_t *bytes, size_t size) {
    for (; size >= SLICES; size -= SLICES, bytes += SLICES) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        word ^= crc;
        crc = 0;
        for (int at = 0; at < SLICES; at++)
            crc ^= tables->after[SLICES - 1 - at][(word >> (8 * at)) & 255];
    }
    for (size_t at = 0; at < size; at++)
        crc = (crc >> 8) ^ tables->after[0][(crc ^ bytes[at]) & 255];
    return crc;
}

uint32_t mx_gguf_crc32(const uint8_t *bytes, size_t size, size_t stored_at) {
    crc_tables tables;
    fill_tables(&tables);
    size_t resume_at = stored_at + sizeof(uint32_t);
    uint32_t crc = extend(&tables, UINT32_MAX, bytes, stored_at);
    return ~extend(&tables, crc, bytes + resume_at, size - resume_at);
}
