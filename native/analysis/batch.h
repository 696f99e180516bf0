/* Many inputs analysed on all cores, with their results handed over in order. */
#ifndef MX_ANALYSIS_BATCH_H
#define MX_ANALYSIS_BATCH_H

#include "analysis/analysis.h"

/* For the commands that run a batch. */
#define MX_SENSITIVITY_OPTION                                                                      \
    {.name = "sensitivity",                                                                        \
     .type = MX_OPTION_NUMBER,                                                                     \
     .value = "N",                                                                                 \
     .min = 0,                                                                                     \
     .max = 1,                                                                                     \
     .help = "from 0 to 1: above 0.5, fainter movements are found, and more false ones"}

/* Called for each input in turn, failed or not, by one thread at a time. The analysis is freed
 * afterwards. Returning false ends the batch. */
typedef bool mx_analysis_handler(void *context, int index, const mx_analysis *analysis,
                                 mx_error *error);

typedef struct {
    const mx_model *model;
    mx_backbone_choice backbones; /* where the model's are, if it has any */
    mx_settings settings;         /* inputs without landmarks get the built-in finder */
    const mx_input *inputs;
    int input_count;
    int threads; /* those that no input needs go to the decoders */
    mx_analysis_handler *handle;
    void *context;
} mx_input_batch;

bool mx_analyze_batch(const mx_input_batch *batch, mx_error *error);

#endif
