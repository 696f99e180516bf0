/* Memory that the heap has just grown by is all zeros. Emscripten's calloc clears it again, which
 * makes the system find a page for all that is planned, though much of it may never be used. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *calloc(size_t count, size_t item_size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes)) return NULL;
    uintptr_t fresh = (uintptr_t)sbrk(0); /* the heap never shrinks */
    void *block = malloc(bytes);
    size_t used = block && (uintptr_t)block < fresh ? fresh - (uintptr_t)block : 0;
    if (used > 0) memset(block, 0, used < bytes ? used : bytes);
    return block;
}
