#include "model/model.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Calibration never goes near it. Below it, a score over the temperature could overflow. */
static const float LOWEST_TEMPERATURE = 1e-4F;
static const float HIGHEST_MAGNIFICATION = 1000;
/* Training never goes near it either. Above it, a logit could overflow. */
static const float HIGHEST_UNIT_WEIGHT = 1e20F;

const char *mx_method_name(mx_method method) {
    static const char *const names[MX_METHOD_COUNT] = {"idsscnn", "flow-svm", "fused",
                                                       "cnn-pso-svm"};
    return names[method];
}

const char *mx_head_name(mx_head head) {
    static const char *const names[MX_HEAD_COUNT] = {"xgboost", "softmax", "svm"};
    return names[head];
}

int mx_find_class(const mx_outputs *outputs, const char *name) {
    for (int i = 0; i < outputs->class_count; i++)
        if (strcmp(outputs->classes[i].text, name) == 0) return i;
    return -1;
}

int mx_find_unit(const mx_outputs *outputs, int number) {
    for (int i = 0; i < outputs->unit_count; i++)
        if (outputs->units[i] == number) return i;
    return -1;
}

mx_calibration mx_no_calibration(void) {
    mx_calibration calibration = {.nature_temperature = 1};
    for (int head = 0; head < MX_HEAD_COUNT; head++) calibration.temperatures[head] = 1;
    for (int i = 0; i < MX_MAX_ACTION_UNITS; i++) calibration.units[i] = (mx_platt){.slope = 1};
    return calibration;
}

void mx_model_drop_classifiers(mx_model *model) {
    mx_trees_free(&model->trees);
    mx_svm_free(&model->svm);
    mx_svm_free(&model->flow_svm);
    mx_selection_free(&model->selection);
    mx_selection_free(&model->flow_selection);
    mx_free(model->unit_weights);
    model->unit_weights = NULL;
}

void mx_model_close(mx_model *model) {
    if (!model) return;
    mx_graph_free(&model->graph);
    mx_model_drop_classifiers(model);
    mx_free(model->provenance.subjects);
    mx_free(model);
}

int mx_model_class_count(const mx_model *model) { return model->outputs.class_count; }

const char *mx_model_class_name(const mx_model *model, int index) {
    bool exists = index >= 0 && index < model->outputs.class_count;
    return exists ? model->outputs.classes[index].text : NULL;
}

int mx_model_backbone_count(const mx_model *model) { return model->backbones.count; }

const mx_backbone *mx_model_backbone(const mx_model *model, int index) {
    return index >= 0 && index < model->backbones.count ? &model->backbones.items[index] : NULL;
}

int mx_model_action_unit_count(const mx_model *model) { return model->outputs.unit_count; }

int mx_model_action_unit(const mx_model *model, int index) {
    return index >= 0 && index < model->outputs.unit_count ? model->outputs.units[index] : -1;
}

mx_preprocessing mx_model_preprocessing(const mx_model *model) { return model->preprocessing; }

int mx_model_format(const mx_model *model) {
    const bool fits_first = !model->selection.kept && !model->flow_selection.kept &&
                            model->preprocessing.flow_method == MX_FLOW_TVL1 &&
                            model->preprocessing.apex_finder == MX_APEX_FLOW &&
                            !model->preprocessing.imitates_flow_file;
    return fits_first ? 1 : 2;
}

/* The node of one of the graph's inputs, or -1. */
static int input_node(const mx_graph *graph, int input) {
    for (int node = 0; node < graph->node_count; node++)
        if (graph->nodes[node].op == MX_OP_INPUT && input-- == 0) return node;
    return -1;
}

bool mx_model_has_stream(const mx_model *model, int stream) {
    if (!mx_model_has_network(model)) return stream == MX_STREAM_TEMPORAL;
    const mx_graph *graph = &model->graph;
    int input = input_node(graph, stream);
    for (int node = 0; node < graph->node_count; node++)
        for (int i = 0; i < mx_op_input_count(graph->nodes[node].op); i++)
            if (graph->nodes[node].inputs[i] == input) return true;
    return false;
}

