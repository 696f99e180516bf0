#include "nn/network.h"

#include "base/memory.h"
#include "nn/idsscnn.h"
#include "nn/plan.h"
#include "support/graphs.h"

TEST(windows_of_any_size_stride_dilation_and_padding_match_the_reference) {
    static const mx_op ops[] = {MX_OP_CONVOLUTION, MX_OP_DEPTHWISE, MX_OP_MAX_POOL};
    mx_random random = mx_random_stream(2, 0);
    for (int trial = 0; trial < 60; trial++) {
        mx_graph graph = {0};
        mx_op op = ops[trial % 3];
        add_input(&graph, random_between(&random, 7, 11), random_between(&random, 7, 11),
                  random_between(&random, 1, 19));
        add_node(&graph, (mx_node){.op = op,
                                   .shape.channels = random_between(&random, 1, 35),
                                   .window = random_window(&random, op == MX_OP_MAX_POOL ? 1 : 2),
                                   .relu = trial % 6 == 0,
                                   .kernel.type = trial % 2 ? MX_WEIGHTS_F16 : MX_WEIGHTS_F32});
        assert_matches_reference(&graph, -1);
    }
}

TEST(the_other_operations_match_the_reference) {
    static const mx_op ops[] = {MX_OP_DENSE,      MX_OP_RELU,         MX_OP_PRELU,
                                MX_OP_ADD,        MX_OP_PAD_CHANNELS, MX_OP_CONCAT,
                                MX_OP_MEAN_MAX,   MX_OP_POOL_PIXELS,  MX_OP_POOL_CHANNELS,
                                MX_OP_SUM_PIXELS, MX_OP_SIGMOID,      MX_OP_DROPOUT};
    static const int widths[] = {1, 3, 8, 13};
    for (int trial = 0; trial < MX_COUNT(ops) * MX_COUNT(widths); trial++) {
        mx_graph graph = {0};
        int channels = widths[trial % MX_COUNT(widths)];
        add_input(&graph, 3, 5, channels);
        add_input(&graph, 3, 5, channels);
        int node = add_node(&graph, (mx_node){.op = ops[trial / MX_COUNT(widths)],
                                              .inputs = {0, 1},
                                              .shape.channels = 21,
                                              .drop_percent = 50,
                                              .is_output = true});
        /* Readers that rely on the zeros in its border and in its padded channels. */
        add_window(&graph, MX_OP_DEPTHWISE, node, 3, 1, 0);
        add_op(&graph, MX_OP_CONCAT, node + 1, add_op(&graph, MX_OP_POOL_CHANNELS, node, 0));
        assert_matches_reference(&graph, -1);
    }
}

TEST(convolutions_that_skip_the_zeros_of_a_relu_match_the_reference) {
    mx_random random = mx_random_stream(3, 0);
    for (int trial = 0; trial < 6; trial++) {
        mx_graph graph = {0};
        int node = add_window(&graph, MX_OP_CONVOLUTION, add_input(&graph, 9, 7, 2), 1, 1,
                              8 * (1 + trial % 3));
        graph.nodes[node].relu = true;
        mx_window window = random_window(&random, 2);
        window.stride = 1 + trial % 2;
        add_node(&graph, (mx_node){.op = MX_OP_CONVOLUTION,
                                   .inputs = {node},
                                   .shape.channels = trial < 4 ? 61 : 128,
                                   .window = window,
                                   .relu = trial % 2});
        assert_matches_reference(&graph, -1);
    }
}

/* As in BlazeFace (Bazarevsky et al. 2019). */
static int add_blaze_block(mx_graph *graph, int input, int stride, int channels, mx_op activation) {
    int filtered = add_window(graph, MX_OP_DEPTHWISE, input, 3, stride, 0);
    int mixed = add_window(graph, MX_OP_CONVOLUTION, filtered, 1, 1, channels);
    if (stride > 1) input = add_window(graph, MX_OP_MAX_POOL, input, stride, stride, 0);
    if (channels > graph->nodes[input].shape.channels)
        input = add_node(
            graph,
            (mx_node){.op = MX_OP_PAD_CHANNELS, .inputs = {input}, .shape.channels = channels});
    return add_op(graph, activation, add_op(graph, MX_OP_ADD, input, mixed), 0);
}

static mx_graph blaze_graph(void) {
    mx_graph graph = {0};
    int node = add_window(&graph, MX_OP_CONVOLUTION, add_input(&graph, 18, 13, 3), 3, 2, 12);
    node = add_blaze_block(&graph, add_op(&graph, MX_OP_PRELU, node, 0), 1, 12, MX_OP_PRELU);
    node = add_blaze_block(&graph, node, 1, 21, MX_OP_RELU);
    add_blaze_block(&graph, node, 2, 42, MX_OP_PRELU);
    return graph;
}

