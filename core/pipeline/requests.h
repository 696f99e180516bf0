/* Events that wait for the caller to run a model's backbones on them, the oldest first. */
#ifndef MX_PIPELINE_REQUESTS_H
#define MX_PIPELINE_REQUESTS_H

#include "pipeline/results.h"

typedef struct mx_requests mx_requests;

/* The model is borrowed. */
bool mx_requests_open(const mx_model *model, mx_simd simd, mx_requests **requests, mx_error *error);
void mx_requests_close(mx_requests *requests);
void mx_requests_clear(mx_requests *requests);

/* As mx_results_add_event, for an event that has yet to be recognised. */
bool mx_requests_add(mx_requests *requests, mx_event event, const mx_observation *observation,
                     const mx_evidence *evidence, mx_error *error);
bool mx_requests_next(mx_requests *requests, mx_request *request);
/* For the request that mx_requests_next gave. An event's last answer moves it to `results`. */
bool mx_requests_answer(mx_requests *requests, const float *features, size_t count,
                        mx_recognizer *recognizer, mx_results *results, mx_error *error);

#endif
