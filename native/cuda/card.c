#include "cuda/driver.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

bool mx_card_open(const mx_runtime *runtime, mx_device **device, mx_error *error) {
    mx_card *card = mx_allocate(1, sizeof *card, error);
    *device = card ? &card->device : NULL;
    if (!card) return false;
    card->device = (mx_device){
        .most_networks = MX_MAX_COHORT,
        .state = card,
        .open = mx_card_open_cohort,
        .close = mx_card_close_cohort,
        .step = mx_card_take_step,
        .take_losses = mx_card_take_losses,
        .fetch = mx_card_fetch,
        .place = mx_card_place,
        .export_graphs = mx_card_export_graphs,
        .read = mx_card_read,
    };
#if MX_HAS_THREADS
    pthread_mutex_init(&card->reader_lock, NULL);
#endif
    return mx_link_open(runtime, &card->link, error);
}

void mx_card_close(mx_device *device) {
    if (!device) return;
    mx_card *card = device->state;
    mx_card_drop_reader(card);
    mx_card_release(&card->clip_memory);
    mx_link_close(&card->link);
#if MX_HAS_THREADS
    pthread_mutex_destroy(&card->reader_lock);
#endif
    mx_free(card->originals);
    mx_free(card);
}

const char *mx_card_name(const mx_device *device) {
    return ((const mx_card *)device->state)->link.facts.name;
}

mx_card_agreement mx_card_agreement_of(const mx_device *device) {
    return ((const mx_card *)device->state)->agreement;
}

static int compare_addresses(const void *first, const void *second) {
    const uintptr_t a = (uintptr_t)*(const mx_packed *const *)first;
    const uintptr_t b = (uintptr_t)*(const mx_packed *const *)second;
    return (a > b) - (a < b);
}

bool mx_card_take_clips(mx_device *device, mx_examples examples, mx_error *error) {
    mx_card *card = device->state;
    const size_t count = (size_t)examples.count, room = mx_link_room(&card->link);
    if (count > room / sizeof(mx_packed))
        return mx_link_refuse(&card->link, "this set of clips", count * sizeof(mx_packed), room,
                              error);
    card->originals = mx_allocate(count, sizeof *card->originals, error);
    if (!card->originals) return false;
    card->clip_count = examples.count;
    for (size_t i = 0; i < count; i++) card->originals[i] = examples.items[i].observation;
    qsort(card->originals, count, sizeof *card->originals, compare_addresses);

    card->clip_memory.link = &card->link;
    card->clips = mx_card_allocate(&card->clip_memory, count, sizeof *card->clips);
    for (size_t i = 0; card->clips && i < count; i++)
        mx_link_upload(&card->link, &card->clips[i], card->originals[i], sizeof *card->clips);
    return mx_link_check(&card->link, error);
}

mx_view mx_card_view(const mx_card *card, mx_view view) {
    const mx_packed **found = bsearch(&view.clip, card->originals, (size_t)card->clip_count,
                                      sizeof *card->originals, compare_addresses);
    assert(found);
    view.clip = &card->clips[found - card->originals];
    return view;
}
