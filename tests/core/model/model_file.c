#include "model/gguf_writer.h"
#include "support/small_model.h"

typedef struct {
    uint8_t *bytes;
    size_t size;
} file;

static file write_and_close(mx_model *model) {
    file written = {0};
    assert_ok(mx_model_write(model, &written.bytes, &written.size, &error));
    mx_model_close(model);
    return written;
}

TEST(a_model_survives_its_file) {
    file first = write_and_close(make_small_model());
    mx_model *model;
    assert_ok(mx_model_open(first.bytes, first.size, &model, &error));
    assert_int_equal(mx_model_class_count(model), 3);
    assert_string_equal(mx_model_class_name(model, 2), "surprise");
    assert_null(mx_model_class_name(model, 3));
    assert_int_equal(mx_model_action_unit_count(model), 2);
    assert_string_equal(mx_action_unit_words(mx_model_action_unit(model, 0)), "brows lowered");
    assert_null(mx_action_unit_words(3));
    assert_near(mx_model_preprocessing(model).low_hz, 0.5, 0);
    assert_near(model->appearance_weight, 0.25, 0);
    assert_near(model->calibration.temperatures[MX_HEAD_XGBOOST], 0.5, 0);
    assert_near(model->calibration.temperatures[MX_HEAD_SOFTMAX], 2, 0);
    assert_near(model->calibration.units[1].offset, 1, 0);
    assert_string_equal(model->provenance.subjects[0].text, "made/up");

    file second = write_and_close(model);
    assert_int_equal(second.size, first.size);
    assert_memory_equal(second.bytes, first.bytes, first.size);
    mx_free(first.bytes);
    mx_free(second.bytes);
}

TEST(a_model_of_experts_survives_its_file) {
    for (mx_method method = MX_METHOD_FLOW_SVM; method <= MX_METHOD_FUSED; method++) {
        mx_model *made = make_small_experts(method), *model;
        file written = write_and_close(make_small_experts(method));
        assert_ok(mx_model_open(written.bytes, written.size, &model, &error));
        assert_int_equal(model->method, method);
        assert_int_equal(model->graph.node_count, made->graph.node_count);
        assert_int_equal(model->svm.shape.feature_count, made->svm.shape.feature_count);
        assert_int_equal(model->flow_svm.kernel.type, MX_KERNEL_RATIONAL);
        assert_int_equal(model->flow_svm.classes[1], 2);
        assert_near(model->flow_svm.vectors[MX_FLOW_GRID_FLOATS], 4, 0);
        assert_memory_equal(model->flow_svm.offsets, made->flow_svm.offsets, 9 * sizeof(float));
        assert_near(model->expert_weights[MX_EXPERT_FLOW], 0.5, 0);

        made->flow_svm.shape.feature_count--;
        assert_fails(mx_model_check(made, &error), MX_ERROR_INPUT, "an SVM from 2352 features");
        made->expert_weights[0] = -1;
        assert_fails(mx_model_check(made, &error), MX_ERROR_INPUT, "weight of -1");
        made->head = MX_HEAD_SOFTMAX;
        assert_fails(mx_model_check(made, &error), MX_ERROR_INPUT, "the head svm");
        mx_model_close(made);
        mx_model_close(model);
        mx_free(written.bytes);
    }
}

TEST(a_model_with_backbones_survives_its_file) {
    file first = write_and_close(make_small_selector());
    mx_model *model;
    assert_ok(mx_model_open(first.bytes, first.size, &model, &error));
    assert_string_equal(model->backbones.items[1].name, "Second_2");
    assert_int_equal(model->preprocessing.flow_method, MX_FLOW_FARNEBACK);
    assert_int_equal(model->selection.kept[1], 4);
    assert_near(model->selection.convergence.fitness[1], 0.25, 0);
    assert_near(model->unit_weights[3], -1, 0);
    assert_near(model->unit_offsets[1], 1, 0);

    model->unit_weights[0] = NAN;
    assert_fails(mx_model_check(model, &error), MX_ERROR_INPUT, "action unit's weight");
    model->unit_weights[0] = 1;
    model->backbones.count = 1;
    assert_fails(mx_model_check(model, &error), MX_ERROR_INPUT, "a selection among 3 features");
    mx_model_close(model);
    mx_free(first.bytes);
}

static int stored_format(mx_model *model) {
    file written = write_and_close(model);
    mx_gguf *gguf;
    int format;
    assert_ok(mx_gguf_open(written.bytes, written.size, "microexpr", &gguf, &error));
    assert_ok(mx_gguf_get_int(gguf, "microexpr.format", 0, 9, &format, &error));
    mx_gguf_close(gguf);
    mx_free(written.bytes);
    return format;
}

