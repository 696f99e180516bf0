/* A model with every part of a real one and random weights, small enough for any target. */
#ifndef MX_TESTS_SUPPORT_SMALL_MODEL_H
#define MX_TESTS_SUPPORT_SMALL_MODEL_H

#include "base/memory.h"
#include "model/model.h"
#include "support/backbones.h"
#include "support/graphs.h"

static inline int add_output(mx_graph *graph, mx_op op, int input, int channels) {
    return add_node(
        graph,
        (mx_node){.op = op, .inputs = {input}, .shape.channels = channels, .is_output = true});
}

static inline void build_small_graph(mx_graph *graph, int logit_count) {
    int streams[MX_STREAM_COUNT];
    for (int i = 0; i < MX_STREAM_COUNT; i++)
        streams[i] = add_input(graph, MX_CROP_SIDE, MX_CROP_SIDE, 3);
    for (int i = 0; i < MX_STREAM_COUNT; i++) {
        int patches = add_window(graph, MX_OP_CONVOLUTION, streams[i], 4, 4, 2);
        int cells = add_window(graph, MX_OP_CONVOLUTION, patches, 4, 4, 1);
        int attended =
            add_op(graph, MX_OP_SCALE, cells, add_output(graph, MX_OP_SIGMOID, cells, 0));
        streams[i] = add_window(graph, MX_OP_CONVOLUTION, attended, 3, 2, 1);
    }
    int joined = add_op(graph, MX_OP_CONCAT, streams[0], streams[1]);
    add_output(graph, MX_OP_DENSE, add_output(graph, MX_OP_DENSE, joined, MX_FEATURE_COUNT),
               logit_count);
}

/* Its three trees each test the feature of their own number against 0: -1 below, else 1. */
static inline mx_model *make_small_model(void) {
    mx_error ignored;
    mx_model *model = mx_allocate(1, sizeof *model, &ignored);
    assert_non_null(model);
    *model = (mx_model){
        .outputs = {3, {{"negative"}, {"positive"}, {"surprise"}}, 2, {4, 12}, true},
        .preprocessing = {.magnification = 15, .low_hz = 0.5F, .high_hz = 4},
        .appearance_weight = 0.25F,
        .head = MX_HEAD_XGBOOST,
        .calibration = {{0.5F, 2}, 1.5F, {{2, -1}, {0.5F, 1}}},
        .provenance = {"random weights",
                       {"none"},
                       {"scratch"},
                       {"7"},
                       3,
                       40,
                       5,
                       1,
                       mx_allocate(1, sizeof(mx_name), &ignored)},
    };
    *model->provenance.subjects = (mx_name){"made/up"};
    build_small_graph(&model->graph, mx_logit_count(&model->outputs));
    assert_ok(
        mx_trees_allocate(&model->trees, (mx_trees_shape){3, 2, MX_FEATURE_COUNT, 3}, &error));
    for (int tree = 0; tree < 3; tree++) {
        mx_trees_set_split(&model->trees, tree, 0, (mx_tree_split){.feature = tree});
        mx_trees_set_leaf(&model->trees, tree, 1, -1);
        mx_trees_set_leaf(&model->trees, tree, 2, 1);
    }
    return model;
}

/* Whatever it is shown, its probabilities are in proportion to `odds`. */
static inline void make_biased_svm(mx_svm *svm, int feature_count, const float odds[3]) {
    assert_ok(mx_svm_allocate(svm, (mx_svm_shape){2, feature_count, 3}, &error));
    svm->kernel = (mx_kernel){MX_KERNEL_RATIONAL, 0.5F};
    svm->classes[1] = 2;
    svm->vectors[feature_count] = svm->centre[1] = 4;
    for (int i = 0; i < 9; i++) svm->offsets[i] = logf(odds[i / 3]) / 2;
}

/* Its flow SVM gives the odds 1 : 4 : 16 and weighs 0.5. If it is fused, its other SVM gives
 * 3 : 1 : 1 and weighs 1, and its network weighs 2. */
static inline mx_model *make_small_experts(mx_method method) {
    mx_model *model = make_small_model();
    mx_trees_free(&model->trees);
    model->method = method;
    model->head = MX_HEAD_SVM;
    model->calibration.temperatures[MX_HEAD_SVM] = 1;
    memcpy(model->expert_weights, (float[]){0.5F, 1, 2}, sizeof model->expert_weights);
    make_biased_svm(&model->flow_svm, MX_FLOW_GRID_FLOATS, (float[]){1, 4, 16});
    if (method == MX_METHOD_FUSED) {
        make_biased_svm(&model->svm, MX_FEATURE_COUNT, (float[]){3, 1, 1});
    } else {
        mx_graph_free(&model->graph);
        model->outputs.unit_count = 0;
        model->outputs.has_nature = false;
    }
    return model;
}

/* Of five features it keeps the second and the fifth, less 1 and then halved. Its SVM gives the
 * odds 1 : 4 : 16. The first unit's logit is their sum, and the second's 1 more than their
 * difference. */
static inline mx_model *make_small_selector(void) {
    mx_model *model = make_small_experts(MX_METHOD_FLOW_SVM);
    mx_model_drop_classifiers(model);
    model->method = MX_METHOD_CNN_PSO_SVM;
    model->backbones = two_backbones();
    model->preprocessing.flow_method = MX_FLOW_FARNEBACK;
    mx_selection *selection = &model->selection;
    assert_ok(mx_selection_allocate(selection, 5, 2, &error));
    for (int i = 0; i < 2; i++)
        selection->kept[i] = 1 + 3 * i, selection->lows[i] = 1, selection->gains[i] = 0.5F;
    selection->convergence = (mx_convergence){2, {0.5F, 0.25F}};
    make_biased_svm(&model->svm, 2, (float[]){1, 4, 16});
    model->outputs.unit_count = 2;
    assert_ok(model->unit_weights = mx_allocate(4, sizeof(float), &error));
    memcpy(model->unit_weights, (float[]){1, 1, 1, -1}, 4 * sizeof(float));
    model->unit_offsets[1] = 1;
    return model;
}

#endif
