/* The keys and tensors of a model's GGUF file. docs/formats.md lists them. */
#include "model/model.h"

#include "base/memory.h"
#include "model/gguf_writer.h"
#include "model/graph_file.h"
#include "model/selection_file.h"
#include "model/svm_file.h"
#include "model/table_file.h"

#include <limits.h>
#include <string.h>

static const char ARCHITECTURE[] = "microexpr";
static const char NETWORK[] = "network", FEATURE_SVM[] = "svm", FLOW_SVM[] = "flow_svm";
static const char SELECTION[] = "selection", FLOW_SELECTION[] = "flow_selection", UNITS[] = "units";
static const char IMITATES_FLOW_FILE[] = "preprocessing.imitates_flow_file";
/* A string takes at least this much of a file, which bounds how many it can hold. */
enum { GGUF_STRING_BYTES = 8 };

static bool has_feature_svm(const mx_model *model) {
    return model->head == MX_HEAD_SVM && mx_method_has_source(model->method, MX_EXPERT_FEATURES);
}

static bool has_unit_weights(const mx_model *model) {
    return mx_model_has_backbones(model) && model->outputs.unit_count > 0;
}

static mx_table unit_table(const mx_model *model) {
    return (mx_table){"weights", MX_GGUF_F32, model->selection.count, model->outputs.unit_count,
                      model->unit_weights};
}

/* ---- Writing ---- */

static void put_outputs(mx_gguf_writer *file, const mx_outputs *outputs) {
    mx_gguf_put_strings(file, "microexpr.classes", (const char *)outputs->classes, sizeof(mx_name),
                        outputs->class_count);
    if (outputs->unit_count > 0)
        mx_gguf_put_ints(file, "microexpr.action_units", outputs->units, outputs->unit_count);
    mx_gguf_put_int(file, "microexpr.has_nature", outputs->has_nature);
}

static void put_settings(mx_gguf_writer *file, const mx_model *model) {
    mx_gguf_put_float(file, "preprocessing.magnification", model->preprocessing.magnification);
    mx_gguf_put_float(file, "preprocessing.low_hz", model->preprocessing.low_hz);
    mx_gguf_put_float(file, "preprocessing.high_hz", model->preprocessing.high_hz);
    mx_gguf_put_float(file, "microexpr.appearance_weight", model->appearance_weight);
    mx_gguf_put_int(file, "microexpr.averages_mirror", model->averages_mirror);
    mx_gguf_put_string(file, "microexpr.head", mx_head_name(model->head));
    if (mx_model_format(model) == 1) return;
    mx_gguf_put_string(file, "preprocessing.flow",
                       mx_flow_method_name(model->preprocessing.flow_method));
    mx_gguf_put_string(file, "preprocessing.apex",
                       mx_apex_finder_name(model->preprocessing.apex_finder));
    if (model->preprocessing.imitates_flow_file) mx_gguf_put_int(file, IMITATES_FLOW_FILE, 1);
}

static void put_tree_table(mx_gguf_writer *file, const char *name, mx_gguf_type type, int width,
                           int count, const void *data) {
    mx_gguf_tensor tensor = {.type = type, .rank = 2, .shape = {width, count}, .data = data};
    mx_gguf_put_tensor(file, name, &tensor);
}

static void put_trees(mx_gguf_writer *file, const mx_trees *trees) {
    int nodes = mx_trees_nodes_each(trees), count = trees->shape.count;
    mx_gguf_put_int(file, "trees.depth", trees->shape.depth);
    put_tree_table(file, "trees.tests", MX_GGUF_I32, nodes, count, trees->tests);
    put_tree_table(file, "trees.thresholds", MX_GGUF_F32, nodes, count, trees->thresholds);
    put_tree_table(file, "trees.leaves", MX_GGUF_F32, nodes + 1, count, trees->leaves);
}

