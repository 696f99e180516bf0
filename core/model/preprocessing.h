#ifndef MX_MODEL_PREPROCESSING_H
#define MX_MODEL_PREPROCESSING_H

/* All that decides an observation, besides the frames. A model file stores it. */
typedef struct {
    float magnification;   /* EVM's factor */
    float low_hz, high_hz; /* EVM's pass band */
} mx_preprocessing;

static inline mx_preprocessing mx_default_preprocessing(void) {
    return (mx_preprocessing){.magnification = 20, .low_hz = 1, .high_hz = 5};
}

#endif
