/* bench_svm: see support/svm_job.h. */
#include "support/svm_job.h"

#include "learn/svm.h"

static mx_svm svm;
static float *rows, *scratch;

static void decide(void *context) {
    const svm_job *job = context;
    float *out = job->decisions;
    for (ptrdiff_t row = 0; row < job->row_count; row++) {
        const float *pairs = mx_svm_decide(&svm, mx_best_simd(), rows + row * job->width, scratch);
        for (int first = 0; first < CLASSES; first++)
            for (int second = first + 1; second < CLASSES; second++)
                *out++ = pairs[first * CLASSES + second];
    }
}

int main(int count, char **words) {
    static svm_job job;
    read_svm_job(count, words, &job);
    mx_error error;
    require(mx_svm_allocate(&svm, (mx_svm_shape){job.vector_count, job.width, CLASSES}, &error),
            error.message);
    svm.kernel = (mx_kernel){MX_KERNEL_GAUSSIAN, job.gamma};
    for (int own = 0, vector = 0, pair = 0; own < CLASSES; own++) {
        for (int other = own + 1; other < CLASSES; other++)
            svm.offsets[own * CLASSES + other] = -job.rho[pair++];
        for (int end = vector + (int)job.counts[own]; vector < end; vector++) {
            svm.classes[vector] = own;
            for (int rival = 0; rival < CLASSES - 1; rival++)
                svm.weights[vector * CLASSES + rival + (rival >= own)] =
                    fabsf(job.coefficients[rival * job.vector_count + vector]);
        }
    }
    read_into(svm.vectors, (size_t)job.vector_count * (size_t)job.width);
    rows = read_floats((size_t)job.row_count * (size_t)job.width);
    scratch = new_floats(mx_svm_scratch_floats(&svm));
    run_svm_job(decide, &job);
    return 0;
}