static void put_classifiers(mx_gguf_writer *file, const mx_model *model) {
    if (model->head == MX_HEAD_XGBOOST) put_trees(file, &model->trees);
    if (has_feature_svm(model)) mx_svm_write(file, FEATURE_SVM, &model->svm);
    mx_selection_write(file, SELECTION, &model->selection);
    if (has_unit_weights(model)) {
        mx_table_write(file, UNITS, unit_table(model));
        mx_gguf_put_floats(file, "units.offsets", model->unit_offsets, model->outputs.unit_count);
    }
    if (mx_expert_count(model) == 0) return;
    mx_selection_write(file, FLOW_SELECTION, &model->flow_selection);
    mx_svm_write(file, FLOW_SVM, &model->flow_svm);
    mx_gguf_put_floats(file, "microexpr.expert_weights", model->expert_weights,
                       mx_expert_count(model));
}

static void put_calibration(mx_gguf_writer *file, const mx_model *model) {
    const mx_calibration *calibration = &model->calibration;
    mx_gguf_put_float(file, "calibration.temperature", calibration->temperatures[model->head]);
    mx_gguf_put_float(file, "calibration.softmax_temperature",
                      calibration->temperatures[MX_HEAD_SOFTMAX]);
    mx_gguf_put_float(file, "calibration.nature_temperature", calibration->nature_temperature);
    int count = model->outputs.unit_count;
    if (count == 0) return;
    float slopes[MX_MAX_ACTION_UNITS], offsets[MX_MAX_ACTION_UNITS];
    for (int i = 0; i < count; i++) {
        slopes[i] = calibration->units[i].slope;
        offsets[i] = calibration->units[i].offset;
    }
    mx_gguf_put_floats(file, "calibration.unit_slopes", slopes, count);
    mx_gguf_put_floats(file, "calibration.unit_offsets", offsets, count);
}

static void put_provenance(mx_gguf_writer *file, const mx_provenance *provenance) {
    mx_gguf_put_string(file, "training.description", provenance->description);
    mx_gguf_put_string(file, "training.recipe", provenance->recipe.text);
    mx_gguf_put_string(file, "training.started_from", provenance->started_from.text);
    mx_gguf_put_string(file, "training.seed", provenance->seed.text);
    mx_gguf_put_int(file, "training.epochs", provenance->epochs);
    mx_gguf_put_int(file, "training.clips", provenance->clips);
    mx_gguf_put_int(file, "training.calibration_clips", provenance->calibration_clips);
    mx_gguf_put_int(file, "training.subject_count", provenance->subject_count);
    if (provenance->subject_count > 0)
        mx_gguf_put_strings(file, "training.subjects", (const char *)provenance->subjects,
                            sizeof(mx_name), provenance->subject_count);
}

bool mx_model_write(const mx_model *model, uint8_t **bytes, size_t *size, mx_error *error) {
    mx_gguf_writer *file;
    if (!mx_model_check(model, error) || !mx_gguf_writer_open(ARCHITECTURE, &file, error))
        return false;
    mx_gguf_put_int(file, "microexpr.format", mx_model_format(model));
    mx_gguf_put_string(file, "microexpr.method", mx_method_name(model->method));
    put_outputs(file, &model->outputs);
    put_settings(file, model);
    put_calibration(file, model);
    put_provenance(file, &model->provenance);
    put_classifiers(file, model);
    if (mx_model_has_backbones(model)) mx_backbones_write(file, &model->backbones);
    bool ok =
        (!mx_model_has_network(model) || mx_graph_write(file, NETWORK, &model->graph, error)) &&
        mx_gguf_writer_finish(file, bytes, size, error);
    mx_gguf_writer_close(file);
    return ok;
}

/* ---- Reading ---- */

static bool get_flag(const mx_gguf *file, const char *key, bool *flag, mx_error *error) {
    int value;
    if (!mx_gguf_get_int(file, key, 0, 1, &value, error)) return false;
    *flag = value;
    return true;
}

static bool get_name(const mx_gguf *file, const char *key, mx_name *name, mx_error *error) {
    return mx_gguf_get_string(file, key, name->text, sizeof name->text, error);
}

