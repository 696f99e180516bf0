#include "nn/trainer.h"

#include "base/memory.h"
#include "nn/idsscnn.h"
#include "nn/training.h"
#include "support/graphs.h"

enum { MAX_SAMPLES = 37 };

/* Samples are windows into one run of random values. The loss is half the squared distance from the
 * logits to the first of them. */
typedef struct {
    float *values;
    int logit_count;
    bool drops_first_input; /* in odd samples */
} samples;

static void load(void *context, int sample, int worker, float **inputs) {
    (void)worker;
    const samples *data = context;
    inputs[0] = data->drops_first_input && sample % 2 ? NULL : data->values + sample;
    inputs[1] = data->values + sample + MAX_SAMPLES;
}

static float squared_error(void *context, int sample, const float *logits, float *gradient) {
    const samples *data = context;
    float loss = 0;
    for (int i = 0; i < data->logit_count; i++) {
        gradient[i] = logits[i] - data->values[sample + i];
        loss += gradient[i] * gradient[i] / 2;
    }
    return loss;
}

static samples make_samples(const mx_graph *graph) {
    mx_random random = mx_random_stream(3, 0);
    int logit_count = mx_shape_size(graph->nodes[graph->node_count - 1].shape);
    int count = mx_shape_size(graph->nodes[0].shape) + logit_count + 2 * MAX_SAMPLES;
    return (samples){.values = random_values(count, &random), .logit_count = logit_count};
}

static double plain_loss(const mx_graph *graph, samples *data, int count) {
    double loss = 0;
    for (int sample = 0; sample < count; sample++) {
        float *inputs[2];
        load(data, sample, 0, inputs);
        plain_tensor *tensors = run_plain(graph, (const float *const *)inputs);
        for (int i = 0; i < data->logit_count; i++)
            loss += pow(tensors[graph->node_count - 1].values[i] - data->values[sample + i], 2) / 2;
        free_plain(graph, tensors);
    }
    return loss / count;
}

static mx_trainer *open_trainer(const mx_graph *graph, mx_trainer_settings settings) {
    mx_trainer *trainer;
    settings.max_batch = MAX_SAMPLES;
    assert_ok(mx_trainer_open(graph, &settings, &trainer, &error));
    return trainer;
}

static float backpropagate(mx_trainer *trainer, samples *data, int count) {
    return mx_trainer_backpropagate(trainer, &(mx_batch){count, data, load}, squared_error);
}

static mx_graph exported(const mx_trainer *trainer, mx_trained what, const mx_graph *graph) {
    mx_graph copy;
    assert_ok(mx_graph_copy(graph, MX_WEIGHTS_F32, &copy, &error));
    mx_trainer_export(trainer, what, &copy);
    return copy;
}

/* Each node has two: its kernel and its bias. */
static mx_weights *tensor_of(mx_graph *graph, int tensor) {
    mx_node *node = &graph->nodes[tensor / 2];
    return tensor % 2 ? &node->bias : &node->kernel;
}

/* Moves every weight of one tensor up or down, and returns the change of the loss that the gradient
 * predicts. */
static double move(mx_weights *weights, const float *direction, float step,
                   const mx_weights *gradient) {
    double change = 0;
    for (int i = 0; i < weights->count; i++) {
        float before = mx_weights_get(weights, i);
        mx_weights_set(weights, i, before + (direction[i] < 0 ? -step : step));
        change += ((double)mx_weights_get(weights, i) - before) * mx_weights_get(gradient, i);
    }
    return change;
}

/* Differences of the double-precision reference, along a random direction in each tensor.
 * The step is so small that a ReLU or a maximum seldom changes sides within it. */
