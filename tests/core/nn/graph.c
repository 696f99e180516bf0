#include "base/memory.h"
#include "nn/network.h"
#include "support/graphs.h"

#include <limits.h>

static const mx_window THREE = {.height = 3, .width = 3, .stride = 2, .dilation = 1};

TEST(same_padding_is_tensorflows_with_the_odd_pixel_last) {
    mx_graph graph = {0};
    add_input(&graph, 8, 7, 3);
    add_window(&graph, MX_OP_CONVOLUTION, 0, 3, 2, 5);
    const mx_node *node = &graph.nodes[1];
    assert_memory_equal(&node->shape, (&(mx_shape){4, 4, 5}), sizeof(mx_shape));
    assert_memory_equal(&node->window,
                        (&(mx_window){3, 3, 2, 1, .top = 0, .left = 1, .bottom = 1, .right = 1}),
                        sizeof(mx_window));
    assert_int_equal(mx_graph_parameter_count(&graph), 3 * 3 * 3 * 5 + 5);
    mx_graph_free(&graph);
}

TEST(a_bad_node_is_refused_with_its_number_and_the_cause) {
    static const float values[] = {1, INFINITY, 3};
    const struct {
        mx_node node;
        const char *words;
    } cases[] = {
        {{.op = MX_OP_COUNT}, "node 2 (unknown): expected an operation"},
        {{.op = MX_OP_RELU, .inputs = {2}}, "an earlier node as input, got 2"},
        {{.op = MX_OP_ADD, .inputs = {0, 1}}, "8 x 8 x 3 and 2 x 2 x 3 do not match"},
        {{.op = MX_OP_SCALE, .inputs = {0, 1}}, "do not match"},
        {{.op = MX_OP_INPUT, .shape = {INT_MAX, INT_MAX, 1}}, "expected from 1 to"},
        {{.op = MX_OP_CONVOLUTION, .window = THREE}, "got 3 x 3 x 0"},
        {{.op = MX_OP_DEPTHWISE}, "stride and dilation from 1"},
        {{.op = MX_OP_DEPTHWISE, .inputs = {1}, .window = THREE}, "does not fit"},
        {{.op = MX_OP_MAX_POOL, .window = {2, 2, 1, 1, .left = 2}}, "padding from 0 to 1"},
        {{.op = MX_OP_MAX_POOL, .window = {2, 2, 1, .dilation = 2}}, "a dilation of 1"},
        {{.op = MX_OP_PAD_CHANNELS, .shape.channels = 2}, "at least 3 channels"},
        {{.op = MX_OP_DROPOUT, .drop_percent = 100}, "from 0 to 99 percent"},
        {{.op = MX_OP_PRELU, .kernel = {MX_WEIGHTS_F32, 2, values}},
         "3 weights in its kernel, got 2"},
        {{.op = MX_OP_PRELU, .kernel = {MX_WEIGHTS_F32, 3, values}}, "weight 1 of its kernel"},
        {{.op = MX_OP_PRELU, .kernel = {MX_WEIGHTS_TYPE_COUNT, 3, values}}, "got type 2"},
        {{.op = MX_OP_DENSE, .shape.channels = 2, .bias = {MX_WEIGHTS_F32, 1, values}}, "its bias"},
    };
    mx_graph graph = {0};
    add_input(&graph, 8, 8, 3);
    add_input(&graph, 2, 2, 3);
    for (int i = 0; i < MX_COUNT(cases); i++)
        assert_fails(mx_graph_add(&graph, &cases[i].node, &error), MX_ERROR_INPUT, cases[i].words);
    mx_node huge = {.op = MX_OP_DENSE, .shape.channels = 1 << 20};
    assert_fails(mx_graph_add(&graph, &huge, &error), MX_ERROR_LIMIT, "201326592 weights");
    assert_int_equal(graph.node_count, 2);
    mx_graph_free(&graph);
}

/* Mostly small, so that many nodes are valid. */
static int any_number(mx_random *random) {
    static const int extremes[] = {INT_MIN, -1, 0, INT_MAX};
    if (mx_random_chance(random, 0.03F))
        return extremes[mx_random_below(random, MX_COUNT(extremes))];
    return random_between(random, 1, 3);
}

static mx_node any_node(mx_random *random, int node_count) {
    mx_node node = {.op = (mx_op)random_between(random, 1, MX_OP_COUNT),
                    .is_output = mx_random_chance(random, 0.3F)};
    int *numbers[] = {&node.window.height,   &node.window.width, &node.window.stride,
                      &node.window.dilation, &node.window.top,   &node.window.left,
                      &node.window.bottom,   &node.window.right, &node.drop_percent};
    for (int i = 0; i < MX_COUNT(numbers); i++) *numbers[i] = any_number(random);
    node.shape.channels =
        mx_random_chance(random, 0.9F) ? random_between(random, 1, 9) : any_number(random);
    if (mx_random_chance(random, 0.7F)) {
        node.window.stride = node.window.dilation = 1;
        if (mx_random_chance(random, 0.5F)) node.window.height = node.window.width = 1;
        node.window = mx_window_same(node.window, (mx_shape){1, 1, 1});
    }
    for (int i = 0; i < 2; i++)
        node.inputs[i] =
            mx_random_below(random, 2) ? node_count - 1 : mx_random_below(random, node_count);
    return node;
}

TEST(whatever_is_accepted_runs_and_matches_the_reference) {
    mx_random random = mx_random_stream(8, 0);
    int accepted = 0;
    for (int trial = 0; trial < 300; trial++) {
        mx_graph graph = {0};
        add_input(&graph, random_between(&random, 1, 5), random_between(&random, 1, 5),
                  random_between(&random, 1, 9));
        for (int attempt = 0; attempt < 12; attempt++) {
            mx_node node = any_node(&random, graph.node_count);
            mx_error error;
            if (mx_graph_add(&graph, &node, &error)) draw_last_weights(&graph);
        }
        accepted += graph.node_count - 1;
        assert_matches_reference(&graph, -1);
    }
    assert_true(accepted > 1500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(same_padding_is_tensorflows_with_the_odd_pixel_last),
        cmocka_unit_test(a_bad_node_is_refused_with_its_number_and_the_cause),
        cmocka_unit_test(whatever_is_accepted_runs_and_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
