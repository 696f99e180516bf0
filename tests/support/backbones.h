#ifndef MX_TESTS_SUPPORT_BACKBONES_H
#define MX_TESTS_SUPPORT_BACKBONES_H

#include "model/backbone.h"

/* Two that differ in every field. */
static inline mx_backbones two_backbones(void) {
    return (mx_backbones){
        2,
        {{.name = "first-1.0",
          .sha256 = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
          .width = 13,
          .height = 9,
          .mean = {120, 110, 100},
          .deviation = {58, 57, 56},
          .feature_count = 3},
         {.name = "Second_2",
          .sha256 = "fedcba9876543210fedcba9876543210fedcba9876543210fedcba9876543210",
          .width = 227,
          .height = 131,
          .channels_last = true,
          .blue_first = true,
          .mean = {104, 117, 123},
          .deviation = {1, 2, 3},
          .feature_count = 2}}};
}

#endif
