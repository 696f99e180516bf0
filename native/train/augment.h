/* Varies a training clip as recordings vary, keeping its flow true to the picture: what mirrors or
 * turns the face does the same to every vector. For a team (base/team.h). */
#ifndef MX_TRAIN_AUGMENT_H
#define MX_TRAIN_AUGMENT_H

#include "base/random.h"
#include "train/packed.h"

/* All zeros leaves a clip as it is. */
typedef struct {
    bool reframe; /* mirror, scale, shift and turn the crop */
    float noise;  /* strength of the errors and leftover head motion added to flow; 1 is usual */

    /* Probabilities. */
    float coarse;          /* framed and degraded as shared flow files are; frames only */
    float drop_appearance; /* of the clips that are not made coarse */
    float grey;
} mx_augmentation;

/* One team's memory. */
typedef struct {
    mx_observation view;
    float planes[2][MX_CROP_PIXELS];
} mx_augmenter;

/* The view lasts until the augmenter's next call. */
MX_PORTABLE_API const mx_observation *mx_augment(mx_augmenter *augmenter,
                                                 const mx_augmentation *settings,
                                                 const mx_packed *clip, mx_random *random);

#endif
