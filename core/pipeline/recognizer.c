#include "pipeline/recognizer.h"

#include "base/memory.h"
#include "learn/fusion.h"
#include "nn/network.h"
#include "pipeline/flow_grid.h"
#include "pipeline/network_input.h"

#include <math.h>
#include <string.h>

/* A label is uncertain if an expression is less likely than the first, or if its class leads the
 * next by less than the second. Higher values flag more wrong labels, and more right ones. */
static const float LEAST_EXPRESSION = 0.5F, LEAST_LEAD = 0.2F;

struct mx_recognizer {
    const mx_model *model;
    mx_simd simd;
    mx_idsscnn_nodes nodes;
    bool streams[MX_STREAM_COUNT];
    mx_network *network;
    mx_runner *runner;
    float *head_scratch, *selected;
    float flow_grid[MX_FLOW_GRID_FLOATS];
    float flow[MX_INPUT_FLOATS], appearance[MX_INPUT_FLOATS];
    mx_input_scratch scratch;
};

static bool open_network(mx_recognizer *recognizer, mx_error *error) {
    const mx_model *model = recognizer->model;
    recognizer->nodes = mx_idsscnn_find_nodes(&model->graph);
    for (int stream = 0; stream < MX_STREAM_COUNT; stream++)
        recognizer->streams[stream] = mx_model_has_stream(model, stream);
    return mx_network_open(&model->graph, recognizer->simd, &recognizer->network, error) &&
           mx_runner_open(recognizer->network, &recognizer->runner, error);
}

bool mx_recognizer_open(const mx_model *model, mx_simd simd, mx_recognizer **recognizer,
                        mx_error *error) {
    mx_recognizer *opened = *recognizer = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    opened->model = model;
    opened->simd = simd;
    opened->head_scratch =
        mx_allocate(mx_trees_scratch_floats(&model->trees) + mx_svm_scratch_floats(&model->svm) +
                        mx_svm_scratch_floats(&model->flow_svm),
                    sizeof(float), error);
    opened->selected = mx_allocate((size_t)model->selection.count, sizeof(float), error);
    if (opened->head_scratch && opened->selected &&
        (!mx_model_has_network(model) || open_network(opened, error)))
        return true;
    mx_recognizer_close(opened);
    *recognizer = NULL;
    return false;
}

void mx_recognizer_close(mx_recognizer *recognizer) {
    if (!recognizer) return;
    mx_runner_close(recognizer->runner);
    mx_network_close(recognizer->network);
    mx_free(recognizer->head_scratch);
    mx_free(recognizer->selected);
    mx_free(recognizer);
}

static void add_attention(const mx_recognizer *recognizer, mx_pass run, float *attention) {
    int stream = recognizer->streams[MX_STREAM_TEMPORAL] ? MX_STREAM_TEMPORAL : MX_STREAM_SPATIAL;
    int node = recognizer->nodes.attention[stream];
    const float *weights = node >= 0 ? mx_runner_output(recognizer->runner, node) : NULL;
    for (int y = 0; y < MX_ATTENTION_SIDE; y++) {
        for (int x = 0; x < MX_ATTENTION_SIDE; x++) {
            int from = y * MX_ATTENTION_SIDE + (run.mirrored ? MX_ATTENTION_SIDE - 1 - x : x);
            attention[y * MX_ATTENTION_SIDE + x] += run.share * (weights ? weights[from] : 1);
        }
    }
}

static void add_pass(mx_recognizer *recognizer, mx_pass run, mx_network_reading *reading) {
    const float *inputs[MX_STREAM_COUNT] = {
        [MX_STREAM_SPATIAL] = run.with_appearance ? recognizer->appearance : NULL,
        [MX_STREAM_TEMPORAL] = recognizer->flow,
    };
    mx_runner_run(recognizer->runner, inputs);
    const float *features = mx_runner_output(recognizer->runner, recognizer->nodes.features);
    const float *logits = mx_runner_output(recognizer->runner, recognizer->nodes.logits);
    for (int i = 0; i < MX_FEATURE_COUNT; i++) reading->features[i] += run.share * features[i];
    for (int i = 0; i < mx_logit_count(&recognizer->model->outputs); i++)
        reading->logits[i] += run.share * logits[i];
    add_attention(recognizer, run, reading->attention);
}

static float appearance_weight(const mx_recognizer *recognizer, bool has_appearance) {
    if (!has_appearance || !recognizer->streams[MX_STREAM_SPATIAL]) return 0;
    return recognizer->streams[MX_STREAM_TEMPORAL] ? recognizer->model->appearance_weight : 1;
}

int mx_recognizer_passes(const mx_recognizer *recognizer, bool has_appearance,
                         mx_pass passes[MX_MOST_PASSES]) {
    const float weight = appearance_weight(recognizer, has_appearance);
    const int sides = recognizer->model->averages_mirror ? 2 : 1;
    int count = 0;
    for (int side = 0; side < sides; side++) {
        if (weight > 0) passes[count++] = (mx_pass){true, side == 1, weight / (float)sides};
        if (weight < 1) passes[count++] = (mx_pass){false, side == 1, (1 - weight) / (float)sides};
    }
    return count;
}

static void read_without_network(mx_network_reading *reading) {
    memset(reading, 0, sizeof *reading);
    for (int i = 0; i < MX_COUNT(reading->attention); i++) reading->attention[i] = 1;
}