bool mx_model_has_attention(const mx_model *model) {
    if (!mx_model_has_network(model)) return false;
    mx_idsscnn_nodes nodes = mx_idsscnn_find_nodes(&model->graph);
    return nodes.attention[MX_STREAM_SPATIAL] >= 0 || nodes.attention[MX_STREAM_TEMPORAL] >= 0;
}

static bool check_outputs(const mx_outputs *outputs, mx_error *error) {
    if (outputs->class_count < 2)
        return mx_fail(error, MX_ERROR_INPUT, "expected two classes or more, got %d",
                       outputs->class_count);
    for (int i = 0; i < outputs->class_count; i++) {
        const char *name = outputs->classes[i].text;
        if (!*name || mx_find_class(outputs, name) != i)
            return mx_fail(error, MX_ERROR_INPUT, "class %d has an empty or a repeated name",
                           i + 1);
    }
    for (int i = 0; i < outputs->unit_count; i++) {
        int number = outputs->units[i];
        if (number < 1 || number >= MX_FACS_NUMBERS || mx_find_unit(outputs, number) != i)
            return mx_fail(error, MX_ERROR_INPUT, "action unit %d is impossible or repeated",
                           number);
    }
    return true;
}

static bool check_settings(const mx_model *model, mx_error *error) {
    mx_preprocessing evm = model->preprocessing;
    if (!(evm.magnification >= 0 && evm.magnification <= HIGHEST_MAGNIFICATION && evm.low_hz > 0 &&
          evm.high_hz > evm.low_hz))
        return mx_fail(error, MX_ERROR_INPUT,
                       "a magnification of %g over %g to %g Hz is impossible", evm.magnification,
                       evm.low_hz, evm.high_hz);
    if (!(model->appearance_weight >= 0 && model->appearance_weight <= 1))
        return mx_fail(error, MX_ERROR_INPUT, "expected an appearance weight from 0 to 1, got %g",
                       model->appearance_weight);
    const float *temperatures = model->calibration.temperatures;
    float coldest = fminf(model->calibration.nature_temperature,
                          fminf(temperatures[MX_HEAD_SOFTMAX], temperatures[model->head]));
    if (!(coldest >= LOWEST_TEMPERATURE))
        return mx_fail(error, MX_ERROR_INPUT, "expected temperatures of %g or more, got %g",
                       LOWEST_TEMPERATURE, coldest);
    return true;
}

static bool check_output_node(const mx_graph *graph, int node, const char *role, int size,
                              mx_error *error) {
    if (node >= 0 && graph->nodes[node].is_output &&
        mx_shape_size(graph->nodes[node].shape) == size)
        return true;
    return mx_fail(error, MX_ERROR_INPUT, "expected the network to give %d %s", size, role);
}

static bool check_graph(const mx_model *model, mx_error *error) {
    const mx_graph *graph = &model->graph;
    if (graph->input_count != MX_STREAM_COUNT)
        return mx_fail(error, MX_ERROR_INPUT, "expected a network with %d inputs, got %d",
                       MX_STREAM_COUNT, graph->input_count);
    mx_idsscnn_nodes nodes = mx_idsscnn_find_nodes(graph);
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++) {
        mx_shape shape = graph->nodes[input_node(graph, stream)].shape;
        if (shape.height != MX_CROP_SIDE || shape.width != MX_CROP_SIDE || shape.channels != 3)
            return mx_fail(error, MX_ERROR_INPUT,
                           "expected inputs of %d x %d x 3, got %d x %d x %d", MX_CROP_SIDE,
                           MX_CROP_SIDE, shape.height, shape.width, shape.channels);
        if (nodes.attention[stream] >= 0 &&
            !check_output_node(graph, nodes.attention[stream], "attention weights",
                               MX_ATTENTION_SIDE * MX_ATTENTION_SIDE, error))
            return false;
    }
    if (nodes.logits != graph->node_count - 1)
        return mx_fail(error, MX_ERROR_INPUT, "expected the network to end in a dense layer");
    return check_output_node(graph, nodes.features, "features", MX_FEATURE_COUNT, error) &&
           check_output_node(graph, nodes.logits, "logits", mx_logit_count(&model->outputs), error);
}

