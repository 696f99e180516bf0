#include "simulate/simulate.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "base/text.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "simulate/studio.h"
#include "system/output.h"

/* Fitting a portrait takes as long as ten clips, so each sitting makes many. */
enum { CLIPS_PER_SITTING = 100 };
static const char *const MANIFESTS[2] = {"manifest.csv", "held-out.csv"};

/* Takes of one person, numbered in a row. */
typedef struct {
    const sim_person *person;
    int first, count;
    bool filmed;
} sitting;

typedef struct {
    sim_studio *studio;
    sim_take take;
    mx_error error;
} worker;

typedef struct {
    const sim_order *order;
    sitting *sittings;
    size_t sitting_count, sitting_capacity;
    worker *workers;
    atomic_bool failed;
    mx_progress progress;
} schedule;

/* Item `index` of `parts` gets this much of `total`, so that remainders spread evenly. */
static int share_of(int total, int index, int parts) {
    return (int)((int64_t)total * (index + 1) / parts - (int64_t)total * index / parts);
}

static bool book(schedule *plan, const sim_person *person, int *next, int takes, mx_error *error) {
    int most = plan->order->takes.recordings ? 1 : CLIPS_PER_SITTING;
    while (takes > 0) {
        sitting *grown = mx_grow(plan->sittings, &plan->sitting_capacity, plan->sitting_count + 1,
                                 sizeof *grown, error);
        if (!grown) return false;
        int count = mx_min_int(takes, most);
        plan->sittings = grown;
        grown[plan->sitting_count++] = (sitting){person, *next, count, false};
        *next += count;
        takes -= count;
    }
    return true;
}

/* Each folder gets as many takes as any other, however few its people. */
static bool book_group(schedule *plan, bool held_out, mx_error *error) {
    const sim_people *people = plan->order->people;
    int members[SIM_MAX_FOLDERS] = {0}, seen[SIM_MAX_FOLDERS] = {0}, folders = 0;
    for (int i = 0; i < people->count; i++) {
        if (people->people[i].held_out == held_out && members[people->people[i].folder]++ == 0)
            folders++;
    }
    int total = plan->order->counts[held_out], next = 0, folder = -1;
    if (folders == 0)
        return total == 0 || mx_fail(error, MX_ERROR_ARGUMENT,
                                     held_out ? "nobody is held out: give --hold-out or a larger "
                                                "--hold-out-share"
                                              : "everybody is held out: give --count 0, or hold "
                                                "fewer out");
    for (int i = 0; i < people->count; i++) {
        const sim_person *person = &people->people[i];
        if (person->held_out != held_out) continue;
        if (seen[person->folder] == 0) folder++;
        int takes = share_of(share_of(total, folder, folders), seen[person->folder]++,
                             members[person->folder]);
        if (!book(plan, person, &next, takes, error)) return false;
    }
    return true;
}

static bool film_sitting(schedule *plan, const sitting *turn, worker *own) {
    const sim_order *order = plan->order;
    const sim_person *person = turn->person;
    char path[MX_MAX_PATH];
    /* A face keeps its wrinkles, whatever the seed. */
    mx_random features = mx_random_stream(0, (uint64_t)(person - order->people->people));
    if (!mx_path_format(path, &own->error, "%s/%s", order->people->folders[person->folder],
                        person->file) ||
        (!own->studio && !sim_studio_open(order->rig, order->finder, &own->studio, &own->error)) ||
        !sim_studio_seat(own->studio, path, features, &own->error))
        return false;
    for (int number = turn->first; number < turn->first + turn->count; number++) {
        if (!sim_take_plan(&own->take, &order->takes, person->held_out, number, &own->error) ||
            !sim_studio_film(own->studio, &own->take, order->folder, &own->error))
            return false;
        mx_progress_add(&plan->progress, 1);
    }
    return true;
}

