#include "support/puppet.h"
#include "support/small_model.h"

static puppet face;

typedef puppet_pose script(double ms);

enum { MOST_EVENTS = 4 };
typedef struct {
    int count;
    mx_event events[MOST_EVENTS];
    double reported_ms[MOST_EVENTS];
} findings;

/* Its answers are random, so it is not asked whether a movement is an expression. */
static mx_model *credulous_model(void) {
    mx_model *model = make_small_model();
    model->outputs.has_nature = false;
    return model;
}

static void take_events(mx_analyzer *analyzer, double ms, findings *found) {
    while (found->count < MOST_EVENTS &&
           mx_analyzer_next_event(analyzer, &found->events[found->count]))
        found->reported_ms[found->count++] = ms;
}

static findings play(mx_analyzer *analyzer, script *act, double length_ms, double fps) {
    findings found = {0};
    face.person = 0;
    for (int i = 0; i < length_ms * fps / 1000; i++) {
        puppet_pose pose = act(i * 1000 / fps);
        pose.ms = i * 1000 / fps;
        mx_frame frame = puppet_frame(&face, pose);
        assert_ok(mx_analyzer_push(analyzer, &frame, &error));
        take_events(analyzer, pose.ms, &found);
    }
    assert_ok(mx_analyzer_flush(analyzer, &error));
    take_events(analyzer, length_ms, &found);
    return found;
}

typedef struct {
    mx_model *model;
    mx_analyzer *analyzer;
} rig;

static rig open_rig(bool single) {
    rig made = {.model = credulous_model()};
    mx_settings settings = mx_default_settings();
    settings.single = single;
    settings.evidence = true;
    assert_ok(mx_analyzer_open(made.model, &settings, &made.analyzer, &error));
    return made;
}

static void close_rig(rig made) {
    mx_analyzer_close(made.analyzer);
    mx_model_close(made.model);
}

static puppet_pose brief_smile(double ms) {
    return (puppet_pose){.smile_px = 1.5F * puppet_pulse(ms, 300, 660),
                         .right_px = 2 * (float)sin(ms / 300),
                         .landmark_jitter = 1};
}

TEST(a_brief_smile_is_one_prompt_micro_event_at_any_rate) {
    const double rates[] = {30, 60, 200};
    for (int i = 0; i < 3; i++) {
        rig made = open_rig(false);
        findings found = play(made.analyzer, brief_smile, 1250, rates[i]);
        assert_int_equal(found.count, 1);
        assert_int_equal(found.events->kind, MX_KIND_MICRO);
        assert_near(found.events->onset.ms, 300, 50);
        assert_near(found.events->apex.ms, 480, 25);
        assert_near(found.events->offset.ms, 660, 50);
        assert_true(*found.reported_ms - 660 <= 500);
        close_rig(made);
    }
}

TEST(frames_that_are_only_counted_need_no_pixels) {
    rig made = open_rig(false);
    mx_event whole = play(made.analyzer, brief_smile, 900, 200).events[0], sparse;
    mx_analyzer_reset(made.analyzer);
    int needed = 0;
    for (int i = 0; i < 180; i++) {
        mx_frame bare = {.ms = 5 * i, .landmarks = face.landmarks}, frame = bare;
        if (mx_analyzer_needs_pixels(made.analyzer, &bare)) {
            assert_fails(mx_analyzer_push(made.analyzer, &bare, &error), MX_ERROR_INPUT, "empty");
            puppet_pose pose = brief_smile(bare.ms);
            pose.ms = bare.ms;
            frame = puppet_frame(&face, pose);
            needed++;
        }
        assert_ok(mx_analyzer_push(made.analyzer, &frame, &error));
    }
    assert_ok(mx_analyzer_flush(made.analyzer, &error));
    assert_int_equal(needed, 2 + 178 / 3);
    assert_true(mx_analyzer_next_event(made.analyzer, &sparse));
    assert_int_equal(sparse.apex.frame, whole.apex.frame);
    assert_memory_equal(sparse.probabilities, whole.probabilities, sizeof whole.probabilities);
    close_rig(made);
}

TEST(evidence_shows_where_and_when_the_face_moved) {
    for (int single = 0; single < 2; single++) {
        rig made = open_rig(single);
        mx_event event = play(made.analyzer, brief_smile, 1100, 25).events[0];
        const mx_evidence *evidence = mx_analyzer_evidence(made.analyzer);
        assert_non_null(evidence);
        assert_int_equal(evidence->film.moments[0].frame, event.onset.frame);
        assert_int_equal(evidence->film.moments[evidence->film.count - 1].frame, event.apex.frame);
        assert_near(evidence->flow[0][20 * 112 + 76], 0, 0.1);
        assert_near(evidence->flow[0][78 * 112 + 76], 1.5, 0.6);
        assert_near(evidence->flow[1][78 * 112 + 36], -1.5, 0.6);

        const mx_curves *curves = &evidence->curves;
        int at_apex = (int)(event.apex.frame - event.onset.frame);
        assert_near(curves->ms[at_apex], 480, 1e-6);
        for (int region = 0; region < MX_REGION_COUNT; region++) {
            float moved_px = curves->movement_px[at_apex][region];
            if (strstr(mx_region_name(region), "mouth corner")) assert_true(moved_px > 1);
            if (strstr(mx_region_name(region), "brow")) assert_true(moved_px < 0.2);
        }
        close_rig(made);
    }
}

