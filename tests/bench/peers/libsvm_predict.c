/* peer_libsvm_predict: see support/svm_job.h. Turning rows into LIBSVM's nodes is not timed. */
#include "../support/svm_job.h"

#include <svm.h>

static struct svm_model model;
static struct svm_node **rows;

static struct svm_node **read_nodes(int count, int width) {
    struct svm_node **table = (struct svm_node **)new_items((size_t)count, sizeof *table);
    for (int row = 0; row < count; row++) {
        float *values = read_floats((size_t)width);
        table[row] = new_items((size_t)width + 1, sizeof(struct svm_node));
        for (int i = 0; i < width; i++) table[row][i] = (struct svm_node){i + 1, values[i]};
        table[row][width].index = -1;
        mx_free(values);
    }
    return table;
}

static void decide(void *context) {
    const svm_job *job = context;
    for (int row = 0; row < job->row_count; row++) {
        double decisions[PAIRS];
        svm_predict_values(&model, rows[row], decisions);
        for (int i = 0; i < PAIRS; i++) job->decisions[row * PAIRS + i] = (float)decisions[i];
    }
}

int main(int count, char **words) {
    static svm_job job;
    static double rho[PAIRS], *coefficients[CLASSES - 1];
    static int labels[CLASSES] = {0, 1, 2}, counts[CLASSES];
    read_svm_job(count, words, &job);
    for (int i = 0; i < PAIRS; i++) rho[i] = job.rho[i];
    for (int i = 0; i < CLASSES; i++) counts[i] = (int)job.counts[i];
    for (int rival = 0; rival < CLASSES - 1; rival++) {
        coefficients[rival] = new_items((size_t)job.vector_count, sizeof(double));
        for (int i = 0; i < job.vector_count; i++)
            coefficients[rival][i] = job.coefficients[rival * job.vector_count + i];
    }
    model = (struct svm_model){.param = {.svm_type = C_SVC, .kernel_type = RBF, .gamma = job.gamma},
                               .nr_class = CLASSES,
                               .l = job.vector_count,
                               .SV = read_nodes(job.vector_count, job.width),
                               .sv_coef = coefficients,
                               .rho = rho,
                               .label = labels,
                               .nSV = counts};
    rows = read_nodes(job.row_count, job.width);
    run_svm_job(decide, &job);
    return 0;
}
