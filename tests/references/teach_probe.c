/* Teaching in the native build, for tests/package/train.test.ts. Rows of features come on standard
 * input, as floats.
 *
 *     teach_probe fit MODEL LABEL...    teaches the default model, and writes MODEL
 *     teach_probe predict MODEL         prints each row's probabilities as JSON */
#include "base/memory.h"
#include "cli/model_option.h"
#include "system/output.h"
#include "train/teach.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 1000 };

static float rows[MOST_ROWS][MX_FEATURE_COUNT];

static bool fit(mx_model *model, mx_taught_examples lesson, const char *path, mx_error *error) {
    uint8_t *bytes = NULL;
    size_t size;
    bool ok = mx_teach(model, lesson, error) && mx_model_write(model, &bytes, &size, error) &&
              mx_output_write(path, bytes, size, error);
    mx_free(bytes);
    return ok;
}

static bool predict(const mx_model *model, int count, mx_error *error) {
    const int classes = model->outputs.class_count;
    float *scratch = mx_allocate(mx_trees_scratch_floats(&model->trees), sizeof(float), error);
    if (!scratch) return false;
    for (int row = 0; row < count; row++) {
        float scores[MX_MAX_CLASSES];
        mx_trees_margins(&model->trees, mx_best_simd(), rows[row], 1, scratch, scores);
        mx_softmax(scores, classes, model->calibration.temperatures[model->head], scores);
        for (int i = 0; i < classes; i++)
            printf("%s\"%s\":%g", i > 0 ? "," : "{", mx_model_class_name(model, i), scores[i]);
        puts("}");
    }
    mx_free(scratch);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const int count = (int)fread(rows, sizeof *rows, MOST_ROWS, stdin);
    const bool fits = strcmp(argv[1], "fit") == 0;
    const mx_taught_examples lesson = {*rows, (const char *const *)argv + 3, argc - 3};
    mx_model *model = NULL;
    mx_error error;
    bool ok = mx_model_load(fits ? NULL : argv[2], &model, &error) &&
              (fits ? fit(model, lesson, argv[2], &error) : predict(model, count, &error));
    if (!ok) fprintf(stderr, "%s\n", error.message);
    mx_model_close(model);
    return !ok;
}
