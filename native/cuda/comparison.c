/* Holds a card to the CPU before any of its results is used. */
#include "cuda/driver.h"

#include "base/memory.h"
#include "cli/terminal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* The card rounds values to 16 bits. That moves outputs by about a thousandth; but it also turns a
 * few ReLUs and maxima, which moves a gradient by some hundredths. AdamW's first step goes by the
 * gradient's sign alone, so it differs by more. A wrong index gives errors near 1. */
static const double OUTPUT_LIMIT = 0.03, GRADIENT_LIMIT = 0.25, CHANGE_LIMIT = 0.6;
/* A layer whose gradient is a smaller share of the whole is judged as if it had this share. */
static const double LEAST_SHARE = 0.05;
static const double LEAST_SIZE = 1e-6;

static double length_of(const float *values, const float *less, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        const double value = (double)values[i] - (less ? less[i] : 0);
        sum += value * value;
    }
    return sqrt(sum);
}

/* Notes the worst difference so far. NaN is over any limit. */
static bool accept(const mx_card *card, const char *what, double difference, double limit,
                   double *worst, mx_error *error) {
    *worst = fmax(*worst, difference);
    return difference <= limit ||
           mx_fail(error, MX_ERROR_SYSTEM,
                   "the %s and the CPU disagree on %s by %.0f %%, where %.0f %% is allowed; use "
                   "--device cpu, and report this",
                   card->link.facts.name, what, 100 * difference, 100 * limit);
}

/* One member's step, in the card's layout. */
typedef struct {
    double loss;
    float *gradient, *weights;
} step_result;

static bool compare_gradients(const mx_card_cohort *cohort, const float *ours, const float *theirs,
                              mx_error *error) {
    const mx_card_layout *layout = &cohort->network.layout;
    const double least = LEAST_SHARE * length_of(theirs, NULL, layout->weights_size) + LEAST_SIZE;
    for (int node = layout->node_count - 1; node >= 0; node--) {
        const mx_card_layer *layer = &layout->nodes[node].layer;
        const double size = fmax(length_of(theirs + layer->at, NULL, layer->size), least);
        char what[64];
        snprintf(what, sizeof what, "the gradient of node %d", node);
        if (!accept(cohort->card, what,
                    length_of(ours + layer->at, theirs + layer->at, layer->size) / size,
                    GRADIENT_LIMIT, &cohort->card->agreement.gradient, error))
            return false;
    }
    return true;
}

static bool compare_steps(const mx_card_cohort *cohort, const float *before, step_result ours,
                          step_result theirs, mx_error *error) {
    mx_card *card = cohort->card;
    const int count = cohort->network.layout.weights_size;
    /* At a very low rate, the change is little more than the weights' rounding. */
    const double change =
        length_of(theirs.weights, before, count) + FLT_EPSILON * length_of(before, NULL, count);
    card->agreement.steps++;
    return accept(card, "the loss", fabs(ours.loss - theirs.loss) / fmax(theirs.loss, 1),
                  OUTPUT_LIMIT, &card->agreement.loss, error) &&
           compare_gradients(cohort, ours.gradient, theirs.gradient, error) &&
           accept(card, "the weights' change",
                  length_of(ours.weights, theirs.weights, count) / change, CHANGE_LIMIT,
                  &card->agreement.change, error);
}

static void take_from_twin(mx_card_cohort *cohort, mx_trained what, float *weights) {
    mx_trainer_export(cohort->twin->trainer, what, &cohort->twin_graph);
    mx_card_pack(&cohort->network.layout, &cohort->twin_graph, weights);
}

static bool step_on_cpu(mx_card_cohort *cohort, int member, const mx_step *step,
                        step_result *result, mx_error *error) {
    cohort->twin_course = cohort->settings.courses[member];
    if (!mx_card_fetch(&cohort->base, member, error) || !mx_cpu.step(cohort->twin, step, error) ||
        !mx_cpu.take_losses(cohort->twin, &result->loss, error))
        return false;
    result->loss /= step->count;
    take_from_twin(cohort, MX_TRAINED_GRADIENT, result->gradient);
    take_from_twin(cohort, MX_TRAINED_WEIGHTS, result->weights);
    return true;
}

static bool step_on_card(mx_card_cohort *cohort, int member, const mx_step *steps,
                         step_result *result, mx_error *error) {
    mx_link *link = &cohort->card->link;
    mx_fold_state state = {0};
    mx_card_start_lessons(cohort, steps);
    mx_link_download(link, &state, &cohort->network.learning.states[member], sizeof state);
    result->loss = state.loss;
    mx_card_download(cohort, MX_TRAINED_GRADIENT, member, result->gradient);
    mx_card_download(cohort, MX_TRAINED_WEIGHTS, member, result->weights);
    return mx_link_check(link, error);
}

/* It takes the last member, whose place is the likeliest to be wrong. */
bool mx_take_checked_step(mx_card_cohort *cohort, const mx_step *steps, mx_error *error) {
    int member = cohort->base.count - 1;
    while (member > 0 && steps[member].count == 0) member--;
    const size_t count = (size_t)cohort->network.layout.weights_size;
    float *before = mx_allocate(count, 5 * sizeof(float), error);
    if (!before) return false;
    step_result ours = {.gradient = before + count, .weights = before + 2 * count};
    step_result theirs = {.gradient = before + 3 * count, .weights = before + 4 * count};
    mx_card_download(cohort, MX_TRAINED_WEIGHTS, member, before);
    const bool ok = step_on_cpu(cohort, member, &steps[member], &theirs, error) &&
                    step_on_card(cohort, member, steps, &ours, error) &&
                    compare_steps(cohort, before, ours, theirs, error);
    mx_free(before);
    const mx_card_agreement *found = &cohort->card->agreement;
    if (ok && found->steps == 1)
        mx_note("The first step is within %.2f %% of the CPU's in loss, %.1f %% in gradients and "
                "%.1f %% in the weights' change",
                100 * found->loss, 100 * found->gradient, 100 * found->change);
    return ok;
}

typedef struct {
    mx_view view;
    mx_network_reading reading;
} one_reading;

static mx_view give_view(void *context, int index) {
    (void)index;
    return ((const one_reading *)context)->view;
}

static void keep_reading(void *context, int index, mx_recognizer *recognizer,
                         const mx_network_reading *reading) {
    (void)index, (void)recognizer;
    ((one_reading *)context)->reading = *reading;
}

bool mx_check_reading(mx_card *card, const mx_reading_order *order,
                      const mx_network_reading *reading, mx_error *error) {
    one_reading cpu = {.view = order->view(order->context, 0)};
    const mx_parallel alone = {0};
    const mx_reading_order first = {order->model, order->augmentation, &alone,      1,
                                    &cpu,         give_view,           keep_reading};
    if (!mx_cpu.read(NULL, &first, error)) return false;
    const mx_network_reading *theirs = &cpu.reading;
    const double difference =
        hypot(length_of(reading->features, theirs->features, MX_FEATURE_COUNT),
              length_of(reading->logits, theirs->logits, MX_MAX_LOGITS));
    const double size = hypot(length_of(theirs->features, NULL, MX_FEATURE_COUNT),
                              length_of(theirs->logits, NULL, MX_MAX_LOGITS));
    card->agreement.readings++;
    return accept(card, "a clip's features", difference / (size + LEAST_SIZE), OUTPUT_LIMIT,
                  &card->agreement.features, error);
}
