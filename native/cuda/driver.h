/* The insides of a card, which the files of its driver share. */
#ifndef MX_CUDA_DRIVER_H
#define MX_CUDA_DRIVER_H

#include "cuda/card.h"
#include "cuda/network.h"

#if MX_HAS_THREADS
#include <pthread.h>
#endif

typedef struct {
    mx_device device;
    mx_link link;
    mx_card_agreement agreement;

    mx_card_memory clip_memory;
    mx_packed *clips;
    const mx_packed **originals; /* of each, in the order of their addresses */
    int clip_count;

    /* The network that reads features is kept for the next model of its shape. */
    mx_card_network reader;
    mx_graph reader_shape;
    int reader_wish; /* the batch that it was asked for */
#if MX_HAS_THREADS
    pthread_mutex_t reader_lock;
#endif
} mx_card;

/* The same view, of the card's copy of the clip. */
mx_view mx_card_view(const mx_card *card, mx_view view);

/* ---- cohort.c ---- */

typedef struct {
    mx_cohort base;
    mx_card *card;
    mx_cohort_settings settings;
    mx_card_network network;
    mx_random randoms[MX_MAX_COHORT]; /* for dropout */
    bool is_checked;

    /* One network on the CPU, for the first step and for checkpoints. */
    mx_cohort *twin;
    mx_graph twin_graph;
    mx_training_course twin_course;
    float *staging; /* an array of weights for each member */
} mx_card_cohort;

bool mx_card_open_cohort(void *state, const mx_cohort_settings *settings, mx_cohort **cohort,
                         mx_error *error);
void mx_card_close_cohort(mx_cohort *cohort);
bool mx_card_take_step(mx_cohort *cohort, const mx_step *steps, mx_error *error);
bool mx_card_take_losses(mx_cohort *cohort, double *sums, mx_error *error);
bool mx_card_fetch(mx_cohort *cohort, int member, mx_error *error);
bool mx_card_place(mx_cohort *cohort, int member, mx_error *error);
bool mx_card_export_graphs(mx_cohort *cohort, mx_trained what, mx_error *error);

/* Starts the step, with no check. */
void mx_card_start_lessons(mx_card_cohort *cohort, const mx_step *steps);
void mx_card_download(const mx_card_cohort *cohort, mx_trained what, int member, float *weights);

/* ---- reader.c ---- */

bool mx_card_read(void *state, const mx_reading_order *order, mx_error *error);
void mx_card_drop_reader(mx_card *card);

/* ---- comparison.c ---- */

/* Takes the step on the card, and one member's also on the CPU. Fails if they differ. */
bool mx_take_checked_step(mx_card_cohort *cohort, const mx_step *steps, mx_error *error);
/* Fails if the CPU's reading of the order's first view is another. */
bool mx_check_reading(mx_card *card, const mx_reading_order *order,
                      const mx_network_reading *reading, mx_error *error);

#endif