TEST(after_a_reset_nothing_of_the_earlier_clip_remains) {
    for (int single = 0; single < 2; single++) {
        rig made = open_rig(single);
        mx_event first = play(made.analyzer, brief_smile, 800, 25).events[0];
        mx_analyzer_reset(made.analyzer);
        for (int i = 0; i < 8; i++) { /* another person, left in the middle of a smile */
            puppet_pose pose = {.ms = 40 * i, .smile_px = 0.4F * (float)i, .person = 1};
            mx_frame frame = puppet_frame(&face, pose);
            assert_ok(mx_analyzer_push(made.analyzer, &frame, &error));
        }
        mx_analyzer_reset(made.analyzer);
        findings again = play(made.analyzer, brief_smile, 800, 25);
        assert_int_equal(again.count, 1);
        assert_int_equal(again.events->offset.frame, first.offset.frame);
        assert_memory_equal(again.events->action_units, first.action_units,
                            sizeof first.action_units);
        assert_int_equal(mx_analyzer_totals(made.analyzer).frames, 20);
        assert_near(mx_analyzer_totals(made.analyzer).duration_ms, 800, 1e-6);
        close_rig(made);
    }
}

static puppet_pose smile_then_cut(double ms) {
    if (ms >= 1200) return (puppet_pose){.person = 1};
    return (puppet_pose){.smile_px = 2 * puppet_pulse(fmin(ms, 400), 200, 600)};
}

TEST(a_cut_ends_a_held_expression_and_is_no_event_itself) {
    rig made = open_rig(false);
    findings found = play(made.analyzer, smile_then_cut, 1600, 20);
    assert_int_equal(found.count, 1);
    assert_true(found.events->truncated);
    assert_int_equal(found.events->kind, MX_KIND_MACRO);
    assert_near(found.events->offset.ms, 1150, 1e-6);
    close_rig(made);
}

TEST(a_face_too_small_to_judge_is_said_to_be) {
    rig made = open_rig(false);
    for (int i = 0; i < 10; i++) {
        mx_frame frame = puppet_frame(&face, (puppet_pose){.ms = 40 * i});
        for (int point = 0; i >= 4 && point < 5; point++)
            face.landmarks[point] =
                mx_affine_apply(mx_affine_scaling(0.3F, 0.3F), face.landmarks[point]);
        assert_ok(mx_analyzer_push(made.analyzer, &frame, &error));
    }
    assert_ok(mx_analyzer_flush(made.analyzer, &error));
    mx_unjudged stretch;
    assert_true(mx_analyzer_next_unjudged(made.analyzer, &stretch));
    assert_string_equal(mx_reason_words(stretch.reason), "too small");
    assert_near(stretch.from_ms, 160, 1e-6);
    assert_near(stretch.to_ms, 400, 1e-6);
    assert_false(mx_analyzer_next_unjudged(made.analyzer, &stretch));
    close_rig(made);
}

TEST(bad_frames_are_refused_and_leave_it_usable) {
    rig made = open_rig(false);
    mx_frame frame = puppet_frame(&face, (puppet_pose){.ms = 100});
    frame.landmarks = NULL;
    assert_ok(mx_analyzer_push(made.analyzer, &frame, &error));
    assert_fails(mx_analyzer_push(made.analyzer, &frame, &error), MX_ERROR_ARGUMENT, "must grow");
    frame.ms = 1.7e308;
    assert_fails(mx_analyzer_push(made.analyzer, &frame, &error), MX_ERROR_ARGUMENT, "timestamp");
    assert_fails(mx_analyzer_flush(made.analyzer, &error), MX_ERROR_NO_FACE, "had landmarks");
    frame = puppet_frame(&face, (puppet_pose){.ms = 200});
    for (int i = 0; i < 5; i++) face.landmarks[i].x += 1000;
    assert_fails(mx_analyzer_push(made.analyzer, &frame, &error), MX_ERROR_INPUT, "outside");
    frame = puppet_frame(&face, (puppet_pose){.ms = 300});
    assert_ok(mx_analyzer_push(made.analyzer, &frame, &error));
    assert_ok(mx_analyzer_flush(made.analyzer, &error));
    close_rig(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_brief_smile_is_one_prompt_micro_event_at_any_rate),
        cmocka_unit_test(frames_that_are_only_counted_need_no_pixels),
        cmocka_unit_test(evidence_shows_where_and_when_the_face_moved),
        cmocka_unit_test(after_a_reset_nothing_of_the_earlier_clip_remains),
        cmocka_unit_test(a_cut_ends_a_held_expression_and_is_no_event_itself),
        cmocka_unit_test(a_face_too_small_to_judge_is_said_to_be),
        cmocka_unit_test(bad_frames_are_refused_and_leave_it_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
