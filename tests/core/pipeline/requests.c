#include "pipeline/backbone_input.h"
#include "pipeline/recognizer.h"
#include "support/backbones.h"
#include "support/puppet.h"
#include "support/small_model.h"

enum { FEATURES = 5, FRAME_MS = 40, SMILE_EVERY_MS = 1200 };
static const float FIRST[] = {0.1F, 0.9F, 0.3F, 0.7F, 0.2F}, SECOND[] = {2, 0, 1, 0.5F, -1};

static puppet face;

/* Each feature weighs differently, so their order shows in the probabilities. */
static mx_model *make_model(void) {
    mx_model *model = make_small_experts(MX_METHOD_FLOW_SVM);
    mx_svm_free(&model->flow_svm);
    model->method = MX_METHOD_CNN_PSO_SVM;
    model->backbones = two_backbones();
    model->backbones.items[1].height = 7;
    assert_ok(mx_selection_allocate(&model->selection, FEATURES, FEATURES, &error));
    make_biased_svm(&model->svm, FEATURES, (float[]){1, 1, 1});
    model->svm.kernel.type = MX_KERNEL_LINEAR;
    model->svm.weights[1] = model->svm.weights[2] = 1;
    for (int i = 0; i < FEATURES; i++) {
        model->selection.kept[i] = i;
        model->selection.gains[i] = 1;
        model->svm.vectors[i] = 0.1F * (float)(i + 1);
    }
    return model;
}

static mx_analyzer *watch_smiles(const mx_model *model, bool single, int smiles) {
    mx_settings settings = mx_default_settings();
    settings.single = single;
    settings.evidence = settings.runs_backbones = true;
    mx_analyzer *analyzer;
    assert_ok(mx_analyzer_open(model, &settings, &analyzer, &error));
    for (int ms = 0; ms < smiles * SMILE_EVERY_MS; ms += FRAME_MS) {
        puppet_pose pose = {.smile_px = 1.5F * puppet_pulse(ms % SMILE_EVERY_MS, 300, 660)};
        pose.ms = ms;
        mx_frame frame = puppet_frame(&face, pose);
        assert_ok(mx_analyzer_push(analyzer, &frame, &error));
    }
    assert_ok(mx_analyzer_flush(analyzer, &error));
    return analyzer;
}

/* The last input must be that of the flow in the event's evidence. */
static mx_event answer_event(mx_analyzer *analyzer, const mx_model *model, const float *features) {
    static float given[227 * 7 * 3], expected[227 * 7 * 3];
    static mx_observation observation;
    static mx_backbone_image image;
    mx_request request;
    mx_event event;
    for (int i = 0; i < mx_model_backbone_count(model); i++) {
        const mx_backbone *backbone = mx_model_backbone(model, i);
        assert_false(mx_analyzer_next_event(analyzer, &event));
        assert_true(mx_analyzer_next_request(analyzer, &request));
        assert_int_equal(request.backbone, i);
        memcpy(given, request.input, mx_backbone_input_floats(backbone) * sizeof(float));
        assert_ok(mx_analyzer_answer(analyzer, features, (size_t)backbone->feature_count, &error));
        features += backbone->feature_count;
    }
    assert_true(mx_analyzer_next_event(analyzer, &event));
    memcpy(observation.flow, mx_analyzer_evidence(analyzer)->flow, sizeof observation.flow);
    mx_backbone_paint(&observation, mx_best_simd(), &image);
    mx_backbone_input(mx_model_backbone(model, 1), &image, 0, mx_best_simd(), expected);
    assert_memory_equal(given, expected, sizeof given);
    return event;
}

static void assert_named_by(const mx_model *model, const float *features, mx_event event) {
    mx_recognizer *recognizer;
    mx_recognition expected;
    assert_ok(mx_recognizer_open(model, mx_best_simd(), &recognizer, &error));
    mx_recognize_features(recognizer, features, &expected);
    mx_recognizer_close(recognizer);
    assert_memory_equal(event.probabilities, expected.probabilities, 3 * sizeof(float));
}

TEST(events_wait_in_order_for_answers_that_come_late) {
    mx_model *model = make_model();
    mx_analyzer *analyzer = watch_smiles(model, false, 2);
    const mx_event first = answer_event(analyzer, model, FIRST);
    const mx_event second = answer_event(analyzer, model, SECOND);
    assert_near(first.apex.ms, 480, 60);
    assert_near(second.apex.ms, 480 + SMILE_EVERY_MS, 60);
    assert_named_by(model, FIRST, first);
    assert_named_by(model, SECOND, second);
    assert_true(fabsf(first.probabilities[0] - second.probabilities[0]) > 0.01F);
    assert_fails(mx_analyzer_answer(analyzer, FIRST, 3, &error), MX_ERROR_ARGUMENT, "no request");
    mx_analyzer_close(analyzer);
    mx_model_close(model);
}

TEST(a_wrong_answer_leaves_the_request_standing) {
    mx_model *model = make_model();
    mx_analyzer *analyzer = watch_smiles(model, true, 1);
    assert_fails(mx_analyzer_answer(analyzer, FIRST, 2, &error), MX_ERROR_INPUT,
                 "expected 3 features from backbone first-1.0, got 2");
    assert_fails(mx_analyzer_answer(analyzer, (float[]){0, NAN, 0}, 3, &error), MX_ERROR_INPUT,
                 "finite");
    assert_named_by(model, FIRST, answer_event(analyzer, model, FIRST));
    mx_analyzer_close(analyzer);
    mx_model_close(model);
}

TEST(a_reset_forgets_requests) {
    mx_model *model = make_model();
    mx_analyzer *analyzer = watch_smiles(model, true, 1);
    assert_ok(mx_analyzer_answer(analyzer, FIRST, 3, &error));
    mx_analyzer_reset(analyzer);
    assert_false(mx_analyzer_next_request(analyzer, &(mx_request){0}));
    mx_analyzer_close(analyzer);
    mx_model_close(model);
}

TEST(a_caller_that_knows_no_backbones_is_refused_and_not_left_without_events) {
    mx_model *model = make_model();
    mx_settings settings = mx_default_settings();
    mx_analyzer *analyzer;
    assert_fails(mx_analyzer_open(model, &settings, &analyzer, &error), MX_ERROR_UNAVAILABLE,
                 "runs_backbones");
    mx_model_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_wait_in_order_for_answers_that_come_late),
        cmocka_unit_test(a_wrong_answer_leaves_the_request_standing),
        cmocka_unit_test(a_reset_forgets_requests),
        cmocka_unit_test(a_caller_that_knows_no_backbones_is_refused_and_not_left_without_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
