#include "fuzz/support/fuzz.h"

#include "io/sequence.h"

enum { MAX_NAMES = 32 };

/* The input is the names in a folder, with slashes between. */
void fuzz_sequence(fuzz_input input) {
    char *text = (char *)copy_of(input);
    mx_sequence_item items[MAX_NAMES];
    int count = 0;
    for (char *name = strtok(text, "/"); name && count < MAX_NAMES;
         name = strtok(NULL, "/"), count++)
        items[count] = (mx_sequence_item){.name = strdup(name), .place = count};
    free(text);
    mx_error error = {0};
    if (count > 0 && succeeded(mx_sequence_arrange(items, count, &error), &error))
        for (int i = 1; i < mx_sequence_length(items, count); i++)
            require(items[i].number > items[i - 1].number && items[i].tick >= items[i - 1].tick);
    for (int i = 0; i < count; i++) free((void *)items[i].name);
}
