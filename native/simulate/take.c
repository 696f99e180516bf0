#include "simulate/take.h"

#include "base/memory.h"
#include "io/csv_writer.h"
#include "simulate/story.h"

#include <math.h>

static const double USUAL_FPS = 30;
/* On H.264's scale of quantisers. Past about 22, an encoder skips the faintest movements of so
 * small a face. */
enum { FINEST = 12, COARSEST_RECORDING = 22, COARSEST_CLIP = 30 };

/* Fast cameras film only brief clips, which keeps the frames few. */
static double draw_fps(mx_random *random, double duration_ms) {
    static const double RATES[] = {25, 30, 30, 30, 50, 60, 100, 200};
    return RATES[mx_random_below(random, duration_ms > 500 ? 4 : MX_COUNT(RATES))];
}

static int64_t frame_at(const sim_take *take, double ms) { return llround(ms * take->fps / 1000); }

static bool plan_recording(sim_take *take, const sim_take_settings *settings, mx_random *random,
                           mx_error *error) {
    take->framing = settings->calm ? SIM_FRAMING_STUDIO : SIM_FRAMING_LOOSE;
    take->fps = settings->fps > 0 ? settings->fps : USUAL_FPS;
    take->frames = frame_at(take, settings->recording_ms);
    return sim_story_recording(&take->script, random, settings->recording_ms, settings->calm,
                               error);
}

static bool plan_clip(sim_take *take, const sim_take_settings *settings, mx_random *random,
                      mx_error *error) {
    if (!sim_story_clip(&take->script, random, error)) return false;
    bool video = mx_random_chance(random, settings->video_share);
    double fps = settings->fps > 0 ? settings->fps : draw_fps(random, take->script.duration_ms);
    take->framing = video ? SIM_FRAMING_LOOSE : SIM_FRAMING_TIGHT;
    take->fps = video ? fps : 0;
    take->frames = video ? frame_at(take, take->script.duration_ms) + 1 : 2;
    return true;
}

bool sim_take_plan(sim_take *take, const sim_take_settings *settings, bool held_out, int number,
                   mx_error *error) {
    mx_random random = mx_random_stream(settings->seed, 2 * (uint64_t)number + held_out);
    take->look_seed = mx_random_bits(&random);
    int coarsest = settings->recordings ? COARSEST_RECORDING : COARSEST_CLIP;
    take->quantiser = FINEST + (int)(take->look_seed % (uint64_t)(coarsest - FINEST + 1));
    take->recording = settings->recordings;
    take->calm = settings->calm;
    if (!(take->recording ? plan_recording : plan_clip)(take, settings, &random, error))
        return false;
    const char *folder = sim_take_folder(held_out);
    (void)snprintf(take->path, sizeof take->path, "%s/%06d%s", folder, number,
                   take->fps > 0 ? ".mp4" : "");
    (void)snprintf(take->landmarks, sizeof take->landmarks, "%s/%06d.csv", folder, number);
    return true;
}

void sim_take_write_header(FILE *manifest) {
    (void)fputs("dataset,subject,path,label,onset,apex,offset,fps,aus,landmarks,strength,ethnicity,"
                "gender\n",
                manifest);
}

/* `cue` is NULL for a recording without an expression. */
static void write_row(FILE *manifest, const sim_take *take, const sim_cue *cue,
                      const sim_person *person) {
    static const sim_cue NOTHING = {.label = SIM_NONE};
    const sim_cue *shown = cue ? cue : &NOTHING;
    char units[SIM_UNITS_TEXT];
    sim_gesture_units(&shown->gesture, units);
    (void)fputs("simulated,", manifest);
    mx_csv_write_text(manifest, person->subject);
    (void)fprintf(manifest, ",%s,%s,", take->path, sim_label_name(shown->label));
    if (take->fps == 0) {
        (void)fputs("0,1,,,", manifest);
    } else if (cue) {
        (void)fprintf(manifest, "%lld,%lld,%lld,%g,",
                      (long long)frame_at(take, cue->timing.onset_ms),
                      (long long)frame_at(take, cue->timing.apex_ms),
                      (long long)frame_at(take, cue->timing.offset_ms), take->fps);
    } else {
        (void)fprintf(manifest, ",,,%g,", take->fps);
    }
    (void)fprintf(manifest, "%s,%s,%s,", units, take->recording ? "" : take->landmarks,
                  sim_gesture_strength_name(&shown->gesture));
    mx_csv_write_text(manifest, person->ethnicity);
    (void)fputc(',', manifest);
    mx_csv_write_text(manifest, person->gender);
    (void)fputc('\n', manifest);
}

void sim_take_write_rows(FILE *manifest, const sim_take *take, const sim_person *person) {
    const sim_script *script = &take->script;
    int rows = 0;
    for (size_t i = 0; i < script->cue_count; i++) {
        if (take->recording ? script->cues[i].label == SIM_NONE : i > 0) continue;
        write_row(manifest, take, &script->cues[i], person);
        rows++;
    }
    if (rows == 0) write_row(manifest, take, NULL, person);
}
