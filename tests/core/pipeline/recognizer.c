#include "pipeline/recognizer.h"

#include "support/observations.h"
#include "support/small_model.h"

static mx_observation seen, mirrored;

static mx_recognition recognize(const mx_model *model, mx_simd simd,
                                const mx_observation *observation) {
    mx_recognizer *recognizer;
    mx_recognition result;
    assert_ok(mx_recognizer_open(model, simd, &recognizer, &error));
    mx_recognize(recognizer, observation, &result);
    mx_recognizer_close(recognizer);
    return result;
}

/* Makes the logits these, whatever the model is shown. */
static void fix_logits(mx_model *model, const float logits[8]) {
    mx_node *last = &model->graph.nodes[model->graph.node_count - 1];
    for (int i = 0; i < last->kernel.count; i++) mx_weights_set(&last->kernel, i, 0);
    for (int i = 0; i < last->bias.count; i++) mx_weights_set(&last->bias, i, logits[i]);
}

TEST(trees_judge_the_features_and_every_output_is_calibrated) {
    mx_model *model = make_small_model();
    fix_logits(model, (float[]){0, 0, 0, 0.5F, -2, 1.5F * logf(8), 0, 0});
    draw_observation(&seen, 1);
    FOR_EACH_SIMD(simd) {
        mx_recognition result = recognize(model, simd, &seen);
        double odds[3], sum = 0;
        for (int i = 0; i < 3; i++) sum += odds[i] = exp((result.features[i] < 0 ? -1 : 1) / 0.5);
        for (int i = 0; i < 3; i++) assert_near(result.probabilities[i], odds[i] / sum, 1e-6);
        assert_near(result.action_units[0], 0.5, 1e-6);
        assert_near(result.action_units[1], 0.5, 1e-6);
        assert_near(result.nature[MX_NATURE_EXPRESSION], 0.8, 1e-6);
    }
    mx_model_close(model);
}

TEST(scores_that_overflow_favour_no_class) {
    mx_model *model = make_small_model();
    model->head = MX_HEAD_SOFTMAX;
    for (mx_node *node = model->graph.nodes; node < model->graph.nodes + model->graph.node_count;
         node++)
        for (int i = 0; node->op == MX_OP_DENSE && i < node->kernel.count; i++)
            mx_weights_set(&node->kernel, i, 1e30F);
    draw_observation(&seen, 1);
    mx_recognition result = recognize(model, mx_best_simd(), &seen);
    for (int i = 0; i < 3; i++) assert_near(result.probabilities[i], 1.0 / 3, 1e-6);
    assert_near(result.action_units[0], 1 / (1 + exp(1)), 1e-6);
    assert_true(result.uncertain);
    mx_model_close(model);
}

TEST(experts_multiply_their_probabilities_each_to_the_power_of_its_weight) {
    draw_observation(&seen, 1);
    mx_model *model = make_small_experts(MX_METHOD_FLOW_SVM);
    mx_recognition alone = recognize(model, mx_best_simd(), &seen);
    mx_model_close(model);
    model = make_small_experts(MX_METHOD_FUSED);
    fix_logits(model, (float[8]){0, logf(3)});
    mx_recognition fused = recognize(model, mx_best_simd(), &seen);
    mx_model_close(model);
    const double flow_odds[3] = {1, 2, 4}, fused_odds[3] = {1 * 3, 2 * 9, 4};
    for (int i = 0; i < 3; i++) {
        assert_near(alone.probabilities[i], flow_odds[i] / 7, 1e-6);
        assert_near(fused.probabilities[i], fused_odds[i] / 25, 1e-6);
    }
    assert_near(alone.attention[0], 1, 0);
    assert_false(alone.uncertain);
}