static bool check_selection(const mx_selection *selection, int width, mx_error *error) {
    if (selection->kept && selection->width != width)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a selection among %d features, got one among %d", width,
                       selection->width);
    return mx_selection_check(selection, error);
}

static bool check_svm(const mx_svm *svm, int features, int classes, mx_error *error) {
    if (svm->shape.feature_count != features || svm->shape.class_count != classes)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected an SVM from %d features to %d classes, got %d and %d", features,
                       classes, svm->shape.feature_count, svm->shape.class_count);
    return mx_svm_check(svm, error);
}

static bool check_experts(const mx_model *model, mx_error *error) {
    const mx_outputs *outputs = &model->outputs;
    if (!mx_model_has_network(model) && mx_logit_count(outputs) > outputs->class_count)
        return mx_fail(error, MX_ERROR_INPUT, "a model without a network can only tell classes");
    for (int i = 0; i < mx_expert_count(model); i++)
        if (!(model->expert_weights[i] >= 0 && model->expert_weights[i] <= 1 / LOWEST_TEMPERATURE))
            return mx_fail(error, MX_ERROR_INPUT, "an expert's weight of %g is impossible",
                           model->expert_weights[i]);
    return check_selection(&model->flow_selection, MX_FLOW_GRID_FLOATS, error) &&
           check_svm(&model->flow_svm,
                     mx_selected_count(&model->flow_selection, MX_FLOW_GRID_FLOATS),
                     outputs->class_count, error);
}

/* `width` counts the features before selection. */
static bool check_head(const mx_model *model, int width, mx_error *error) {
    if (!check_selection(&model->selection, width, error)) return false;
    const int features = mx_selected_count(&model->selection, width);
    if (model->head == MX_HEAD_SVM)
        return check_svm(&model->svm, features, model->outputs.class_count, error);
    if (model->head != MX_HEAD_XGBOOST) return true;
    mx_trees_shape shape = model->trees.shape;
    if (shape.feature_count != features || shape.class_count != model->outputs.class_count)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected trees from %d features to %d classes, got %d and %d", features,
                       model->outputs.class_count, shape.feature_count, shape.class_count);
    return mx_trees_check(&model->trees, error);
}

static bool check_backbones(const mx_model *model, mx_error *error) {
    if (!model->selection.kept || model->outputs.has_nature)
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a model with backbones to scale their features, and to tell only "
                       "classes and action units");
    for (int i = 0; i < model->outputs.unit_count * model->selection.count; i++)
        if (!(fabsf(model->unit_weights[i]) <= HIGHEST_UNIT_WEIGHT))
            return mx_fail(error, MX_ERROR_INPUT, "an action unit's weight of %g is impossible",
                           model->unit_weights[i]);
    return mx_backbones_check(&model->backbones, error) &&
           check_head(model, mx_backbones_feature_count(&model->backbones), error);
}

static bool check_method(const mx_model *model, mx_error *error) {
    if (model->method != MX_METHOD_IDSSCNN && model->head != MX_HEAD_SVM)
        return mx_fail(error, MX_ERROR_INPUT, "expected the method %s to have the head svm, got %s",
                       mx_method_name(model->method), mx_head_name(model->head));
    return (mx_expert_count(model) == 0 || check_experts(model, error)) &&
           (!mx_model_has_backbones(model) || check_backbones(model, error)) &&
           (!mx_model_has_network(model) ||
            (check_graph(model, error) && check_head(model, MX_FEATURE_COUNT, error)));
}

bool mx_model_check(const mx_model *model, mx_error *error) {
    return check_outputs(&model->outputs, error) && check_settings(model, error) &&
           check_method(model, error);
}