static void assert_gradients(mx_graph *graph, bool drops_first_input) {
    const float step = 0x1p-22F;
    const int count = 2;
    samples data = make_samples(graph);
    data.drops_first_input = drops_first_input;
    mx_random random = mx_random_stream(4, 0);
    mx_graph gradients[2];
    FOR_EACH_SIMD(simd) {
        mx_trainer *trainer = open_trainer(graph, (mx_trainer_settings){.simd = simd});
        backpropagate(trainer, &data, count + 1);
        double loss = backpropagate(trainer, &data, count);
        assert_near(loss, plain_loss(graph, &data, count), 1e-4 * loss);
        gradients[simd_runs] = exported(trainer, MX_TRAINED_GRADIENT, graph);
        mx_trainer_close(trainer);
    }
    for (int tensor = 0; tensor < 2 * graph->node_count; tensor++) {
        mx_weights *weights = tensor_of(graph, tensor);
        if (weights->count == 0) continue;
        float *direction = random_values(weights->count, &random);
        double before = plain_loss(graph, &data, count), predicted[2];
        predicted[0] = move(weights, direction, step, tensor_of(&gradients[0], tensor));
        double change = plain_loss(graph, &data, count) - before;
        predicted[1] = -move(weights, direction, -step, tensor_of(&gradients[1], tensor));
        for (int i = 0; i < 2; i++)
            assert_near(predicted[i] / step, change / step, 2e-3 * (fabs(change / step) + 0.1));
        free(direction);
    }
    for (int i = 0; i < 2; i++) mx_graph_free(&gradients[i]);
    mx_graph_free(graph);
    free(data.values);
}

TEST(convolutions_of_any_window_have_the_gradient_of_finite_differences) {
    mx_random random = mx_random_stream(5, 0);
    for (int trial = 0; trial < 12; trial++) {
        mx_graph graph = {0};
        int side = trial == 0 ? 17 : 7; /* the first has more pixels than one pass takes */
        int node = add_input(&graph, side, side + 2, 2);
        node = add_window(&graph, MX_OP_CONVOLUTION, node, 2, 1,
                          random_between(&random, 1, trial == 0 ? 3 : 19));
        add_node(&graph, (mx_node){.op = MX_OP_CONVOLUTION,
                                   .inputs = {node},
                                   .shape.channels = random_between(&random, 1, 19),
                                   .window = random_window(&random, 2),
                                   .relu = trial % 2});
        assert_gradients(&graph, false);
    }
}

TEST(a_wide_convolution_has_the_gradient_of_finite_differences) {
    mx_graph graph = {0};
    int node = add_window(&graph, MX_OP_CONVOLUTION, add_input(&graph, 4, 3, 2), 1, 1, 16);
    graph.nodes[node].relu = true;
    node = add_window(&graph, MX_OP_CONVOLUTION, node, 3, 2, 75);
    graph.nodes[node].relu = true;
    assert_gradients(&graph, false);
}

TEST(the_other_layers_have_the_gradient_of_finite_differences) {
    static const mx_op ops[] = {MX_OP_DENSE,       MX_OP_CONCAT,        MX_OP_MEAN_MAX,
                                MX_OP_POOL_PIXELS, MX_OP_POOL_CHANNELS, MX_OP_SUM_PIXELS,
                                MX_OP_SIGMOID,     MX_OP_SCALE};
    for (int trial = 0; trial < 2 * MX_COUNT(ops); trial++) {
        mx_graph graph = {0};
        mx_op op = ops[trial / 2];
        int input = add_input(&graph, 3, 4, 2), channels = trial % 2 ? 11 : 3;
        int a = add_window(&graph, MX_OP_CONVOLUTION, input, 1, 1, channels);
        int b = add_window(&graph, MX_OP_CONVOLUTION, input, 3, 1,
                           op == MX_OP_SCALE && trial % 2 ? 1 : channels);
        if (op == MX_OP_SCALE && trial % 2 == 0) b = add_op(&graph, MX_OP_SUM_PIXELS, b, 0);
        int node = add_node(&graph, (mx_node){.op = op,
                                              .inputs = {a, b},
                                              .shape.channels = 13,
                                              .relu = op == MX_OP_DENSE && trial % 2});
        add_window(&graph, MX_OP_CONVOLUTION, node, 3, 1, 2);
        assert_gradients(&graph, false);
    }
}

/* IDSSCNN's own graph, with an eighth of the channels so that the reference is quick. */
static mx_graph thin_idsscnn(int drop_percent) {
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    settings.side = 17;
    settings.drop_percent = drop_percent;
    mx_graph full, thin = {0};
    assert_ok(mx_idsscnn_build(&settings, &full, &error));
    for (int i = 0; i < full.node_count; i++) {
        mx_node node = full.nodes[i];
        node.kernel = node.bias = (mx_weights){0};
        if (node.shape.channels >= 8) node.shape.channels /= 8;
        add_node(&thin, node);
    }
    mx_graph_free(&full);
    return thin;
}

TEST(the_whole_network_has_the_gradient_of_finite_differences) {
    mx_graph graph = thin_idsscnn(0);
    assert_gradients(&graph, true);
}

