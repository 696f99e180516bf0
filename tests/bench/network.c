/* bench_network FILE.gguf ARCHITECTURE NAME REPEATS: runs a network of that file. In: its inputs.
 * Out: what each output node gives. It is built for wasm too. */
#include "support/driver.h"

#include "model/graph_file.h"
#include "nn/network.h"

enum { MOST_FILE_BYTES = 4 << 20 };

typedef struct {
    mx_runner *runner;
    const float *inputs[MX_MAX_INPUTS];
} run_job;

static void read_graph(char **words, mx_graph *graph) {
    static uint8_t bytes[MOST_FILE_BYTES];
    FILE *file = fopen(words[1], "rb");
    require(file != NULL, "cannot open the network's file");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    mx_gguf *gguf;
    mx_error error;
    require(mx_gguf_open(bytes, size, words[2], &gguf, &error) &&
                mx_graph_read(gguf, words[3], graph, &error),
            error.message);
    mx_gguf_close(gguf);
}

static void run(void *context) {
    const run_job *job = context;
    mx_runner_run(job->runner, job->inputs);
}

int main(int count, char **words) {
    const int repeats = argument(count, words, 4);
    static mx_graph graph;
    static mx_network *network;
    static run_job job;
    mx_error error;
    read_graph(words, &graph);
    require(mx_network_open(&graph, mx_best_simd(), &network, &error) &&
                mx_runner_open(network, &job.runner, &error),
            error.message);
    for (int i = 0, input = 0; i < graph.node_count; i++)
        if (graph.nodes[i].op == MX_OP_INPUT)
            job.inputs[input++] = read_floats((size_t)mx_shape_size(graph.nodes[i].shape));

    float ms = fastest_ms(run, &job, repeats);
    for (int i = 0; i < graph.node_count; i++)
        if (graph.nodes[i].is_output)
            write_floats(mx_runner_output(job.runner, i),
                         (size_t)mx_shape_size(graph.nodes[i].shape));
    write_floats(&ms, 1);
    return 0;
}
