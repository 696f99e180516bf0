/* The driver's calls to a card. After one has failed the others do nothing, so that a run of them
 * needs only one check at its end. */
#ifndef MX_CUDA_LINK_H
#define MX_CUDA_LINK_H

#include "cuda/runtime.h"

typedef struct {
    const mx_runtime *runtime;
    mx_card_facts facts;
    int status;
} mx_link;

bool mx_link_open(const mx_runtime *runtime, mx_link *link, mx_error *error);
void mx_link_close(mx_link *link);
bool mx_link_check(const mx_link *link, mx_error *error);

void mx_link_clear(mx_link *link, void *to, size_t bytes);
void mx_link_upload(mx_link *link, void *to, const void *from, size_t bytes);
void mx_link_download(mx_link *link, void *to, const void *from, size_t bytes);
void mx_link_launch(mx_link *link, mx_cuda_kernel kernel, mx_grid grid, const void *arguments);
void mx_link_replay(mx_link *link, void *graph);
int mx_kernel_threads(mx_cuda_kernel kernel);

/* What may be allocated, with some left for CUDA itself. */
size_t mx_link_room(mx_link *link);
/* Always false: says that `what` needs more than there is. */
bool mx_link_refuse(const mx_link *link, const char *what, size_t bytes, size_t room,
                    mx_error *error);

/* Blocks that are released together. Without a link, it only adds up their sizes. Each array is a
 * block of its own, so that a memory checker sees any step outside one. */
typedef struct {
    mx_link *link;
    size_t bytes;
    void **blocks;
    size_t count, capacity;
} mx_card_memory;

void *mx_card_allocate(mx_card_memory *memory, size_t count, size_t item_size);
void *mx_card_allocate_zeros(mx_card_memory *memory, size_t count, size_t item_size);
void mx_card_release(mx_card_memory *memory);

#endif