TEST(fusion_changes_no_result_whichever_node_is_read) {
    for (int read = 0, count = 1; read < count; read++) {
        mx_graph graph = blaze_graph();
        count = graph.node_count;
        graph.nodes[read].is_output = true;
        assert_matches_reference(&graph, -1);
    }
}

/* Each width takes another mix of tiles, and the widest does not fit in a strip. */
TEST(blaze_blocks_of_any_width_match_the_reference) {
    static const int widths[] = {8, 16, 24, 32, 40, 48, MX_STRIP_STEP + 1};
    for (int i = 0; i < MX_COUNT(widths); i++) {
        mx_graph graph = {0};
        int node = add_input(&graph, i < 4 ? 6 : 2, i < 4 ? 11 : 3, widths[i]);
        node = add_blaze_block(&graph, node, 1, widths[i], MX_OP_PRELU);
        add_blaze_block(&graph, node, 2, 80 + widths[i], MX_OP_RELU);
        assert_matches_reference(&graph, -1);
    }
}

TEST(a_convolution_that_gives_one_pixel_matches_the_reference) {
    for (int channels = 33; channels < 100; channels += 23) {
        mx_graph graph = {0};
        add_window(&graph, MX_OP_CONVOLUTION, add_input(&graph, 3, 3, 5), 3, 3, channels);
        assert_matches_reference(&graph, -1);
    }
}

TEST(a_blaze_block_becomes_one_layer_and_memory_is_reused) {
    mx_graph graph = blaze_graph();
    mx_plan plan;
    assert_ok(mx_plan_make(&graph, false, &plan, &error));
    int running = 0, sizes = 0;
    for (int i = 0; i < plan.layer_count; i++) {
        running += !plan.layers[i].folded;
        sizes += plan.layers[i].folded ? 0 : plan.layers[i].layout.size;
    }
    assert_int_equal(running, 6); /* the input, a convolution, three blocks, a max pool */
    assert_true(plan.shared_size < sizes);
    mx_plan_free(&plan);
    mx_graph_free(&graph);
}

static mx_graph small_idsscnn(void) {
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    settings.side = 19;
    mx_graph graph;
    assert_ok(mx_idsscnn_build(&settings, &graph, &error));
    return graph;
}

TEST(idsscnn_matches_the_reference_with_both_streams_and_with_either_absent) {
    for (int absent = -1; absent < MX_STREAM_COUNT; absent++) {
        mx_graph graph = small_idsscnn();
        assert_matches_reference(&graph, absent);
    }
}

TEST(networks_that_are_empty_too_large_or_too_slow_are_refused) {
    mx_graph graph = {0};
    mx_network *network;
    assert_fails(mx_network_open(&graph, MX_SIMD_PLAIN, &network, &error), MX_ERROR_INPUT,
                 "no nodes");
    add_input(&graph, 2048, 2048, 1);
    mx_window wide = {.height = 1, .width = 2, .stride = 1, .dilation = 32, .left = 32};
    add_node(&graph, (mx_node){.op = MX_OP_DEPTHWISE, .window = wide});
    assert_fails(mx_network_open(&graph, MX_SIMD_PLAIN, &network, &error), MX_ERROR_LIMIT, "MiB");
    add_window(&graph, MX_OP_CONVOLUTION, 0, 31, 1, 1);
    assert_fails(mx_network_open(&graph, MX_SIMD_PLAIN, &network, &error), MX_ERROR_LIMIT,
                 "multiplications");
    assert_null(network);
    mx_graph_free(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_of_any_size_stride_dilation_and_padding_match_the_reference),
        cmocka_unit_test(the_other_operations_match_the_reference),
        cmocka_unit_test(convolutions_that_skip_the_zeros_of_a_relu_match_the_reference),
        cmocka_unit_test(fusion_changes_no_result_whichever_node_is_read),
        cmocka_unit_test(blaze_blocks_of_any_width_match_the_reference),
        cmocka_unit_test(a_convolution_that_gives_one_pixel_matches_the_reference),
        cmocka_unit_test(a_blaze_block_becomes_one_layer_and_memory_is_reused),
        cmocka_unit_test(idsscnn_matches_the_reference_with_both_streams_and_with_either_absent),

        cmocka_unit_test(networks_that_are_empty_too_large_or_too_slow_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
