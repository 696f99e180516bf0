#include "support/test.h"

#include "base/memory.h"
#include "model/graph_file.h"

static const float slopes[] = {0.5F, -1, 0.25F};

/* Sets every field of a node somewhere, each to a value of its own. */
static mx_graph make_graph(void) {
    const mx_node nodes[] = {
        {.op = MX_OP_INPUT, .shape = {11, 13, 2}},
        {.op = MX_OP_CONVOLUTION,
         .shape.channels = 3,
         .window = {3, 4, 2, 1, 0, 1, 2, 3},
         .relu = true},
        {.op = MX_OP_PRELU, .inputs = {1}, .kernel = {MX_WEIGHTS_F32, 3, slopes}},
        {.op = MX_OP_DROPOUT, .inputs = {2}, .drop_percent = 30},
        {.op = MX_OP_ADD, .inputs = {3, 1}, .is_output = true},
    };
    mx_graph graph = {0};
    for (int index = 0; index < MX_COUNT(nodes); index++)
        assert_ok(mx_graph_add(&graph, &nodes[index], &error));
    for (int index = 0; index < graph.nodes[1].kernel.count; index++)
        mx_weights_set(&graph.nodes[1].kernel, index, sinf((float)index));
    mx_weights_set(&graph.nodes[1].bias, 2, 7);
    return graph;
}

/* Writes the graphs as "a", "b" and so on, and reads the one called `name`. */
static bool round_trip(const mx_graph *graphs, int count, const char *name, mx_graph *read,
                       mx_error *outcome) {
    mx_gguf_writer *writer;
    mx_gguf *gguf;
    uint8_t *bytes;
    size_t size;
    assert_ok(mx_gguf_writer_open("sample", &writer, &error));
    for (int index = 0; index < count; index++)
        assert_ok(mx_graph_write(writer, (char[]){(char)('a' + index), 0}, &graphs[index], &error));
    assert_ok(mx_gguf_writer_finish(writer, &bytes, &size, &error));
    assert_ok(mx_gguf_open(bytes, size, "sample", &gguf, &error));
    bool ok = mx_graph_read(gguf, name, read, outcome);
    mx_gguf_close(gguf);
    mx_gguf_writer_close(writer);
    mx_free(bytes);
    return ok;
}

static void assert_same_weights(const mx_weights *actual, const mx_weights *expected) {
    assert_int_equal(actual->count, expected->count);
    if (expected->count == 0) return;
    assert_int_equal(actual->type, expected->type);
    assert_memory_equal(actual->data, expected->data, mx_weights_bytes(expected));
}

static void assert_same_node(const mx_node *actual, const mx_node *expected) {
    assert_true(actual->op == expected->op && actual->drop_percent == expected->drop_percent);
    assert_true(actual->relu == expected->relu && actual->is_output == expected->is_output);
    assert_memory_equal(actual->inputs, expected->inputs, sizeof expected->inputs);
    assert_memory_equal(&actual->shape, &expected->shape, sizeof expected->shape);
    assert_memory_equal(&actual->window, &expected->window, sizeof expected->window);
    assert_same_weights(&actual->kernel, &expected->kernel);
    assert_same_weights(&actual->bias, &expected->bias);
}

TEST(two_graphs_in_one_file_come_back_with_their_own_types) {
    mx_graph graphs[2] = {make_graph()}, read;
    assert_ok(mx_graph_copy(&graphs[0], MX_WEIGHTS_F16, &graphs[1], &error));
    for (int which = 0; which < 2; which++) {
        assert_ok(round_trip(graphs, 2, which ? "b" : "a", &read, &error));
        assert_int_equal(read.node_count, graphs[which].node_count);
        for (int node = 0; node < read.node_count; node++)
            assert_same_node(&read.nodes[node], &graphs[which].nodes[node]);
        mx_graph_free(&read);
    }
    assert_fails(round_trip(graphs, 2, "c", &read, &error), MX_ERROR_INPUT, "c.nodes");
    mx_graph_free(&graphs[0]);
    mx_graph_free(&graphs[1]);
}

TEST(an_impossible_graph_is_refused) {
    mx_graph graph = make_graph(), read;
    mx_node *node = &graph.nodes[1], sound = *node;
    mx_node damaged[] = {sound, sound, sound, sound, sound};
    damaged[0].op = MX_OP_COUNT;
    damaged[1].inputs[0] = 4;
    damaged[2].kernel.count = 0;
    damaged[3].bias.count = 2;
    damaged[4].window.stride = 0;
    for (int index = 0; index < MX_COUNT(damaged); index++) {
        *node = damaged[index];
        assert_fails(round_trip(&graph, 1, "a", &read, &error), MX_ERROR_INPUT, "network \"a\"");
        assert_int_equal(read.node_count, 0);
    }
    *node = sound;
    mx_graph_free(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_graphs_in_one_file_come_back_with_their_own_types),
        cmocka_unit_test(an_impossible_graph_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
