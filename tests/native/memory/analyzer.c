#include "support/failing_memory.h"

#include "support/puppet.h"
#include "support/small_model.h"

enum { SMILES = 4, STEP_MS = 70 };

/* A smile, a gap that is reported as unjudged, and a last frame. */
static const int SCRIPT[] = {0, 0, 0, 0, 0, 0, 1, 3, 1, 0, 0, 0, 0, 0};
static puppet faces[SMILES];
static mx_frame frames[SMILES];

typedef struct {
    mx_model *model;
    mx_settings settings;
} trial;

/* Goes on after a failure, as the interface allows, and returns the first. */
static bool push_all(mx_analyzer *analyzer, mx_error *error) {
    mx_error later;
    bool ok = true;
    for (int i = 0; i < MX_COUNT(SCRIPT); i++) {
        mx_frame frame = frames[SCRIPT[i]];
        frame.ms = STEP_MS * i + (i == MX_COUNT(SCRIPT) - 1 ? 600 : 0);
        ok &= mx_analyzer_push(analyzer, &frame, ok ? error : &later);
        mx_analyzer_faces(analyzer, (mx_face[MX_MAX_FACES]){0});
    }
    return mx_analyzer_flush(analyzer, ok ? error : &later) && ok;
}

static bool analyse(const void *context, mx_error *error) {
    const trial *given = context;
    mx_analyzer *analyzer;
    if (!mx_analyzer_open(given->model, &given->settings, &analyzer, error)) return false;
    const bool ok = push_all(analyzer, error);
    if (!ok) {
        mx_analyzer_reset(analyzer);
        mx_error second;
        if (!push_all(analyzer, &second)) fail_msg("after a reset: %s", second.message);
    }
    mx_event event;
    assert_true(mx_analyzer_next_event(analyzer, &event));
    assert_int_equal(event.apex.frame, 7);
    mx_analyzer_close(analyzer);
    return ok;
}

static void try_both_modes(mx_preprocessing preprocessing, bool evidence) {
    for (int i = 0; i < SMILES; i++)
        frames[i] = puppet_frame(&faces[i], (puppet_pose){.smile_px = (float)i});
    trial given = {make_small_model(), mx_default_settings()};
    given.model->preprocessing = preprocessing;
    given.settings.evidence = evidence;
    for (int single = 0; single < 2; single++) {
        given.settings.single = single;
        fail_each_allocation(analyse, &given);
    }
    mx_model_close(given.model);
}

TEST(an_analyzer_that_keeps_evidence_recovers) { try_both_modes(mx_default_preprocessing(), true); }

TEST(so_does_one_with_the_second_methods_preprocessing) {
    mx_preprocessing preprocessing = mx_default_preprocessing();
    preprocessing.flow_method = MX_FLOW_FARNEBACK;
    preprocessing.apex_finder = MX_APEX_DC_ROIS;
    try_both_modes(preprocessing, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_analyzer_that_keeps_evidence_recovers),
        cmocka_unit_test(so_does_one_with_the_second_methods_preprocessing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