static void run_sitting(void *job, int index, int worker_index) {
    schedule *plan = job;
    sitting *turn = &plan->sittings[index];
    worker *own = &plan->workers[worker_index];
    if (plan->failed) return;
    turn->filmed = film_sitting(plan, turn, own);
    if (turn->filmed) return;
    if (own->error.status != MX_ERROR_NO_FACE) {
        plan->failed = true;
        return;
    }
    if (index == 0 || turn[-1].person != turn->person) mx_note("%s; left out", own->error.message);
    own->error.status = MX_OK;
}

static bool film_all(schedule *plan, const mx_parallel *parallel, mx_error *error) {
    int count = mx_parallel_workers(parallel);
    plan->workers = mx_allocate((size_t)count, sizeof *plan->workers, error);
    if (!plan->workers) return false;
    mx_progress_start(&plan->progress, "Simulating",
                      plan->order->counts[0] + plan->order->counts[1]);
    mx_parallel_for(parallel, run_sitting, plan, (int)plan->sitting_count);
    mx_progress_finish(&plan->progress);
    for (int i = 0; i < count; i++) {
        if (plan->workers[i].error.status != MX_OK) *error = plan->workers[i].error;
        sim_studio_close(plan->workers[i].studio);
        sim_script_free(&plan->workers[i].take.script);
    }
    mx_free(plan->workers);
    return !plan->failed;
}

/* Plans each take again, which is quicker than keeping them all. */
static bool list_takes(const schedule *plan, bool held_out, FILE *manifest, int *listed,
                       mx_error *error) {
    sim_take take = {0};
    bool ok = true;
    sim_take_write_header(manifest);
    for (size_t i = 0; i < plan->sitting_count; i++) {
        const sitting *turn = &plan->sittings[i];
        if (!turn->filmed || turn->person->held_out != held_out) continue;
        for (int number = turn->first; ok && number < turn->first + turn->count; number++) {
            ok = sim_take_plan(&take, &plan->order->takes, held_out, number, error);
            if (ok) sim_take_write_rows(manifest, &take, turn->person);
        }
        *listed += turn->count;
    }
    sim_script_free(&take.script);
    return ok && (*listed > 0 || mx_fail(error, MX_ERROR_NO_FACE,
                                         "found no face in any portrait: give photographs of one "
                                         "person each, from the front"));
}

static bool write_manifest(const schedule *plan, bool held_out, mx_error *error) {
    if (plan->order->counts[held_out] == 0) return true;
    char path[MX_MAX_PATH];
    mx_output output = {0};
    int listed = 0;
    bool ok = mx_path_format(path, error, "%s/%s", plan->order->folder, MANIFESTS[held_out]) &&
              mx_output_open(path, &output, error) &&
              list_takes(plan, held_out, output.stream, &listed, error) &&
              mx_output_commit(&output, error);
    mx_output_discard(&output);
    if (ok)
        mx_note("Wrote %s: %d simulated %s%s", path, listed,
                plan->order->takes.recordings ? "recording" : "clip", mx_plural(listed));
    return ok;
}

/* An earlier manifest goes first: its labels would be wrong for the files that replace its clips.
 */
static bool prepare_folder(const sim_order *order, bool held_out, mx_error *error) {
    char path[MX_MAX_PATH];
    if (order->counts[held_out] == 0) return true;
    if (!mx_path_format(path, error, "%s/%s", order->folder, sim_take_folder(held_out)) ||
        !mx_folder_create(path, error) ||
        !mx_path_format(path, error, "%s/%s", order->folder, MANIFESTS[held_out]) ||
        !mx_output_check(path, error))
        return false;
    (void)remove(path);
    return true;
}

bool sim_simulate(const sim_order *order, const mx_parallel *parallel, mx_error *error) {
    schedule plan = {.order = order};
    bool ok = book_group(&plan, false, error) && book_group(&plan, true, error) &&
              prepare_folder(order, false, error) && prepare_folder(order, true, error) &&
              film_all(&plan, parallel, error) && write_manifest(&plan, false, error) &&
              write_manifest(&plan, true, error);
    mx_free(plan.sittings);
    return ok;
}
