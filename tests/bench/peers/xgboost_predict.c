/* peer_xgboost_predict MODEL REPEATS FEATURES CLASSES ROWS BATCH: the rows in, their margins out.
 * It predicts in place, which is XGBoost's fastest way for rows that it has not seen. */
#include "../support/driver.h"

#include <inttypes.h>
#include <string.h>
#include <xgboost/c_api.h>

static const char MARGINS[] =
    "{\"type\":1,\"training\":false,\"iteration_begin\":0,\"iteration_end\":0,"
    "\"strict_shape\":false,\"missing\":NaN,\"cache_id\":0}";

typedef struct {
    BoosterHandle booster;
    DMatrixHandle proxy;
    int features, classes, row_count, batch;
    float *rows, *margins;
} predict_job;

static void predict(void *context) {
    const predict_job *job = context;
    for (ptrdiff_t row = 0; row < job->row_count; row += job->batch) {
        char array[128];
        (void)snprintf(array, sizeof array,
                       "{\"data\":[%" PRIuPTR ",true],\"shape\":[%d,%d],\"typestr\":\"<f4\","
                       "\"version\":3}",
                       (uintptr_t)(job->rows + row * job->features), job->batch, job->features);
        const bst_ulong *shape;
        bst_ulong dimensions;
        const float *margins;
        require(XGBoosterPredictFromDense(job->booster, array, MARGINS, job->proxy, &shape,
                                          &dimensions, &margins) == 0,
                "XGBoost cannot predict");
        memcpy(job->margins + row * job->classes, margins,
               (size_t)job->batch * (size_t)job->classes * sizeof *margins);
    }
}

int main(int count, char **words) {
    static predict_job job;
    job.features = argument(count, words, 3);
    job.classes = argument(count, words, 4);
    job.row_count = argument(count, words, 5);
    job.batch = argument(count, words, 6);
    require(XGBoosterCreate(NULL, 0, &job.booster) == 0 &&
                XGBoosterLoadModel(job.booster, words[1]) == 0 &&
                XGBoosterSetParam(job.booster, "nthread", "1") == 0 &&
                XGProxyDMatrixCreate(&job.proxy) == 0,
            "XGBoost cannot load the model");
    const size_t margins = (size_t)job.row_count * (size_t)job.classes;
    job.rows = read_floats((size_t)job.row_count * (size_t)job.features);
    job.margins = new_floats(margins);

    float ms = fastest_ms(predict, &job, argument(count, words, 2));
    write_floats(job.margins, margins);
    write_floats(&ms, 1);
    return 0;
}
