/* Networks that train together on a card, each as one fold. */
#include "cuda/driver.h"

#include "base/memory.h"

static const mx_trained STATE[] = {MX_TRAINED_WEIGHTS, MX_TRAINED_AVERAGE, MX_TRAINED_VELOCITY,
                                   MX_TRAINED_SQUARES};

static size_t array_bytes(const mx_card_cohort *cohort) {
    return (size_t)cohort->network.layout.weights_size * sizeof(float);
}

static float *array_on_card(const mx_card_cohort *cohort, mx_trained what, int member) {
    const mx_learning_arguments *all = &cohort->network.learning;
    float *const arrays[] = {
        [MX_TRAINED_WEIGHTS] = all->weights,   [MX_TRAINED_AVERAGE] = all->average,
        [MX_TRAINED_GRADIENT] = all->gradient, [MX_TRAINED_VELOCITY] = all->velocity,
        [MX_TRAINED_SQUARES] = all->squares,
    };
    return arrays[what] + (ptrdiff_t)member * all->weights_size;
}

static float *staging_of(const mx_card_cohort *cohort, int member) {
    return cohort->staging + (ptrdiff_t)member * cohort->network.layout.weights_size;
}

void mx_card_download(const mx_card_cohort *cohort, mx_trained what, int member, float *weights) {
    mx_link_download(&cohort->card->link, weights, array_on_card(cohort, what, member),
                     array_bytes(cohort));
}

static void pack_member(void *context, int member, int worker) {
    (void)worker;
    const mx_card_cohort *cohort = context;
    mx_card_pack(&cohort->network.layout, cohort->settings.graphs[member],
                 staging_of(cohort, member));
}

static void unpack_member(void *context, int member, int worker) {
    (void)worker;
    const mx_card_cohort *cohort = context;
    mx_card_unpack(&cohort->network.layout, staging_of(cohort, member),
                   cohort->settings.graphs[member]);
}

static bool open_twin(mx_card_cohort *cohort, mx_error *error) {
    mx_graph *graph = &cohort->twin_graph;
    mx_cohort_settings settings = cohort->settings;
    settings.graphs = &graph;
    settings.courses = &cohort->twin_course;
    if (!mx_graph_copy(cohort->settings.graphs[0], MX_WEIGHTS_F32, graph, error) ||
        !mx_cpu.open(NULL, &settings, &cohort->twin, error))
        return false;
    cohort->base.trainer = cohort->twin->trainer;
    return true;
}

static bool upload_start(mx_card_cohort *cohort, mx_error *error) {
    mx_link *link = &cohort->card->link;
    const int count = cohort->base.count;
    cohort->staging = mx_allocate((size_t)count, array_bytes(cohort), error);
    if (!cohort->staging) return false;
    mx_parallel_for(cohort->settings.parallel, pack_member, cohort, count);
    const size_t bytes = (size_t)count * array_bytes(cohort);
    mx_link_upload(link, array_on_card(cohort, MX_TRAINED_WEIGHTS, 0), cohort->staging, bytes);
    mx_link_upload(link, array_on_card(cohort, MX_TRAINED_AVERAGE, 0), cohort->staging, bytes);
    mx_link_upload(link, cohort->network.batch.courses, cohort->settings.courses,
                   (size_t)count * sizeof(mx_training_course));
    mx_card_round_weights(&cohort->network);
    for (int member = 0; member < count; member++)
        cohort->randoms[member] = *mx_trainer_random(cohort->base.trainer);
    return mx_link_check(link, error);
}

bool mx_card_open_cohort(void *state, const mx_cohort_settings *settings, mx_cohort **cohort,
                         mx_error *error) {
    mx_card_cohort *made = mx_allocate(1, sizeof *made, error);
    *cohort = (mx_cohort *)made;
    if (!made) return false;
    made->card = state;
    made->settings = *settings;
    mx_card_drop_reader(made->card);
    mx_card_network *network = &made->network;
    if (!mx_card_layout_make(settings->graphs[0],
                             settings->freeze ? MX_LEARNS_LAST_LAYER : MX_LEARNS_ALL,
                             settings->max_batch, &network->layout, error) ||
        !mx_card_network_open(network, &made->card->link, settings->count, error))
        return false;
    made->base.count = network->batch.folds;
    return open_twin(made, error) && upload_start(made, error);
}

void mx_card_close_cohort(mx_cohort *cohort) {
    if (!cohort) return;
    mx_card_cohort *own = (mx_card_cohort *)cohort;
    mx_card_network_close(&own->network);
    mx_cpu.close(own->twin);
    mx_graph_free(&own->twin_graph);
    mx_free(own->staging);
    mx_free(own);
}

