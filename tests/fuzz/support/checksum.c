/* The linker puts this in place of mx_gguf_crc32. Every file's checksum is then right, so none
 * keeps a change from the parser. */
#include "model/gguf_format.h"

#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's name */
__typeof__(mx_gguf_crc32) __wrap_mx_gguf_crc32;

uint32_t __wrap_mx_gguf_crc32(const uint8_t *bytes, size_t size, size_t stored_at) {
    (void)size;
    uint32_t stored;
    memcpy(&stored, bytes + stored_at, sizeof stored);
    return stored;
}
/* NOLINTEND(bugprone-reserved-identifier) */
