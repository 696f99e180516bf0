/* Takes the place of set.c in a build without ONNX Runtime, where no set is ever opened. */
#include "backbones/set.h"

bool mx_can_run_backbones(void) { return false; }

static bool refuse(mx_error *error) {
#ifdef __wasi__
    return mx_fail(
        error, MX_ERROR_UNAVAILABLE,
        "this command cannot run the backbones of the method cnn-pso-svm; use the native "
        "program, or createAnalyzer with onnxruntime-web");
#else
    return mx_fail(
        error, MX_ERROR_UNAVAILABLE,
        "the method cnn-pso-svm needs ONNX Runtime, which this build lacks; run `npm run "
        "backbones` or `npm run build`, which add it");
#endif
}

bool mx_backbone_set_choose(mx_backbone_choice choice, mx_backbone_set **set, mx_error *error) {
    (void)choice;
    *set = NULL;
    return refuse(error);
}

bool mx_backbone_set_find(const mx_backbones *wanted, mx_backbone_choice choice,
                          mx_backbone_set **set, mx_error *error) {
    (void)choice;
    *set = NULL;
    return wanted->count == 0 || refuse(error);
}

void mx_backbone_set_close(mx_backbone_set *set) { (void)set; }

const mx_backbones *mx_backbone_set_records(const mx_backbone_set *set) {
    static const mx_backbones NONE = {0};
    (void)set;
    return &NONE;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the declaration is set.c's too */
bool mx_backbone_set_run(const mx_backbone_set *set, int index, const float *input, float *features,
                         mx_error *error) {
    (void)set, (void)index, (void)input, (void)features;
    return refuse(error);
}
