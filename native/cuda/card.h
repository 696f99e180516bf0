/* An NVIDIA card as a device for training (docs/gpu.md). */
#ifndef MX_CUDA_CARD_H
#define MX_CUDA_CARD_H

#include "cuda/runtime.h"
#include "train/device.h"
#include "train/examples.h"

/* Finds the module with the kernels. It stays loaded until the program ends. */
bool mx_load_runtime(const mx_runtime **runtime, mx_error *error);

/* Takes the first card, or says why it cannot. Close it even if this fails. */
bool mx_card_open(const mx_runtime *runtime, mx_device **device, mx_error *error);
void mx_card_close(mx_device *device);
const char *mx_card_name(const mx_device *device);
/* Copies the clips to the card, once. All views must be of these. */
bool mx_card_take_clips(mx_device *device, mx_examples examples, mx_error *error);

/* How far the card has been from the CPU, at most, in the checks with which each cohort and each
 * kind of reading starts. Each is the size of the difference over that of the CPU's result. */
typedef struct {
    int steps, readings; /* that were checked */
    double loss, gradient, change, features;
} mx_card_agreement;

mx_card_agreement mx_card_agreement_of(const mx_device *device);

#endif
