#ifndef MX_MODEL_PREPROCESSING_H
#define MX_MODEL_PREPROCESSING_H

#include <stdint.h>

/* The first of each is what a model of format 1 means. The choices are their names, in order. */
typedef enum { MX_FLOW_TVL1, MX_FLOW_FARNEBACK, MX_FLOW_METHODS } mx_flow_method;
#define MX_FLOW_METHOD_CHOICES "tvl1|farneback"

/* Finds the apex of a clip that holds one expression and does not say where. */
typedef enum { MX_APEX_FLOW, MX_APEX_DC_ROIS, MX_APEX_FINDERS } mx_apex_finder;
#define MX_APEX_FINDER_CHOICES "flow|dc-rois"

static inline const char *mx_flow_method_name(mx_flow_method method) {
    return method == MX_FLOW_FARNEBACK ? "farneback" : "tvl1";
}
static inline const char *mx_apex_finder_name(mx_apex_finder finder) {
    return finder == MX_APEX_DC_ROIS ? "dc-rois" : "flow";
}

/* All that decides an observation, besides the frames. A model file stores it. */
typedef struct {
    float magnification;   /* EVM's factor */
    float low_hz, high_hz; /* EVM's pass band */
    mx_flow_method flow_method;
    mx_apex_finder apex_finder;
    int32_t imitates_flow_file; /* 0 or 1; see mx_imitate_flow_file */
} mx_preprocessing;

static inline mx_preprocessing mx_default_preprocessing(void) {
    return (mx_preprocessing){.magnification = 20,
                              .low_hz = 1,
                              .high_hz = 5,
                              .flow_method = MX_FLOW_TVL1,
                              .apex_finder = MX_APEX_FLOW};
}

#endif
