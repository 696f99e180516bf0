#include "train/teach.h"

#include "base/memory.h"
#include "base/random.h"
#include "support/test.h"

enum { CLASSES = 3, TELLING_EACH = 20, MOST_EXAMPLES = 30, NEW_EXAMPLES = 60 };

static const char *const NAMES[CLASSES] = {"wince", "smirk", "surprise"};
static float features[MOST_EXAMPLES * MX_FEATURE_COUNT];
static const char *labels[MOST_EXAMPLES];

/* Each class raises its own few features by `lead` standard deviations. The rest are noise. */
static void draw(mx_random *random, int kind, float lead, float *row) {
    for (int i = 0; i < MX_FEATURE_COUNT; i++)
        row[i] = mx_random_normal(random) + (i / TELLING_EACH == CLASSES + kind ? lead : 0);
}

static mx_taught_examples draw_lesson(int count, float lead) {
    mx_random random = mx_random_stream(7, 0);
    for (int i = 0; i < count; i++) {
        draw(&random, i % CLASSES, lead, features + (ptrdiff_t)i * MX_FEATURE_COUNT);
        labels[i] = NAMES[i % CLASSES];
    }
    return (mx_taught_examples){features, labels, count};
}

static mx_model *default_model(void) {
    mx_model *model = NULL;
    assert_ok(mx_model_open_default(&model, &error));
    return model;
}

static mx_model *taught(mx_taught_examples lesson) {
    if (!MX_HAS_XGBOOST) skip();
    mx_model *model = default_model();
    assert_ok(mx_teach(model, lesson, &error) && mx_model_check(model, &error));
    return model;
}

typedef struct {
    float right, confidence; /* means over new examples */
} outcome;

static outcome examine(const mx_model *model, float lead) {
    mx_error error;
    float *scratch = mx_allocate(mx_trees_scratch_floats(&model->trees), sizeof(float), &error);
    mx_random random = mx_random_stream(8, 0);
    outcome mean = {0};
    for (int i = 0; i < NEW_EXAMPLES; i++) {
        float row[MX_FEATURE_COUNT], scores[CLASSES];
        draw(&random, i % CLASSES, lead, row);
        mx_trees_margins(&model->trees, mx_best_simd(), row, 1, scratch, scores);
        mx_softmax(scores, CLASSES, model->calibration.temperatures[model->head], scores);
        int best = mx_argmax(scores, CLASSES);
        mean.right += (float)(best == mx_find_class(&model->outputs, NAMES[i % CLASSES]));
        mean.confidence += scores[best];
    }
    mx_free(scratch);
    return (outcome){mean.right / NEW_EXAMPLES, mean.confidence / NEW_EXAMPLES};
}

TEST(two_examples_teach_a_class) {
    mx_model *model = taught(draw_lesson(2 * CLASSES, 3));
    assert_string_equal(mx_model_class_name(model, 0), "smirk");
    assert_true(examine(model, 3).right > 0.9F);
    mx_model_close(model);
}

TEST(labels_that_mean_nothing_give_no_confidence) {
    mx_model *model = taught(draw_lesson(MOST_EXAMPLES, 0));
    assert_true(examine(model, 0).confidence < 0.5F);
    mx_model_close(model);
}

TEST(bad_lessons_are_refused) {
    mx_model *model = default_model();
    assert_fails(mx_teach(model, draw_lesson(1, 1), &error), MX_ERROR_ARGUMENT, "two labels");
    mx_taught_examples lesson = draw_lesson(CLASSES, 1);
    features[2 * MX_FEATURE_COUNT + 5] = NAN;
    assert_fails(mx_teach(model, lesson, &error), MX_ERROR_ARGUMENT, "example 2: feature 5");
    labels[1] = "none";
    assert_fails(mx_teach(model, lesson, &error), MX_ERROR_ARGUMENT, "none is reserved");
    mx_model_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_examples_teach_a_class),
        cmocka_unit_test(labels_that_mean_nothing_give_no_confidence),
        cmocka_unit_test(bad_lessons_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
