#include "support/test.h"
#include "train/fit.h"
#include "train/svm_table.h"

#include <stdio.h>

enum { SUBJECTS = 20, CLIPS = 3 * SUBJECTS, WIDTH = 40 };
static const mx_backbones BACKBONES = {1, {{.feature_count = WIDTH}}};

static float features[CLIPS][WIDTH];
static mx_packed blank;
static mx_action_units units[CLIPS];
static mx_example items[CLIPS];

/* A subject's clips and all their views are nearly the same noise, and share a label that has
 * nothing to do with it. Action unit 4 is in the first feature. */
static mx_examples make_lookalikes(void) {
    for (int clip = 0; clip < CLIPS; clip++) {
        mx_random own = mx_random_stream(1, (uint64_t)clip / 3);
        for (int i = 0; i < WIDTH; i++)
            features[clip][i] = mx_random_normal(&own) + 0.01F * (float)(clip % 3);
        features[clip][0] = (float)(clip % 2);
        units[clip].states[4] = clip % 2 ? MX_UNIT_PRESENT : MX_UNIT_ABSENT;
        items[clip] = (mx_example){.label = clip / 3 % 5 < 2 ? "rare" : "usual",
                                   .units = &units[clip],
                                   .observation = &blank};
        snprintf(items[clip].subject.text, MX_NAME_SIZE, "%d", clip / 3);
        for (int view = 0; view < MX_VIEW_COUNT; view++) items[clip].views[view] = features[clip];
    }
    return (mx_examples){items, CLIPS};
}

static mx_recipe recipe_of(bool rotates) {
    mx_recipe recipe = rotates ? mx_paper_backbone_recipe() : mx_default_backbone_recipe();
    recipe.backbones = &BACKBONES;
    recipe.swarm = (mx_swarm){2, 1};
    return recipe;
}

static mx_recognition recognize(const mx_model *model, const float *row) {
    mx_recognizer *recognizer;
    mx_recognition result;
    assert_ok(mx_recognizer_open(model, mx_best_simd(), &recognizer, &error));
    mx_recognize_features(recognizer, row, &result);
    mx_recognizer_close(recognizer);
    return result;
}

/* With a clip or a copy of its subject on the other side, both inner tests would be flawless. */
TEST(copies_stay_with_their_subject_in_the_search_and_in_calibration) {
    for (int rotates = 0; rotates < 2; rotates++) {
        const mx_recipe recipe = recipe_of(rotates);
        mx_model *model;
        assert_ok(mx_fit(make_lookalikes(), &recipe, &(mx_fit_means){0}, &model, &error));
        assert_true(model->selection.convergence.fitness[0] > 0.25F);
        const mx_recognition result = recognize(model, features[0]);
        assert_int_equal(result.label, 0);
        assert_true(result.probabilities[0] < 0.75F);
        mx_model_close(model);
    }
}

TEST(an_action_unit_is_learned_beside_the_classes) {
    mx_recipe recipe = recipe_of(false);
    recipe.searches = false;
    mx_model *model;
    assert_ok(mx_fit(make_lookalikes(), &recipe, &(mx_fit_means){0}, &model, &error));
    assert_int_equal(model->outputs.unit_count, 1);
    for (int present = 0; present < 2; present++) {
        const float row[WIDTH] = {(float)present};
        assert_near(recognize(model, row).action_units[0], present, 0.1);
    }
    mx_model_close(model);
}

TEST(rotation_fills_the_small_class_and_no_other) {
    const mx_recipe recipe = recipe_of(true);
    const mx_stage stage = {.examples = make_lookalikes(), .recipe = &recipe};
    const mx_outputs outputs = {.class_count = 2, .classes = {{"rare"}, {"usual"}}};
    mx_feature_table table;
    assert_ok(mx_make_svm_table(&stage, &outputs, (mx_table_kind){MX_EXPERT_FEATURES, true}, &table,
                                &error));
    int rows[2][2] = {{0}};
    for (int row = 0; row < table.count; row++) rows[table.labels[row]][table.is_copy[row]]++;
    assert_memory_equal(rows, ((int[2][2]){{24, 12}, {36, 0}}), sizeof rows);
    mx_features_free(&table);
}

TEST(a_sample_of_too_many_clips_keeps_a_rare_class_whole_if_classes_count_alike) {
    enum { MANY = 4 * MX_MAX_SVM_CLIPS, RARE_EVERY = 100, RARE = MANY / RARE_EVERY };
    static mx_example many[MANY];
    static bool chosen[MANY];
    for (int i = 0; i < MANY; i++) many[i].label = i % RARE_EVERY ? "usual" : "rare";
    const mx_outputs outputs = {.class_count = 2, .classes = {{"rare"}, {"usual"}}};
    mx_recipe recipe = recipe_of(false);
    const mx_stage stage = {.examples = {many, MANY}, .recipe = &recipe};
    for (int alike = 0; alike < 2; alike++) {
        recipe.balances_classes = alike;
        assert_int_equal(mx_mark_svm_clips(&stage, &outputs, chosen), MANY - MX_MAX_SVM_CLIPS);
        int rare = 0, early = 0;
        for (int i = 0; i < MANY; i++) {
            rare += chosen[i] && i % RARE_EVERY == 0;
            early += chosen[i] && i < MANY / 2;
        }
        assert_int_equal(rare, alike ? RARE : RARE / 4);
        assert_near(early, MX_MAX_SVM_CLIPS / 2.0, 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_stay_with_their_subject_in_the_search_and_in_calibration),
        cmocka_unit_test(an_action_unit_is_learned_beside_the_classes),
        cmocka_unit_test(rotation_fills_the_small_class_and_no_other),
        cmocka_unit_test(
            a_sample_of_too_many_clips_keeps_a_rare_class_whole_if_classes_count_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
