/* What both sides of svm.py are given: REPEATS VECTORS FEATURES ROWS. In: gamma, each pair's rho,
 * each class's count of vectors, and as LIBSVM keeps them, the coefficients and the vectors; then
 * the rows. Out: each row's decision for each pair of classes. */
#ifndef MX_TESTS_BENCH_SUPPORT_SVM_JOB_H
#define MX_TESTS_BENCH_SUPPORT_SVM_JOB_H

#include "driver.h"

enum { CLASSES = 3, PAIRS = 3 };

typedef struct {
    int repeats, vector_count, width, row_count;
    float gamma, rho[PAIRS], counts[CLASSES];
    float *coefficients, *decisions;
} svm_job;

/* Up to the vectors, which each side reads into its own form. */
static inline void read_svm_job(int count, char **words, svm_job *job) {
    job->repeats = argument(count, words, 1);
    job->vector_count = argument(count, words, 2);
    job->width = argument(count, words, 3);
    job->row_count = argument(count, words, 4);
    read_into(&job->gamma, 1);
    read_into(job->rho, PAIRS);
    read_into(job->counts, CLASSES);
    job->coefficients = read_floats((CLASSES - 1) * (size_t)job->vector_count);
    job->decisions = new_floats(PAIRS * (size_t)job->row_count);
}

static inline void run_svm_job(void (*decide)(void *job), svm_job *job) {
    float ms = fastest_ms(decide, job, job->repeats);
    write_floats(job->decisions, PAIRS * (size_t)job->row_count);
    write_floats(&ms, 1);
}

#endif
