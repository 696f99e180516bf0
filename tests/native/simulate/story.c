#include "simulate/story.h"

#include "io/action_units.h"
#include "support/test.h"

static bool has(const mx_action_units *units, int unit) {
    return units->states[unit] == MX_UNIT_PRESENT;
}

TEST(a_clips_units_bear_out_its_label) {
    static const int PROMISED[] = {1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 20, 24, 26};
    sim_script script = {0};
    int labels[SIM_LABELS] = {0}, uses[MX_ACTION_UNIT_NUMBERS] = {0};
    for (uint64_t clip = 0; clip < 3000; clip++) {
        mx_random random = mx_random_stream(1, clip);
        assert_ok(sim_story_clip(&script, &random, &error));
        const sim_cue *cue = &script.cues[0];
        char text[SIM_UNITS_TEXT];
        mx_action_units units;
        sim_gesture_units(&cue->gesture, text);
        assert_ok(mx_action_units_parse(text, &units, &error));
        assert_int_equal(has(&units, 12), cue->label == SIM_POSITIVE);
        assert_true(!has(&units, 4) || cue->label == SIM_NEGATIVE);
        assert_true(!has(&units, 2) || cue->label == SIM_SURPRISE);
        if (cue->label == SIM_NONE) assert_string_equal(text, "none");
        assert_near(sim_timing_level(cue->timing, 0), 0, 0);
        assert_near(sim_timing_level(cue->timing, cue->timing.apex_ms), 1, 0);
        labels[cue->label]++;
        for (int unit = 0; unit < MX_ACTION_UNIT_NUMBERS; unit++) uses[unit] += has(&units, unit);
    }
    for (int label = 0; label < SIM_LABELS; label++) assert_true(labels[label] > 50);
    for (size_t i = 0; i < sizeof PROMISED / sizeof *PROMISED; i++)
        assert_true(uses[PROMISED[i]] > 10);
    sim_script_free(&script);
}

TEST(a_recordings_expressions_are_whole_and_apart) {
    sim_script script = {0};
    int micro = 0, macro = 0;
    for (uint64_t recording = 0; recording < 50; recording++) {
        mx_random random = mx_random_stream(2, recording);
        assert_ok(sim_story_recording(&script, &random, 60000, false, &error));
        double free_from_ms = 500;
        for (size_t i = 0; i < script.cue_count; i++) {
            sim_timing timing = script.cues[i].timing;
            if (script.cues[i].label == SIM_NONE) continue;
            assert_true(timing.onset_ms > free_from_ms && timing.offset_ms < 60000);
            assert_true(timing.onset_ms < timing.apex_ms && timing.apex_ms < timing.offset_ms);
            free_from_ms = timing.offset_ms + 1000;
            *(timing.offset_ms - timing.onset_ms <= 500 ? &micro : &macro) += 1;
        }
    }
    assert_true(micro > 200 && macro > 100);
    sim_script_free(&script);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clips_units_bear_out_its_label),
        cmocka_unit_test(a_recordings_expressions_are_whole_and_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