static bool get_count(const mx_gguf *file, const char *key, int *count, mx_error *error) {
    return mx_gguf_get_int(file, key, 0, INT_MAX, count, error);
}

static bool refuse_name(const char *kind, const mx_name *name, mx_error *error) {
    return mx_fail(error, MX_ERROR_INPUT,
                   "expected %s that microexpr %s knows, got %s; update microexpr", kind,
                   mx_version(), name->text);
}

static bool get_format(const mx_gguf *file, int *format, mx_error *error) {
    if (!mx_gguf_get_int(file, "microexpr.format", 1, INT_MAX, format, error)) return false;
    return *format <= MX_MODEL_FORMAT ||
           mx_fail(error, MX_ERROR_INPUT,
                   "the model has format version %d, but microexpr %s reads up to version %d; "
                   "update microexpr",
                   *format, mx_version(), MX_MODEL_FORMAT);
}

static bool get_method(const mx_gguf *file, mx_method *method, mx_error *error) {
    mx_name name;
    if (!get_name(file, "microexpr.method", &name, error)) return false;
    for (*method = 0; *method < MX_METHOD_COUNT; ++*method)
        if (strcmp(name.text, mx_method_name(*method)) == 0) return true;
    return refuse_name("a method", &name, error);
}

static bool get_flow_method(const mx_gguf *file, mx_flow_method *method, mx_error *error) {
    mx_name name;
    if (!get_name(file, "preprocessing.flow", &name, error)) return false;
    for (*method = 0; *method < MX_FLOW_METHODS; ++*method)
        if (strcmp(name.text, mx_flow_method_name(*method)) == 0) return true;
    return refuse_name("a kind of flow", &name, error);
}

static bool get_apex_finder(const mx_gguf *file, mx_apex_finder *finder, mx_error *error) {
    mx_name name;
    if (!get_name(file, "preprocessing.apex", &name, error)) return false;
    for (*finder = 0; *finder < MX_APEX_FINDERS; ++*finder)
        if (strcmp(name.text, mx_apex_finder_name(*finder)) == 0) return true;
    return refuse_name("an apex finder", &name, error);
}

static bool get_additions_of_format_2(const mx_gguf *file, mx_model *model, mx_error *error) {
    return get_flow_method(file, &model->preprocessing.flow_method, error) &&
           get_apex_finder(file, &model->preprocessing.apex_finder, error) &&
           (!mx_gguf_has(file, IMITATES_FLOW_FILE) ||
            mx_gguf_get_int(file, IMITATES_FLOW_FILE, 0, 1,
                            &model->preprocessing.imitates_flow_file, error)) &&
           (!mx_model_has_backbones(model) || mx_backbones_read(file, &model->backbones, error)) &&
           (!mx_method_has_source(model->method, MX_EXPERT_FEATURES) ||
            mx_selection_read(file, SELECTION, &model->selection, error)) &&
           (!mx_method_has_source(model->method, MX_EXPERT_FLOW) ||
            mx_selection_read(file, FLOW_SELECTION, &model->flow_selection, error));
}

static bool get_outputs(const mx_gguf *file, mx_outputs *outputs, mx_error *error) {
    if (mx_gguf_has(file, "microexpr.action_units") &&
        !mx_gguf_get_ints(file, "microexpr.action_units", outputs->units, MX_MAX_ACTION_UNITS,
                          &outputs->unit_count, error))
        return false;
    return mx_gguf_get_strings(file, "microexpr.classes", (char *)outputs->classes, sizeof(mx_name),
                               MX_MAX_CLASSES, &outputs->class_count, error) &&
           get_flag(file, "microexpr.has_nature", &outputs->has_nature, error);
}

