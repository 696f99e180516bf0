#include "base/memory.h"
#include "nn/runner.h"

static mx_operation wide_convolution(mx_simd simd) {
    const mx_operations *forward = MX_PICK_WIDE_KERNELS(mx_convolution_kernels, simd);
    const mx_operations *backward = MX_PICK_WIDE_KERNELS(mx_gradient_kernels, simd);
    if (!forward || !backward) return (mx_operation){0};
    return (mx_operation){.forward = forward->of[MX_OP_CONVOLUTION].forward,
                          .backward = backward->of[MX_OP_CONVOLUTION].backward};
}

bool mx_network_prepare(const mx_graph *graph, mx_simd simd, bool training, mx_network **network,
                        mx_error *error) {
    *network = NULL;
    mx_network *made = mx_allocate(1, sizeof *made, error);
    if (!made) return false;
    if (mx_plan_make(graph, training, &made->plan, error))
        made->weights = mx_allocate((size_t)made->plan.weights_size, sizeof(float), error);
    if (!made->weights) {
        mx_network_close(made);
        return false;
    }
    made->operations = mx_cpu_operations(simd);
    made->wide_convolution = wide_convolution(simd);
    made->training = training;
    for (int i = 0; i < graph->node_count; i++) {
        mx_pack_weights(&made->plan.packings[i], &graph->nodes[i], made->weights);
        const mx_packing *trained = &made->plan.layers[i].trained;
        if (trained->transposed) mx_pack_weights(trained, &graph->nodes[i], made->weights);
    }
    *network = made;
    return true;
}

bool mx_network_open(const mx_graph *graph, mx_simd simd, mx_network **network, mx_error *error) {
    return mx_network_prepare(graph, simd, false, network, error);
}

void mx_network_close(mx_network *network) {
    if (!network) return;
    mx_plan_free(&network->plan);
    mx_free(network->weights);
    mx_free(network);
}

mx_shape mx_network_shape(const mx_network *network, int node) {
    return network->plan.layers[node].layout.shape;
}

bool mx_runner_open(const mx_network *network, mx_runner **runner, mx_error *error) {
    *runner = NULL;
    mx_runner *made = mx_allocate(1, sizeof *made, error);
    if (!made) return false;
    const mx_plan *plan = &network->plan;
    int values_size = network->training ? plan->kept_size : plan->shared_size;
    made->network = network;
    made->values = mx_allocate((size_t)values_size, sizeof(float), error);
    made->outputs = mx_allocate((size_t)plan->outputs_size, sizeof(float), error);
    made->inputs = mx_allocate((size_t)plan->inputs_size, sizeof(float), error);
    made->scratch = mx_allocate((size_t)plan->scratch_size, sizeof(float), error);
    if (!made->values || !made->outputs || !made->inputs || !made->scratch) {
        mx_runner_close(made);
        return false;
    }
    *runner = made;
    return true;
}

void mx_runner_close(mx_runner *runner) {
    if (!runner) return;
    mx_free(runner->values);
    mx_free(runner->outputs);
    mx_free(runner->inputs);
    mx_free(runner->scratch);
    mx_free(runner);
}

static mx_tensor tensor_of(const mx_runner *runner, int index) {
    if (index < 0) return (mx_tensor){0};
    const mx_layer *layer = &runner->network->plan.layers[index];
    int at = runner->network->training ? layer->kept_at : layer->shared_at;
    float *data = runner->present[index] ? runner->values + at + layer->layout.origin : NULL;
    return (mx_tensor){data, &layer->layout};
}

mx_call mx_runner_call(const mx_runner *runner, int index) {
    const mx_layer *layer = &runner->network->plan.layers[index];
    return (mx_call){
        .layer = layer,
        .a = tensor_of(runner, layer->inputs[0]),
        .b = tensor_of(runner, layer->inputs[1]),
        .out = tensor_of(runner, index),
        .weights = runner->network->weights,
        .scratch = runner->scratch,
        .training = runner->network->training,
        .random = mx_random_stream(runner->seed, (uint64_t)index),
    };
}

static bool is_present(const mx_runner *runner, const mx_layer *layer, const float *const *inputs) {
    if (layer->folded) return false;
    if (layer->op == MX_OP_INPUT) return inputs[layer->input_number] != NULL;
    if (layer->op == MX_OP_CONCAT) return true;
    return runner->present[layer->inputs[0]] &&
           (layer->inputs[1] < 0 || runner->present[layer->inputs[1]]);
}

void mx_runner_run(mx_runner *runner, const float *const *inputs) {
    const mx_network *network = runner->network;
    for (int i = 0; i < network->plan.layer_count; i++) {
        const mx_layer *layer = &network->plan.layers[i];
        runner->present[i] = is_present(runner, layer, inputs);
        if (runner->present[i]) {
            mx_call call = mx_runner_call(runner, i);
            mx_tensor_clear_border(call.out);
            if (layer->op == MX_OP_INPUT)
                mx_tensor_write(call.out, inputs[layer->input_number]);
            else
                mx_operation_of(network, layer)->forward(&call);
        }
        if (layer->is_output)
            mx_tensor_read(tensor_of(runner, i), runner->outputs + layer->output_at);
    }
}

const float *mx_runner_output(const mx_runner *runner, int node) {
    const mx_plan *plan = &runner->network->plan;
    if (node < 0 || node >= plan->layer_count || !plan->layers[node].is_output) return NULL;
    return runner->outputs + plan->layers[node].output_at;
}

void mx_runner_run_sample(mx_runner *runner, const mx_batch *batch, int sample, int worker) {
    const mx_plan *plan = &runner->network->plan;
    float *inputs[MX_MAX_INPUTS] = {0};
    for (const mx_layer *layer = plan->layers; layer < plan->layers + plan->layer_count; layer++)
        if (layer->op == MX_OP_INPUT)
            inputs[layer->input_number] = runner->inputs + layer->input_at;
    batch->load(batch->context, sample, worker, inputs);
    mx_runner_run(runner, (const float *const *)inputs);
}