/* Like a pool, it runs tasks out of order and on changing workers. */
static void run_shuffled(void *pool, mx_task *task, void *job, int count) {
    for (int index = count - 1; index >= 0; index--) task(job, index, mx_random_below(pool, 3));
}

static const mx_update ADAMW = {.optimiser = MX_OPTIMISER_ADAMW,
                                .rate = 0.01F,
                                .momentum = 0.9F,
                                .square_momentum = 0.99F,
                                .weight_decay = 0.1F,
                                .max_norm = 1,
                                .average_keep = 0.75F};

static mx_graph train(const mx_graph *graph, mx_trainer_settings settings, int steps) {
    samples data = make_samples(graph);
    data.drops_first_input = true;
    settings.simd = mx_best_simd();
    mx_trainer *trainer = open_trainer(graph, settings);
    for (int step = 0; step < steps; step++) {
        backpropagate(trainer, &data, MAX_SAMPLES - step);
        mx_trainer_update(trainer, &ADAMW);
    }
    mx_graph trained = exported(trainer, MX_TRAINED_WEIGHTS, graph);
    mx_trainer_close(trainer);
    free(data.values);
    return trained;
}

static bool same_weights(mx_graph *a, mx_graph *b, int tensor) {
    const mx_weights *first = tensor_of(a, tensor), *second = tensor_of(b, tensor);
    return first->count == 0 || memcmp(first->data, second->data, mx_weights_bytes(first)) == 0;
}

TEST(three_workers_give_the_bits_of_one_and_the_seed_decides_dropout) {
    mx_graph graph = thin_idsscnn(20);
    mx_random order = mx_random_stream(6, 0);
    mx_graph one = train(&graph, (mx_trainer_settings){0}, 2);
    mx_graph three = train(&graph, (mx_trainer_settings){.parallel = {run_shuffled, &order, 3}}, 2);
    mx_graph reseeded = train(&graph, (mx_trainer_settings){.seed = 1}, 2);
    for (int tensor = 0; tensor < 2 * graph.node_count; tensor++)
        assert_true(same_weights(&one, &three, tensor));
    assert_false(same_weights(&one, &reseeded, 2 * (graph.node_count - 1)));
    mx_graph *graphs[] = {&graph, &one, &three, &reseeded};
    for (int i = 0; i < MX_COUNT(graphs); i++) mx_graph_free(graphs[i]);
}

/* So a checkpoint may go on, and a study be joined, on a machine with or without it. */
TEST(avx512_gives_the_bits_of_avx2) {
    if (!mx_runs_wide(mx_best_simd())) skip();
    mx_idsscnn_settings settings = mx_idsscnn_defaults();
    settings.side = 35;
    settings.streams[MX_STREAM_SPATIAL] = false;
    mx_graph graph, gradients[2];
    assert_ok(mx_idsscnn_build(&settings, &graph, &error));
    samples data = make_samples(&graph);
    mx_trainer *trainer = open_trainer(&graph, (mx_trainer_settings){.simd = mx_best_simd()});
    assert_non_null(trainer->network->wide_convolution.forward);
    for (int i = 0; i < 2; i++) {
        backpropagate(trainer, &data, 2);
        gradients[i] = exported(trainer, MX_TRAINED_GRADIENT, &graph);
        trainer->network->wide_convolution = (mx_operation){0};
    }
    for (int tensor = 0; tensor < 2 * graph.node_count; tensor++)
        assert_true(same_weights(&gradients[0], &gradients[1], tensor));
    for (int i = 0; i < 2; i++) mx_graph_free(&gradients[i]);
    mx_trainer_close(trainer);
    mx_graph_free(&graph);
    free(data.values);
}

TEST(frozen_layers_stay_and_the_others_move) {
    mx_graph graph = thin_idsscnn(0);
    bool frozen[MX_MAX_NODES] = {0};
    for (int i = 0; i < graph.node_count; i++) frozen[i] = i % 3 != 0;
    mx_graph trained = train(&graph, (mx_trainer_settings){.frozen = frozen}, 1);
    for (int i = 0; i < graph.node_count; i++)
        if (graph.nodes[i].kernel.count > 0)
            assert_true(same_weights(&graph, &trained, 2 * i) == frozen[i]);
    mx_graph_free(&graph);
    mx_graph_free(&trained);
}

