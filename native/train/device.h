/* Where networks are trained and features are read: the CPU, or a CUDA card (cuda/card.h). */
#ifndef MX_TRAIN_DEVICE_H
#define MX_TRAIN_DEVICE_H

#include "nn/trainer.h"
#include "pipeline/recognizer.h"
#include "train/lesson.h"

/* More at once would gain nothing on any card, and each waits in the CPU's memory too. */
enum { MX_MAX_COHORT = 128 };

/* Networks with the same nodes, which take their steps together. None has a say in another's. */
typedef struct {
    int count;
    mx_graph *const *graphs; /* with the weights to start from */
    const mx_training_course *courses;
    int max_batch;
    uint64_t seed;
    bool freeze; /* all but the last layer */
    const mx_parallel *parallel;
} mx_cohort_settings;

/* Each device's own type starts with this. */
typedef struct {
    int count;           /* the first so many of those that it was asked for */
    mx_trainer *trainer; /* a member's state passes through it, to and from a checkpoint */
} mx_cohort;

/* Runs on the workers' threads. A card leaves the reading's `attention` at zero. */
typedef void mx_reading_taker(void *context, int index, mx_recognizer *recognizer,
                              const mx_network_reading *reading);

typedef struct {
    const mx_model *model;
    mx_augmentation augmentation;
    const mx_parallel *parallel;
    int count;
    void *context;
    mx_view (*view)(void *context, int index);
    mx_reading_taker *take;
} mx_reading_order;

typedef struct mx_device {
    int most_networks; /* in a cohort */
    void *state;

    /* What the settings point at must outlive the cohort. Close it even if this fails. */
    bool (*open)(void *state, const mx_cohort_settings *settings, mx_cohort **cohort,
                 mx_error *error);
    void (*close)(mx_cohort *cohort);
    /* Takes a step for each member, and may return before they are done. */
    bool (*step)(mx_cohort *cohort, const mx_step *steps, mx_error *error);
    /* For each member, the sum of its lessons' losses since the last call. */
    bool (*take_losses)(mx_cohort *cohort, double *sums, mx_error *error);
    /* These two copy a member's state to the cohort's trainer, and from it. */
    bool (*fetch)(mx_cohort *cohort, int member, mx_error *error);
    bool (*place)(mx_cohort *cohort, int member, mx_error *error);
    /* Writes over the weights of the members' graphs. */
    bool (*export_graphs)(mx_cohort *cohort, mx_trained what, mx_error *error);

    /* Several threads may call this one at once. */
    bool (*read)(void *state, const mx_reading_order *order, mx_error *error);
} mx_device;

extern const mx_device mx_cpu;

static inline const mx_device *mx_device_or_cpu(const mx_device *device) {
    return device ? device : &mx_cpu;
}

#endif
