#include "train/fit.h"

#include "base/memory.h"
#include "support/observations.h"
#include "support/test.h"

#include <stdio.h>

enum { SUBJECTS = 4, CLIPS = 2 * SUBJECTS };
static const mx_action_units UNKNOWN;
static mx_observation observation;
static mx_packed clips[CLIPS];

/* The subject `swapped`, if there is one, has its labels the wrong way round. */
static mx_model *fit(int swapped) {
    mx_example items[CLIPS] = {0};
    for (int i = 0; i < CLIPS; i++) {
        draw_observation(&observation, (float)(i % 2 ? 1 + i : -1 - i));
        observation.has_appearance = false;
        mx_pack(&observation, &clips[i]);
        bool up = (i % 2 == 1) != (i / 2 == swapped);
        items[i] =
            (mx_example){.label = up ? "up" : "down", .units = &UNKNOWN, .observation = &clips[i]};
        snprintf(items[i].subject.text, MX_NAME_SIZE, "%d", i / 2);
    }
    mx_recipe recipe = mx_default_recipe();
    recipe.epochs = 2;
    recipe.head = MX_HEAD_SOFTMAX;
    mx_model *model;
    assert_ok(mx_fit((mx_examples){items, CLIPS}, &recipe, &(mx_fit_means){0}, &model, &error));
    return model;
}

static bool same_network(const mx_graph *a, const mx_graph *b) {
    for (int node = 0; node < a->node_count; node++) {
        const mx_weights *first = &a->nodes[node].kernel, *second = &b->nodes[node].kernel;
        if (first->count > 0 && memcmp(first->data, second->data, mx_weights_bytes(first)) != 0)
            return false;
    }
    return true;
}

TEST(one_subject_calibrates_and_has_no_say_in_the_network) {
    mx_model *usual = fit(-1);
    assert_int_equal(usual->provenance.calibration_clips, 2);
    assert_false(mx_model_has_stream(usual, MX_STREAM_SPATIAL));
    int calibrating = 0;
    for (int subject = 0; subject < SUBJECTS; subject++) {
        mx_model *changed = fit(subject);
        if (same_network(&usual->graph, &changed->graph)) {
            calibrating++;
            assert_true(changed->calibration.temperatures[MX_HEAD_SOFTMAX] !=
                        usual->calibration.temperatures[MX_HEAD_SOFTMAX]);
        }
        mx_model_close(changed);
    }
    assert_int_equal(calibrating, 1);
    mx_model_close(usual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_subject_calibrates_and_has_no_say_in_the_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