static bool get_settings(const mx_gguf *file, mx_model *model, mx_error *error) {
    mx_preprocessing *evm = &model->preprocessing;
    return mx_gguf_get_float(file, "preprocessing.magnification", &evm->magnification, error) &&
           mx_gguf_get_float(file, "preprocessing.low_hz", &evm->low_hz, error) &&
           mx_gguf_get_float(file, "preprocessing.high_hz", &evm->high_hz, error) &&
           mx_gguf_get_float(file, "microexpr.appearance_weight", &model->appearance_weight,
                             error) &&
           get_flag(file, "microexpr.averages_mirror", &model->averages_mirror, error);
}

static bool get_tree_table(const mx_gguf *file, const char *name, mx_gguf_type type, int width,
                           mx_gguf_tensor *table, mx_error *error) {
    if (!mx_gguf_get_tensor(file, name, table, error)) return false;
    if (table->type == type && table->rank == 2 && table->shape[0] == width) return true;
    return mx_fail(error, MX_ERROR_INPUT, "expected %s to hold %d 32-bit numbers for each tree",
                   name, width);
}

static bool get_trees(const mx_gguf *file, mx_model *model, mx_error *error) {
    mx_trees *trees = &model->trees;
    mx_trees_shape shape = {.feature_count = mx_selected_count(&model->selection, MX_FEATURE_COUNT),
                            .class_count = model->outputs.class_count};
    if (!mx_gguf_get_int(file, "trees.depth", 1, MX_MAX_TREE_DEPTH, &shape.depth, error))
        return false;
    int nodes = (1 << shape.depth) - 1;
    mx_gguf_tensor tests, thresholds, leaves;
    if (!get_tree_table(file, "trees.tests", MX_GGUF_I32, nodes, &tests, error) ||
        !get_tree_table(file, "trees.thresholds", MX_GGUF_F32, nodes, &thresholds, error) ||
        !get_tree_table(file, "trees.leaves", MX_GGUF_F32, nodes + 1, &leaves, error))
        return false;
    shape.count = tests.shape[1];
    if (thresholds.shape[1] != shape.count || leaves.shape[1] != shape.count)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected thresholds and leaves for %d trees, got them for %d and %d",
                       shape.count, thresholds.shape[1], leaves.shape[1]);
    if (!mx_trees_allocate(trees, shape, error)) return false;
    memcpy(trees->tests, tests.data, mx_gguf_tensor_bytes(&tests));
    memcpy(trees->thresholds, thresholds.data, mx_gguf_tensor_bytes(&thresholds));
    memcpy(trees->leaves, leaves.data, mx_gguf_tensor_bytes(&leaves));
    return true;
}

static bool get_head(const mx_gguf *file, mx_model *model, mx_error *error) {
    mx_name name;
    if (!get_name(file, "microexpr.head", &name, error)) return false;
    while (model->head < MX_HEAD_COUNT && strcmp(name.text, mx_head_name(model->head)) != 0)
        model->head++;
    if (model->head == MX_HEAD_COUNT) return refuse_name("a head", &name, error);
    if (has_feature_svm(model)) return mx_svm_read(file, FEATURE_SVM, &model->svm, error);
    return model->head != MX_HEAD_XGBOOST || get_trees(file, model, error);
}

static bool get_floats(const mx_gguf *file, const char *key, int expected, float *values,
                       mx_error *error) {
    int count;
    if (!mx_gguf_get_floats(file, key, values, expected, &count, error)) return false;
    if (count == expected) return true;
    return mx_fail(error, MX_ERROR_INPUT, "expected %d numbers in %s, got %d", expected, key,
                   count);
}

static bool get_experts(const mx_gguf *file, mx_model *model, mx_error *error) {
    const int count = mx_expert_count(model);
    return count == 0 ||
           (mx_svm_read(file, FLOW_SVM, &model->flow_svm, error) &&
            get_floats(file, "microexpr.expert_weights", count, model->expert_weights, error));
}

static bool get_unit_weights(const mx_gguf *file, mx_model *model, mx_error *error) {
    if (!has_unit_weights(model)) return true;
    const int count = model->outputs.unit_count;
    model->unit_weights =
        mx_allocate((size_t)model->selection.count, (size_t)count * sizeof(float), error);
    return model->unit_weights && mx_table_read(file, UNITS, unit_table(model), error) &&
           get_floats(file, "units.offsets", count, model->unit_offsets, error);
}

