#include "train/adopt.h"

/* The logit of `old` that means what `logit` of `outputs` means, or -1. */
static int matching_logit(const mx_outputs *outputs, int logit, const mx_outputs *old) {
    if (logit < outputs->class_count) return mx_find_class(old, outputs->classes[logit].text);
    int nature = logit - mx_first_nature_logit(outputs);
    if (nature >= 0) return old->has_nature ? mx_first_nature_logit(old) + nature : -1;
    int unit = mx_find_unit(old, outputs->units[logit - mx_first_unit_logit(outputs)]);
    return unit >= 0 ? mx_first_unit_logit(old) + unit : -1;
}

bool mx_adopt_graph(const mx_model *start, const mx_outputs *outputs, mx_graph *graph,
                    mx_error *error) {
    const mx_node *old = &start->graph.nodes[start->graph.node_count - 1];
    for (int node = 0; node < start->graph.node_count - 1; node++)
        if (!mx_graph_add(graph, &start->graph.nodes[node], error)) return false;
    mx_node layer = {.op = MX_OP_DENSE,
                     .inputs = {old->inputs[0]},
                     .shape.channels = mx_logit_count(outputs),
                     .is_output = true};
    if (!mx_graph_add(graph, &layer, error)) return false;

    mx_node *last = &graph->nodes[graph->node_count - 1];
    int width = old->kernel.count / old->bias.count;
    for (int logit = 0; logit < mx_logit_count(outputs); logit++) {
        int from = matching_logit(outputs, logit, &start->outputs);
        if (from < 0) continue;
        mx_weights_set(&last->bias, logit, mx_weights_get(&old->bias, from));
        for (int i = 0; i < width; i++)
            mx_weights_set(&last->kernel, logit * width + i,
                           mx_weights_get(&old->kernel, from * width + i));
    }
    return true;
}
