#include "fuzz/support/fuzz.h"

#include "pipeline/backbone_input.h"
#include "support/every_model.h"

void seed_model(void) {
    mx_model *model;
    for (int kind = 0; (model = make_model_of_kind(kind)); kind++) {
        uint8_t *bytes = NULL;
        size_t size = 0;
        mx_error error;
        require(mx_model_write(model, &bytes, &size, &error));
        add_seed((fuzz_input){bytes, size});
        mx_free(bytes);
        mx_model_close(model);
    }
}

static void check_recognition(const mx_model *model, const mx_recognition *recognition) {
    require(recognition->label >= 0 && recognition->label < mx_model_class_count(model));
    require(are_probabilities(recognition->probabilities, mx_model_class_count(model)));
    require(are_probabilities(recognition->action_units, mx_model_action_unit_count(model)));
    require(are_probabilities(recognition->nature, MX_NATURE_COUNT));
}

static void make_input(const mx_backbone *backbone) {
    static const mx_backbone_image IMAGE;
    float *values = malloc(sizeof(float[3]) * backbone->width * backbone->height);
    require(values);
    mx_backbone_input(backbone, &IMAGE, 0, mx_best_simd(), values);
    require(isfinite(*values));
    free(values);
}

/* A model that opens is run. */
void fuzz_model(fuzz_input input) {
    mx_model *model;
    mx_recognition recognition;
    mx_error error = {0};
    allow_vector_loads(true); /* libFuzzer guards the end of the file itself */
    if (!succeeded(mx_model_open(input.data, input.size, &model, &error), &error)) return;
    if (succeeded(run_model(model, &recognition, &error), &error))
        check_recognition(model, &recognition);
    for (int i = 0; i < mx_model_backbone_count(model) && is_one_in(4, input); i++)
        make_input(mx_model_backbone(model, i));
    mx_model_close(model);
}
