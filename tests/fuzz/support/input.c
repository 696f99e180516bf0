#include "fuzz/support/fuzz.h"

#include <fcntl.h>
#include <unistd.h>

void take_bytes(fuzz_input *input, void *to, size_t size) {
    size_t taken = size < input->size ? size : input->size;
    memset(to, 0, size);
    memcpy(to, input->data, taken);
    *input = (fuzz_input){input->data + taken, input->size - taken};
}

uint8_t take_byte(fuzz_input *input) {
    uint8_t byte;
    take_bytes(input, &byte, 1);
    return byte;
}

uint8_t *copy_of(fuzz_input input) {
    uint8_t *copy = malloc(input.size + 1);
    require(copy);
    take_bytes(&input, copy, input.size + 1);
    return copy;
}

/* Emptying the file first would make ext4 write it to the disk each time. */
const char *save_as(const char *path, fuzz_input input) {
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    require(write(file, input.data, input.size) == (ssize_t)input.size);
    require(ftruncate(file, (off_t)input.size) == 0 && close(file) == 0);
    return path;
}