static bool get_calibration(const mx_gguf *file, mx_model *model, mx_error *error) {
    mx_calibration *calibration = &model->calibration;
    *calibration = mx_no_calibration();
    int count = model->outputs.unit_count;
    float slopes[MX_MAX_ACTION_UNITS], offsets[MX_MAX_ACTION_UNITS];
    if (count > 0 && !(get_floats(file, "calibration.unit_slopes", count, slopes, error) &&
                       get_floats(file, "calibration.unit_offsets", count, offsets, error)))
        return false;
    for (int i = 0; i < count; i++) calibration->units[i] = (mx_platt){slopes[i], offsets[i]};
    return mx_gguf_get_float(file, "calibration.softmax_temperature",
                             &calibration->temperatures[MX_HEAD_SOFTMAX], error) &&
           mx_gguf_get_float(file, "calibration.temperature",
                             &calibration->temperatures[model->head], error) &&
           mx_gguf_get_float(file, "calibration.nature_temperature",
                             &calibration->nature_temperature, error);
}

static bool get_subjects(const mx_gguf *file, size_t file_size, mx_provenance *provenance,
                         mx_error *error) {
    int most = (int)(file_size / GGUF_STRING_BYTES), count;
    if (!mx_gguf_get_int(file, "training.subject_count", 0, most, &count, error)) return false;
    if (count == 0) return true;
    provenance->subjects = mx_allocate((size_t)count, sizeof(mx_name), error);
    return provenance->subjects &&
           mx_gguf_get_strings(file, "training.subjects", (char *)provenance->subjects,
                               sizeof(mx_name), count, &provenance->subject_count, error);
}

static bool get_provenance(const mx_gguf *file, mx_provenance *provenance, mx_error *error) {
    return mx_gguf_get_string(file, "training.description", provenance->description,
                              sizeof provenance->description, error) &&
           get_name(file, "training.recipe", &provenance->recipe, error) &&
           get_name(file, "training.started_from", &provenance->started_from, error) &&
           get_name(file, "training.seed", &provenance->seed, error) &&
           get_count(file, "training.epochs", &provenance->epochs, error) &&
           get_count(file, "training.clips", &provenance->clips, error) &&
           get_count(file, "training.calibration_clips", &provenance->calibration_clips, error);
}

static bool get_model(const mx_gguf *file, size_t size, mx_model *model, mx_error *error) {
    model->checksum = mx_gguf_checksum(file);
    int format;
    return get_format(file, &format, error) && get_method(file, &model->method, error) &&
           get_outputs(file, &model->outputs, error) && get_settings(file, model, error) &&
           (format == 1 || get_additions_of_format_2(file, model, error)) &&
           get_head(file, model, error) && get_unit_weights(file, model, error) &&
           get_experts(file, model, error) && get_calibration(file, model, error) &&
           get_provenance(file, &model->provenance, error) &&
           get_subjects(file, size, &model->provenance, error) &&
           (!mx_model_has_network(model) || mx_graph_read(file, NETWORK, &model->graph, error)) &&
           mx_model_check(model, error);
}

bool mx_model_open(const void *bytes, size_t size, mx_model **model, mx_error *error) {
    *model = NULL;
    if (size > MX_MAX_MODEL_BYTES)
        return mx_fail(error, MX_ERROR_LIMIT,
                       "a model may have up to %d MiB, but this has %zu bytes",
                       MX_MAX_MODEL_BYTES >> 20, size);
    mx_gguf *file;
    if (!mx_gguf_open(bytes, size, ARCHITECTURE, &file, error)) return false;
    mx_model *opened = mx_allocate(1, sizeof *opened, error);
    bool ok = opened && get_model(file, size, opened, error);
    mx_gguf_close(file);
    if (ok)
        *model = opened;
    else
        mx_model_close(opened);
    return ok;
}