void mx_card_start_lessons(mx_card_cohort *cohort, const mx_step *steps) {
    const mx_card_network *network = &cohort->network;
    for (int member = 0; member < cohort->base.count; member++) {
        const mx_step *step = &steps[member];
        network->steps[member] = (mx_card_step){step->count, step->update};
        if (step->count == 0) continue;
        const uint64_t seed = mx_random_bits(&cohort->randoms[member]);
        mx_card_lesson *lessons = &network->lessons[(ptrdiff_t)member * network->batch.max_batch];
        for (int sample = 0; sample < step->count; sample++) {
            const mx_lesson *lesson = &step->lessons[sample];
            lessons[sample] = (mx_card_lesson){
                .lesson = {mx_card_view(cohort->card, lesson->view), lesson->target},
                .dropout_seed = mx_sample_seed(seed, sample)};
        }
    }
    mx_card_start_step(network);
}

bool mx_card_take_step(mx_cohort *cohort, const mx_step *steps, mx_error *error) {
    mx_card_cohort *own = (mx_card_cohort *)cohort;
    if (!own->is_checked) return own->is_checked = mx_take_checked_step(own, steps, error);
    mx_card_start_lessons(own, steps);
    return mx_link_check(&own->card->link, error);
}

bool mx_card_take_losses(mx_cohort *cohort, double *sums, mx_error *error) {
    const mx_card_cohort *own = (mx_card_cohort *)cohort;
    mx_link *link = &own->card->link;
    mx_fold_state states[MX_MAX_COHORT] = {0};
    const size_t bytes = (size_t)cohort->count * sizeof *states;
    mx_link_download(link, states, own->network.learning.states, bytes);
    mx_link_clear(link, own->network.learning.states, bytes);
    for (int member = 0; member < cohort->count; member++) sums[member] = states[member].loss_sum;
    return mx_link_check(link, error);
}

static mx_layer_state *layer_states_of(const mx_card_cohort *cohort, int member) {
    const mx_learning_arguments *all = &cohort->network.learning;
    return all->layer_states + (ptrdiff_t)member * all->node_count;
}

bool mx_card_fetch(mx_cohort *cohort, int member, mx_error *error) {
    mx_card_cohort *own = (mx_card_cohort *)cohort;
    const mx_card_layout *layout = &own->network.layout;
    for (int i = 0; i < MX_COUNT(STATE); i++) {
        mx_card_download(own, STATE[i], member, own->staging);
        mx_card_unpack(layout, own->staging, &own->twin_graph);
        mx_trainer_import(cohort->trainer, STATE[i], &own->twin_graph);
    }
    mx_layer_state states[MX_MAX_NODES] = {0};
    mx_link_download(&own->card->link, states, layer_states_of(own, member),
                     (size_t)layout->node_count * sizeof *states);
    for (int node = 0; node < layout->node_count; node++)
        *mx_trainer_steps(cohort->trainer, node) = states[node].steps;
    *mx_trainer_random(cohort->trainer) = own->randoms[member];
    return mx_link_check(&own->card->link, error);
}

bool mx_card_place(mx_cohort *cohort, int member, mx_error *error) {
    mx_card_cohort *own = (mx_card_cohort *)cohort;
    const mx_card_layout *layout = &own->network.layout;
    mx_link *link = &own->card->link;
    for (int i = 0; i < MX_COUNT(STATE); i++) {
        mx_trainer_export(cohort->trainer, STATE[i], &own->twin_graph);
        mx_card_pack(layout, &own->twin_graph, own->staging);
        mx_link_upload(link, array_on_card(own, STATE[i], member), own->staging, array_bytes(own));
    }
    mx_card_round_weights(&own->network);
    mx_layer_state states[MX_MAX_NODES] = {0};
    for (int node = 0; node < layout->node_count; node++)
        states[node].steps = *mx_trainer_steps(cohort->trainer, node);
    mx_link_upload(link, layer_states_of(own, member), states,
                   (size_t)layout->node_count * sizeof *states);
    own->randoms[member] = *mx_trainer_random(cohort->trainer);
    return mx_link_check(link, error);
}

bool mx_card_export_graphs(mx_cohort *cohort, mx_trained what, mx_error *error) {
    mx_card_cohort *own = (mx_card_cohort *)cohort;
    mx_link_download(&own->card->link, own->staging, array_on_card(own, what, 0),
                     (size_t)cohort->count * array_bytes(own));
    if (!mx_link_check(&own->card->link, error)) return false;
    mx_parallel_for(own->settings.parallel, unpack_member, own, cohort->count);
    return true;
}
