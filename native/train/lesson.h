/* What a device is handed for a step. It is plain data, so that it can be copied to a card. */
#ifndef MX_TRAIN_LESSON_H
#define MX_TRAIN_LESSON_H

#include "nn/update.h"
#include "train/augment.h"
#include "train/loss.h"

/* A clip, and the random numbers that augment it. */
typedef struct {
    const mx_packed *clip;
    mx_random random;
} mx_view;

typedef struct {
    mx_view view;
    mx_target target;
} mx_lesson;

/* What stays the same in all of a network's steps. */
typedef struct {
    mx_objective objective;
    mx_augmentation augmentation;
} mx_training_course;

typedef struct {
    int count; /* 0 to sit this step out */
    const mx_lesson *lessons;
    mx_update update;
} mx_step;

#endif
