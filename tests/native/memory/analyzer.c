#include "support/failing_memory.h"

#include "support/every_model.h"
#include "support/puppet.h"

enum { SMILES = 4, STEP_MS = 70 };
enum { RERUN_EVERY = 40 }; /* of the failures; a whole run after each would take seconds */

/* A smile, a gap that is reported as unjudged, and a last frame. */
static const int SCRIPT[] = {0, 0, 0, 0, 0, 0, 1, 3, 1, 0, 0, 0, 0, 0};
static puppet faces[SMILES];
static mx_frame frames[SMILES];

typedef struct {
    mx_model *model;
    mx_settings settings;
} trial;

static bool answer_all(mx_analyzer *analyzer, mx_error *error) {
    static const float FEATURES[] = {1, 2, 3};
    for (mx_request request; mx_analyzer_next_request(analyzer, &request);) {
        const int count = two_backbones().items[request.backbone].feature_count;
        if (!mx_analyzer_answer(analyzer, FEATURES, (size_t)count, error)) return false;
    }
    return true;
}

/* After a failure it pushes one more frame, as the interface allows. The error is the first one. */
static bool push_all(mx_analyzer *analyzer, mx_error *error) {
    mx_error later;
    bool ok = true;
    for (int i = 0, after_failure = 0; i < MX_COUNT(SCRIPT) && after_failure < 2; i++) {
        mx_frame frame = frames[SCRIPT[i]];
        frame.ms = STEP_MS * i + (i == MX_COUNT(SCRIPT) - 1 ? 600 : 0);
        ok &= mx_analyzer_push(analyzer, &frame, ok ? error : &later);
        mx_analyzer_faces(analyzer, (mx_face[MX_MAX_FACES]){0});
        after_failure += !ok;
    }
    return ok && mx_analyzer_flush(analyzer, error) && answer_all(analyzer, error);
}

static void assert_found_the_smile(mx_analyzer *analyzer) {
    mx_event event;
    assert_true(mx_analyzer_next_event(analyzer, &event));
    assert_int_equal(event.apex.frame, 7);
}

static bool analyse(const void *context, mx_error *failure) {
    const trial *given = context;
    mx_analyzer *analyzer;
    if (!mx_analyzer_open(given->model, &given->settings, &analyzer, failure)) return false;
    const bool ok = push_all(analyzer, failure);
    if (ok) assert_found_the_smile(analyzer);
    if (!ok && heap.failing_call % RERUN_EVERY == 0) {
        mx_analyzer_reset(analyzer);
        assert_ok(push_all(analyzer, &error));
        assert_found_the_smile(analyzer);
    }
    mx_analyzer_close(analyzer);
    return ok;
}

static void try_both_modes(mx_model *model) {
    for (int i = 0; i < SMILES; i++)
        frames[i] = puppet_frame(&faces[i], (puppet_pose){.smile_px = (float)i});
    trial given = {model, mx_default_settings()};
    given.settings.evidence = given.settings.runs_backbones = true;
    for (int single = 0; single < 2; single++) {
        given.settings.single = single;
        fail_each_allocation(analyse, &given);
    }
    mx_model_close(given.model);
}

TEST(an_analyzer_that_keeps_evidence_recovers) { try_both_modes(make_small_model()); }

TEST(so_does_one_of_the_second_method) {
    mx_model *model = make_model_with_backbones();
    model->preprocessing.apex_finder = MX_APEX_DC_ROIS;
    try_both_modes(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_analyzer_that_keeps_evidence_recovers),
        cmocka_unit_test(so_does_one_of_the_second_method),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