TEST(the_backbones_features_are_selected_and_scaled_before_they_are_judged) {
    mx_model *model = make_small_selector();
    FOR_EACH_SIMD(simd) {
        mx_recognizer *recognizer;
        mx_recognition result;
        assert_ok(mx_recognizer_open(model, simd, &recognizer, &error));
        mx_recognize_features(recognizer, (float[]){9, 3, 9, 9, 2}, &result);
        mx_recognizer_close(recognizer);
        assert_near(result.probabilities[2], 16.0 / 21, 1e-6);
        assert_near(result.action_units[0], mx_sigmoid(2 * 1.5F - 1), 1e-6);
        assert_near(result.action_units[1], mx_sigmoid(0.5F * 1.5F + 1), 1e-6);
    }
    mx_model_close(model);
}

TEST(a_close_call_or_an_unlikely_expression_is_uncertain) {
    const struct {
        float logits[8];
        bool uncertain;
    } cases[] = {{{0, 6, 0, 0, 0, 6, 0, 0}, false},
                 {{5.5F, 6, 0, 0, 0, 6, 0, 0}, true},
                 {{0, 6, 0, 0, 0, 0, 6, 0}, true},
                 {{0, 6, 0, 0, 0, 0, 0, 6}, true}};
    mx_model *model = make_small_model();
    model->head = MX_HEAD_SOFTMAX;
    for (int i = 0; i < MX_COUNT(cases); i++) {
        fix_logits(model, cases[i].logits);
        mx_recognition result = recognize(model, mx_best_simd(), &seen);
        assert_int_equal(result.label, 1);
        assert_int_equal(result.uncertain, cases[i].uncertain);
    }
    mx_model_close(model);
}

TEST(the_appearance_weight_blends_both_streams_with_flow_alone) {
    mx_model *model = make_small_model();
    draw_observation(&seen, 1);
    mx_recognition blended = recognize(model, mx_best_simd(), &seen);
    model->appearance_weight = 1;
    mx_recognition both = recognize(model, mx_best_simd(), &seen);
    seen.has_appearance = false;
    mx_recognition flow = recognize(model, mx_best_simd(), &seen);
    assert_true(largest_difference(both.features, flow.features, MX_FEATURE_COUNT) > 0.05F);
    for (int i = 0; i < MX_FEATURE_COUNT; i++)
        assert_near(blended.features[i], 0.25 * both.features[i] + 0.75 * flow.features[i], 1e-5);
    mx_model_close(model);
}

TEST(averaging_the_mirror_image_makes_sides_equal) {
    mx_model *model = make_small_model();
    draw_observation(&seen, 1);
    mirror_observation(&seen, &mirrored);
    mx_recognition left = recognize(model, mx_best_simd(), &seen);
    mx_recognition right = recognize(model, mx_best_simd(), &mirrored);
    assert_true(largest_difference(left.features, right.features, MX_FEATURE_COUNT) > 0.05F);

    model->averages_mirror = true;
    left = recognize(model, mx_best_simd(), &seen);
    right = recognize(model, mx_best_simd(), &mirrored);
    assert_near(largest_difference(left.features, right.features, MX_FEATURE_COUNT), 0, 1e-4);
    for (int i = 0; i < MX_COUNT(left.attention); i++) {
        int opposite = i + MX_ATTENTION_SIDE - 1 - 2 * (i % MX_ATTENTION_SIDE);
        assert_true(left.attention[i] > 0 && left.attention[i] < 1);
        assert_near(left.attention[i], right.attention[opposite], 1e-4);
    }
    mx_model_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_judge_the_features_and_every_output_is_calibrated),
        cmocka_unit_test(scores_that_overflow_favour_no_class),
        cmocka_unit_test(experts_multiply_their_probabilities_each_to_the_power_of_its_weight),
        cmocka_unit_test(the_backbones_features_are_selected_and_scaled_before_they_are_judged),
        cmocka_unit_test(a_close_call_or_an_unlikely_expression_is_uncertain),
        cmocka_unit_test(the_appearance_weight_blends_both_streams_with_flow_alone),
        cmocka_unit_test(averaging_the_mirror_image_makes_sides_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
