#include "fuzz/support/fuzz.h"

#include "system/hash.h"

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

bool is_one_in(unsigned count, fuzz_input input) {
    return mx_hash_bytes(0, input.data, input.size) % count == 0;
}

void add_seed(fuzz_input seed) {
    static int count;
    char path[32];
    snprintf(path, sizeof path, "seeds/made-%d", count++);
    save_as(path, seed);
}

void add_seed_from(const char *path) {
    mx_bytes file;
    mx_error error;
    require(mx_file_read(path, MX_MAX_MODEL_BYTES, &file, &error));
    add_seed((fuzz_input){file.data, file.size});
    mx_free(file.data);
}
