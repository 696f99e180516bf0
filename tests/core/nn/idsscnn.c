#include "nn/idsscnn.h"

#include "support/test.h"

/* Counted by hand from the table of layers. */
enum { STREAM = 259328, CBAM = 4339, STREAM_TO_FEATURES = 1024 * 280, FEATURE_BIAS = 280 };

static mx_graph build(mx_idsscnn_settings settings) {
    mx_graph graph;
    assert_ok(mx_idsscnn_build(&settings, &graph, &error));
    return graph;
}

TEST(the_default_has_1101897_parameters_and_its_outputs_can_be_found) {
    mx_graph graph = build(mx_idsscnn_defaults());
    assert_int_equal(mx_graph_parameter_count(&graph), 1101897);
    mx_idsscnn_nodes nodes = mx_idsscnn_find_nodes(&graph);
    assert_true(nodes.attention[MX_STREAM_SPATIAL] < nodes.attention[MX_STREAM_TEMPORAL]);
    assert_int_equal(mx_shape_size(graph.nodes[nodes.attention[MX_STREAM_SPATIAL]].shape), 7 * 7);
    assert_int_equal(mx_shape_size(graph.nodes[nodes.features].shape), MX_IDSSCNN_FEATURES);
    assert_int_equal(nodes.logits, graph.node_count - 1);
    mx_graph_free(&graph);
}

TEST(ablations_leave_out_their_layers) {
    for (int trial = 0; trial < 4; trial++) {
        mx_idsscnn_settings settings = mx_idsscnn_defaults();
        int kept = trial % 2;
        settings.streams[1 - kept] = false;
        settings.attention = trial < 2;
        settings.head_width = 10;
        mx_graph graph = build(settings);
        assert_int_equal(mx_graph_parameter_count(&graph), STREAM + settings.attention * CBAM +
                                                               STREAM_TO_FEATURES + FEATURE_BIAS +
                                                               281 * 10);
        mx_idsscnn_nodes nodes = mx_idsscnn_find_nodes(&graph);
        assert_true((nodes.attention[kept] >= 0) == settings.attention);
        assert_int_equal(nodes.attention[1 - kept], -1);
        mx_graph_free(&graph);
    }
}

TEST(the_seed_decides_the_weights_whose_variance_is_two_over_the_inputs) {
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    mx_graph graphs[3] = {build(settings), build(settings)};
    settings.seed++;
    graphs[2] = build(settings);
    int features = mx_idsscnn_find_nodes(&graphs[0]).features;
    const mx_weights *kernel = &graphs[0].nodes[features].kernel;
    assert_memory_equal(kernel->data, graphs[1].nodes[features].kernel.data,
                        mx_weights_bytes(kernel));
    assert_true(mx_weights_get(kernel, 0) != mx_weights_get(&graphs[2].nodes[features].kernel, 0));
    double squares = 0;
    for (int i = 0; i < kernel->count; i++)
        squares += (double)mx_weights_get(kernel, i) * mx_weights_get(kernel, i);
    assert_near(squares / kernel->count * 2048, 2, 0.02);
    for (int i = 0; i < 3; i++) mx_graph_free(&graphs[i]);
}

TEST(impossible_settings_leave_an_empty_graph) {
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    mx_graph graph;
    settings.head_width = 0;
    assert_fails(mx_idsscnn_build(&settings, &graph, &error), MX_ERROR_INPUT, "(dense)");
    assert_int_equal(graph.node_count, 0);
    settings.streams[0] = settings.streams[1] = false;
    assert_fails(mx_idsscnn_build(&settings, &graph, &error), MX_ERROR_ARGUMENT, "one stream");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_has_1101897_parameters_and_its_outputs_can_be_found),
        cmocka_unit_test(ablations_leave_out_their_layers),
        cmocka_unit_test(the_seed_decides_the_weights_whose_variance_is_two_over_the_inputs),
        cmocka_unit_test(impossible_settings_leave_an_empty_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