enum { DROPOUT_WIDTH = 2000 };

static float keep_logits(void *context, int sample, const float *logits, float *gradient) {
    (void)sample;
    memcpy(((samples *)context)->values, logits, DROPOUT_WIDTH * sizeof *logits);
    for (int i = 0; i < DROPOUT_WIDTH; i++) gradient[i] = 1;
    return 0;
}

TEST(dropout_keeps_the_mean_and_drops_the_same_values_backward) {
    mx_graph graph = {0};
    add_input(&graph, 1, 1, 1);
    assert_ok(mx_graph_add(&graph, &(mx_node){.op = MX_OP_DENSE, .shape.channels = DROPOUT_WIDTH},
                           &error));
    for (int i = 0; i < DROPOUT_WIDTH; i++) mx_weights_set(&graph.nodes[1].bias, i, 1);
    add_node(&graph, (mx_node){.op = MX_OP_DROPOUT, .inputs = {1}, .drop_percent = 20});
    samples data = make_samples(&graph);
    mx_trainer *trainer = open_trainer(&graph, (mx_trainer_settings){.simd = mx_best_simd()});
    mx_trainer_backpropagate(trainer, &(mx_batch){1, &data, load}, keep_logits);
    mx_trainer_export(trainer, MX_TRAINED_GRADIENT, &graph);
    double sum = 0;
    for (int i = 0; i < DROPOUT_WIDTH; i++) {
        assert_true(data.values[i] == 0 || data.values[i] == 1.25F);
        assert_near(mx_weights_get(&graph.nodes[1].bias, i), data.values[i], 0);
        sum += data.values[i];
    }
    assert_near(sum / DROPOUT_WIDTH, 1, 0.04);
    mx_trainer_close(trainer);
    mx_graph_free(&graph);
    free(data.values);
}

typedef struct {
    double weight, average, velocity, squares;
} plain_state;

static void plain_step(const mx_update *update, double gradient, double decay, int number,
                       plain_state *state) {
    if (update->optimiser == MX_OPTIMISER_SGD) {
        state->velocity = update->momentum * state->velocity + gradient + decay * state->weight;
        state->weight -= update->rate * state->velocity;
    } else {
        state->velocity += (1 - update->momentum) * (gradient - state->velocity);
        state->squares += (1 - update->square_momentum) * (gradient * gradient - state->squares);
        double spread = sqrt(state->squares / (1 - pow(update->square_momentum, number))) + 1e-8;
        double mean = state->velocity / (1 - pow(update->momentum, number));
        state->weight -= update->rate * (decay * state->weight + mean / spread);
    }
    state->average += (1 - update->average_keep) * (state->weight - state->average);
}

enum { KERNEL_COUNT = 15, WEIGHT_COUNT = 18 };

static double weight_of(const mx_graph *graph, int i) {
    const mx_node *node = &graph->nodes[1];
    return i < KERNEL_COUNT ? mx_weights_get(&node->kernel, i)
                            : mx_weights_get(&node->bias, i - KERNEL_COUNT);
}

static mx_graph one_dense_layer(void) {
    mx_graph graph = {0};
    add_node(
        &graph,
        (mx_node){.op = MX_OP_DENSE, .inputs = {add_input(&graph, 1, 1, 5)}, .shape.channels = 3});
    return graph;
}

static void assert_steps(mx_simd simd, const mx_update *update) {
    mx_graph graph = one_dense_layer();
    samples data = make_samples(&graph);
    plain_state states[WEIGHT_COUNT] = {0};
    for (int i = 0; i < WEIGHT_COUNT; i++)
        states[i].weight = states[i].average = weight_of(&graph, i);
    mx_trainer *trainer = open_trainer(&graph, (mx_trainer_settings){.simd = simd});
    for (int number = 1; number <= 4; number++) {
        backpropagate(trainer, &data, number);
        mx_trainer_export(trainer, MX_TRAINED_GRADIENT, &graph);
        double norm = 0;
        for (int i = 0; i < WEIGHT_COUNT; i++) norm = hypot(norm, weight_of(&graph, i));
        assert_near(mx_trainer_update(trainer, update), norm, 1e-5);
        double scale = update->max_norm > 0 ? fmin(1, update->max_norm / norm) : 1;
        for (int i = 0; i < WEIGHT_COUNT; i++)
            plain_step(update, weight_of(&graph, i) * scale,
                       i < KERNEL_COUNT ? update->weight_decay : 0, number, &states[i]);
    }
    mx_trainer_export(trainer, MX_TRAINED_WEIGHTS, &graph);
    for (int i = 0; i < WEIGHT_COUNT; i++)
        assert_near(weight_of(&graph, i), states[i].weight, 1e-6);
    mx_trainer_export(trainer, MX_TRAINED_AVERAGE, &graph);
    for (int i = 0; i < WEIGHT_COUNT; i++)
        assert_near(weight_of(&graph, i), states[i].average, 1e-6);
    mx_trainer_close(trainer);
    mx_graph_free(&graph);
    free(data.values);
}