TEST(only_what_a_reader_of_format_1_would_misread_has_format_2) {
    assert_int_equal(stored_format(make_small_experts(MX_METHOD_FUSED)), 1);
    mx_model *model = make_small_model();
    model->preprocessing.flow_method = MX_FLOW_FARNEBACK;
    assert_int_equal(stored_format(model), 2);
    model = make_small_model();
    model->preprocessing.apex_finder = MX_APEX_DC_ROIS;
    assert_int_equal(stored_format(model), 2);
    static const float row[MX_FLOW_GRID_FLOATS];
    model = make_small_model();
    assert_ok(mx_fit_scaling((mx_rows){row, 1, MX_FEATURE_COUNT}, MX_SIMD_PLAIN, &model->selection,
                             &error));
    assert_int_equal(stored_format(model), 2);
    model = make_small_experts(MX_METHOD_FLOW_SVM);
    assert_ok(mx_fit_scaling((mx_rows){row, 1, MX_FLOW_GRID_FLOATS}, MX_SIMD_PLAIN,
                             &model->flow_selection, &error));
    assert_int_equal(stored_format(model), 2);
}

TEST(any_cut_or_changed_byte_is_noticed) {
    file whole = write_and_close(make_small_model());
    mx_random random = mx_random_stream(4, 0);
    mx_model *model;
    for (int trial = 0; trial < 150; trial++) {
        int at = mx_random_below(&random, trial % 2 ? (int)whole.size : 2000);
        assert_fails(mx_model_open(whole.bytes, (size_t)at, &model, &error), MX_ERROR_INPUT, " ");
        whole.bytes[at] ^= 1 << trial % 8;
        assert_fails(mx_model_open(whole.bytes, whole.size, &model, &error), MX_ERROR_INPUT, " ");
        whole.bytes[at] ^= 1 << trial % 8;
        assert_null(model);
    }
    mx_free(whole.bytes);
}

static void assert_header_refused(int format, const char *method, const char *words) {
    mx_gguf_writer *writer;
    file written;
    mx_model *model;
    assert_ok(mx_gguf_writer_open("microexpr", &writer, &error));
    mx_gguf_put_int(writer, "microexpr.format", format);
    mx_gguf_put_string(writer, "microexpr.method", method);
    assert_ok(mx_gguf_writer_finish(writer, &written.bytes, &written.size, &error));
    assert_fails(mx_model_open(written.bytes, written.size, &model, &error), MX_ERROR_INPUT, words);
    mx_gguf_writer_close(writer);
    mx_free(written.bytes);
}

TEST(a_newer_or_incomplete_model_is_refused_by_name) {
    assert_header_refused(3, "idsscnn", "format version 3");
    assert_header_refused(1, "telepathy", "got telepathy");
    assert_header_refused(1, "idsscnn", "microexpr.classes");
}

#define assert_change_refused(change, words)                                                       \
    do {                                                                                           \
        mx_model *model = make_small_model();                                                      \
        change;                                                                                    \
        assert_fails(mx_model_check(model, &error), MX_ERROR_INPUT, words);                        \
        mx_model_close(model);                                                                     \
    } while (0)

TEST(parts_that_do_not_fit_are_refused) {
    assert_change_refused(model->outputs.has_nature = false, "5 logits");
    assert_change_refused(model->outputs.classes[1] = model->outputs.classes[0], "repeated name");
    assert_change_refused(model->outputs.units[1] = 100, "action unit 100");
    assert_change_refused(model->appearance_weight = 1.5F, "appearance weight");
    assert_change_refused(model->preprocessing.high_hz = 0.1F, "0.5 to 0.1 Hz");
    assert_change_refused(model->calibration.temperatures[0] = 0, "temperatures");
    assert_change_refused(model->graph.nodes[1].shape.width = 56, "got 112 x 56 x 3");
    assert_change_refused(model->graph.nodes[model->graph.node_count - 2].is_output = false,
                          "280 features");
    assert_change_refused(model->trees.shape.class_count = 1, "to 3 classes");
    assert_change_refused(model->trees.tests[0] = -1, "tree 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_survives_its_file),
        cmocka_unit_test(a_model_of_experts_survives_its_file),
        cmocka_unit_test(a_model_with_backbones_survives_its_file),
        cmocka_unit_test(only_what_a_reader_of_format_1_would_misread_has_format_2),
        cmocka_unit_test(any_cut_or_changed_byte_is_noticed),
        cmocka_unit_test(a_newer_or_incomplete_model_is_refused_by_name),
        cmocka_unit_test(parts_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