void mx_recognizer_read(mx_recognizer *recognizer, const mx_observation *observation,
                        mx_network_reading *reading) {
    if (!recognizer->network) {
        read_without_network(reading);
        return;
    }
    memset(reading, 0, sizeof *reading);
    mx_flow_input(observation, &recognizer->scratch, recognizer->flow);
    mx_pass passes[MX_MOST_PASSES] = {0};
    const int count = mx_recognizer_passes(recognizer, observation->has_appearance, passes);
    const bool looks = passes[0].with_appearance;
    if (looks) mx_appearance_input(observation, recognizer->appearance);
    for (int i = 0; i < count; i++) {
        const bool turns = i > 0 && passes[i].mirrored != passes[i - 1].mirrored;
        if (turns) mx_mirror_flow_input(recognizer->flow);
        if (turns && looks) mx_mirror_appearance_input(recognizer->appearance);
        add_pass(recognizer, passes[i], reading);
    }
}

void mx_recognizer_score(mx_recognizer *recognizer, const mx_network_reading *reading,
                         float *scores) {
    const mx_model *model = recognizer->model;
    const float *features = mx_select(&model->selection, reading->features, recognizer->selected);
    if (model->head == MX_HEAD_XGBOOST)
        mx_trees_margins(&model->trees, recognizer->simd, features, 1, recognizer->head_scratch,
                         scores);
    else if (model->head == MX_HEAD_SVM)
        mx_svm_scores(&model->svm, recognizer->simd, features, recognizer->head_scratch, scores);
    else
        memcpy(scores, reading->logits, (size_t)model->outputs.class_count * sizeof *scores);
}

static void score_by_experts(mx_recognizer *recognizer, const mx_observation *observation,
                             const mx_network_reading *reading, float *scores) {
    const mx_model *model = recognizer->model;
    const ptrdiff_t classes = model->outputs.class_count;
    float each[MX_EXPERT_COUNT * MX_MAX_CLASSES], *grid = recognizer->flow_grid;
    mx_flow_grid(observation, grid);
    mx_svm_scores(&model->flow_svm, recognizer->simd, mx_select(&model->flow_selection, grid, grid),
                  recognizer->head_scratch, each + MX_EXPERT_FLOW * classes);
    if (model->method == MX_METHOD_FUSED) {
        mx_recognizer_score(recognizer, reading, each + MX_EXPERT_FEATURES * classes);
        memcpy(each + MX_EXPERT_NETWORK * classes, reading->logits, (size_t)classes * sizeof *each);
    }
    mx_expert_scores one = {each, NULL, 1, mx_expert_count(model), model->outputs.class_count};
    mx_fuse(one, 0, model->expert_weights, scores);
}

static bool is_uncertain(const mx_recognition *recognition, int class_count) {
    float runner_up = 0;
    for (int i = 0; i < class_count; i++)
        if (i != recognition->label && recognition->probabilities[i] > runner_up)
            runner_up = recognition->probabilities[i];
    return !(recognition->nature[MX_NATURE_EXPRESSION] >= LEAST_EXPRESSION &&
             recognition->probabilities[recognition->label] - runner_up >= LEAST_LEAD);
}

/* Weights that are all finite can still overflow. Such scores favour nothing, so the movement is
 * uncertain. */
static const float *finite_or_even(const float *scores, int count) {
    static const float EVEN[MX_MAX_LOGITS];
    for (int i = 0; i < count; i++)
        if (!isfinite(scores[i])) return EVEN;
    return scores;
}

static void conclude(const mx_model *model, const mx_network_reading *reading, const float *scores,
                     mx_recognition *recognition) {
    const mx_outputs *outputs = &model->outputs;
    const mx_calibration *calibration = &model->calibration;
    *recognition = (mx_recognition){.nature = {[MX_NATURE_EXPRESSION] = 1}};
    memcpy(recognition->features, reading->features, sizeof reading->features);
    memcpy(recognition->attention, reading->attention, sizeof reading->attention);
    const float *logits = finite_or_even(reading->logits, mx_logit_count(outputs));
    mx_softmax(finite_or_even(scores, outputs->class_count), outputs->class_count,
               calibration->temperatures[model->head], recognition->probabilities);
    for (int i = 0; i < outputs->unit_count; i++)
        recognition->action_units[i] =
            mx_platt_apply(calibration->units[i], logits[mx_first_unit_logit(outputs) + i]);
    if (outputs->has_nature)
        mx_softmax(logits + mx_first_nature_logit(outputs), MX_NATURE_COUNT,
                   calibration->nature_temperature, recognition->nature);
    recognition->label = mx_argmax(recognition->probabilities, outputs->class_count);
    recognition->uncertain = is_uncertain(recognition, outputs->class_count);
}

void mx_recognize(mx_recognizer *recognizer, const mx_observation *observation,
                  mx_recognition *recognition) {
    mx_network_reading reading;
    float scores[MX_MAX_CLASSES];
    mx_recognizer_read(recognizer, observation, &reading);
    if (recognizer->model->method == MX_METHOD_IDSSCNN)
        mx_recognizer_score(recognizer, &reading, scores);
    else
        score_by_experts(recognizer, observation, &reading, scores);
    conclude(recognizer->model, &reading, scores, recognition);
}

void mx_recognize_features(mx_recognizer *recognizer, const float *features,
                           mx_recognition *recognition) {
    const mx_model *model = recognizer->model;
    const float *selected = mx_select(&model->selection, features, recognizer->selected);
    float scores[MX_MAX_CLASSES];
    mx_svm_scores(&model->svm, recognizer->simd, selected, recognizer->head_scratch, scores);

    mx_network_reading reading;
    read_without_network(&reading);
    float *logits = reading.logits + mx_first_unit_logit(&model->outputs);
    const mx_rows units = {model->unit_weights, model->outputs.unit_count, model->selection.count};
    mx_kernel_values((mx_kernel){MX_KERNEL_LINEAR, 1}, recognizer->simd, selected, units, logits);
    for (int i = 0; i < units.count; i++) logits[i] += model->unit_offsets[i];
    conclude(model, &reading, scores, recognition);
}