TEST(optimisers_clipping_and_the_average_follow_their_formulas) {
    FOR_EACH_SIMD(simd) {
        for (int trial = 0; trial < 4; trial++) {
            mx_update update = ADAMW;
            update.optimiser = trial % 2 ? MX_OPTIMISER_SGD : MX_OPTIMISER_ADAMW;
            update.max_norm = trial < 2 ? 0 : 0.1F;
            assert_steps(simd, &update);
        }
    }
}

TEST(a_state_with_an_impossible_count_of_steps_is_refused) {
    mx_graph graph = one_dense_layer();
    mx_trainer *trainer = open_trainer(&graph, (mx_trainer_settings){.simd = mx_best_simd()});
    uint8_t *state = malloc(mx_trainer_state_bytes(trainer));
    const int counts[] = {-1, INT32_MAX, 7};
    for (int i = 0; i < MX_COUNT(counts); i++) {
        *mx_trainer_steps(trainer, 1) = counts[i];
        mx_trainer_save(trainer, state);
        *mx_trainer_steps(trainer, 1) = 0;
        mx_error error;
        assert_int_equal(mx_trainer_restore(trainer, state, &error), counts[i] == 7);
        assert_int_equal(*mx_trainer_steps(trainer, 1), counts[i] == 7 ? 7 : 0);
    }
    free(state);
    mx_trainer_close(trainer);
    mx_graph_free(&graph);
}

TEST(a_gradient_that_is_not_finite_moves_no_weight) {
    mx_graph graph = one_dense_layer();
    samples data = make_samples(&graph);
    data.values[1] = NAN;
    mx_trainer *trainer = open_trainer(&graph, (mx_trainer_settings){.simd = mx_best_simd()});
    backpropagate(trainer, &data, 1);
    assert_false(isfinite(mx_trainer_update(trainer, &ADAMW)));
    mx_graph after = exported(trainer, MX_TRAINED_WEIGHTS, &graph);
    assert_true(same_weights(&graph, &after, 2) && same_weights(&graph, &after, 3));
    mx_trainer_close(trainer);
    mx_graph_free(&graph);
    mx_graph_free(&after);
    free(data.values);
}

TEST(a_layer_without_a_backward_pass_cannot_be_trained_through) {
    mx_graph graph = one_dense_layer();
    add_op(&graph, MX_OP_RELU, 1, 0);
    mx_trainer *trainer;
    assert_fails(mx_trainer_open(&graph, &(mx_trainer_settings){.max_batch = 1}, &trainer, &error),
                 MX_ERROR_UNAVAILABLE, "node 2 (ReLU) has no backward pass");
    mx_graph_free(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convolutions_of_any_window_have_the_gradient_of_finite_differences),
        cmocka_unit_test(a_wide_convolution_has_the_gradient_of_finite_differences),
        cmocka_unit_test(the_other_layers_have_the_gradient_of_finite_differences),
        cmocka_unit_test(the_whole_network_has_the_gradient_of_finite_differences),
        cmocka_unit_test(three_workers_give_the_bits_of_one_and_the_seed_decides_dropout),
        cmocka_unit_test(avx512_gives_the_bits_of_avx2),
        cmocka_unit_test(frozen_layers_stay_and_the_others_move),
        cmocka_unit_test(dropout_keeps_the_mean_and_drops_the_same_values_backward),
        cmocka_unit_test(optimisers_clipping_and_the_average_follow_their_formulas),
        cmocka_unit_test(a_state_with_an_impossible_count_of_steps_is_refused),
        cmocka_unit_test(a_gradient_that_is_not_finite_moves_no_weight),
        cmocka_unit_test(a_layer_without_a_backward_pass_cannot_be_trained_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
