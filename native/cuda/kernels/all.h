/* Every kernel of kernels.def. Define MX_IN_KERNELS and include the hardware's words first. */
#ifndef MX_CUDA_KERNELS_ALL_H
#define MX_CUDA_KERNELS_ALL_H

#include "cuda/kernels/team.h"

/* The sources that the CPU runs too. */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "base/random.c"
#include "image/affine.c"
#include "motion/strain.c"
#include "pipeline/coarse.c"
#include "pipeline/network_input.c"
#include "train/augment.c"
#include "train/flow_noise.c"
#include "train/loss.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include "cuda/kernels/layers.h"
#include "cuda/kernels/layers_back.h"
#include "cuda/kernels/learning.h"
#include "cuda/kernels/products.h"
#include "cuda/kernels/views.h"

#endif
