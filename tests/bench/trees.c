/* bench_trees REPEATS TREES DEPTH FEATURES CLASSES ROWS BATCH: each tree's nodes in heap order
 * (feature or -1 for a leaf, threshold or value, missing goes left), then the rows; margins out. */
#include "support/driver.h"

#include "learn/trees.h"

typedef struct {
    mx_trees trees;
    int row_count, batch;
    float *rows, *scratch, *margins;
} predict_job;

/* Nodes below a leaf are NaN. */
static void read_tree(mx_trees *trees, int tree) {
    for (int node = 0; node < 2 * mx_trees_leaves_each(trees) - 1; node++) {
        float fields[3];
        read_into(fields, 3);
        if (fields[0] < 0) mx_trees_set_leaf(trees, tree, node, fields[1]);
        if (fields[0] >= 0)
            mx_trees_set_split(trees, tree, node,
                               (mx_tree_split){(int)fields[0], fields[1], fields[2] > 0});
    }
}

static void predict(void *context) {
    predict_job *job = context;
    mx_trees_shape shape = job->trees.shape;
    for (ptrdiff_t row = 0; row < job->row_count; row += job->batch)
        mx_trees_margins(&job->trees, mx_best_simd(), job->rows + row * shape.feature_count,
                         job->batch, job->scratch, job->margins + row * shape.class_count);
}

int main(int count, char **words) {
    mx_trees_shape shape = {argument(count, words, 2), argument(count, words, 3),
                            argument(count, words, 4), argument(count, words, 5)};
    static predict_job job;
    job.row_count = argument(count, words, 6);
    job.batch = argument(count, words, 7);
    require(job.batch > 0 && job.row_count % job.batch == 0, "the rows must fill whole batches");
    mx_error error;
    require(mx_trees_allocate(&job.trees, shape, &error), error.message);
    for (int tree = 0; tree < shape.count; tree++) read_tree(&job.trees, tree);
    size_t values = (size_t)job.row_count * (size_t)shape.feature_count;
    size_t margins = (size_t)job.row_count * (size_t)shape.class_count;
    job.rows = read_floats(values);
    job.margins = new_floats(margins);
    job.scratch = new_floats(mx_trees_scratch_floats(&job.trees));

    float ms = fastest_ms(predict, &job, argument(count, words, 1));
    write_floats(job.margins, margins);
    write_floats(&ms, 1);
    return 0;
}
