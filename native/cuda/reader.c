/* Reads features on a card. Each pass of each view is a sample of one fold. */
#include "cuda/driver.h"

#include "base/memory.h"
#include "base/scalar.h"

typedef struct {
    mx_card *card;
    const mx_reading_order *order;
    mx_recognizer *recognizer;
    mx_idsscnn_nodes nodes;
    mx_pass passes[MX_MOST_PASSES];
    int pass_count;
    float *weights;
    mx_chunk *outputs;            /* of one node, for a batch */
    mx_network_reading *readings; /* for a batch */
} reading_job;

void mx_card_drop_reader(mx_card *card) {
    mx_card_network_close(&card->reader);
    mx_graph_free(&card->reader_shape);
    card->reader_wish = 0;
}

/* A card that is short of memory gets smaller batches. */
static bool open_reader(mx_card *card, const mx_graph *graph, int wish, mx_error *error) {
    mx_card_drop_reader(card);
    mx_card_network *network = &card->reader;
    const size_t room = mx_link_room(&card->link);
    if (!mx_card_layout_make(graph, MX_LEARNS_NOTHING, wish, &network->layout, error)) return false;
    int *batch = &network->layout.max_batch;
    while (*batch / 2 >= MX_MOST_PASSES && mx_card_network_bytes(network, &card->link, 1) > room)
        *batch /= 2;
    if (!mx_card_network_open(network, &card->link, 1, error) ||
        !mx_graph_copy(graph, MX_WEIGHTS_F16, &card->reader_shape, error))
        return false;
    card->reader_wish = wish;
    return true;
}

/* Adds each pass's share of a node's values to the readings, from `offset` bytes into each. */
static void gather_outputs(const reading_job *job, int node, size_t offset, int views) {
    const mx_card_tensor *tensor = &job->card->reader.layout.nodes[node].tensor;
    const int samples = views * job->pass_count, chunks = tensor->size.value;
    mx_link_download(&job->card->link, job->outputs, tensor->values,
                     (size_t)samples * (size_t)chunks * sizeof(mx_chunk));
    for (int sample = 0; sample < samples; sample++) {
        const mx_weights values = {MX_WEIGHTS_F16, tensor->channels,
                                   &job->outputs[(ptrdiff_t)sample * chunks]};
        float *sums = (float *)((char *)&job->readings[sample / job->pass_count] + offset);
        for (int i = 0; i < values.count; i++)
            sums[i] += job->passes[sample % job->pass_count].share * mx_weights_get(&values, i);
    }
}

static bool read_batch(const reading_job *job, int first, int views, mx_error *error) {
    const mx_card_network *network = &job->card->reader;
    network->steps[0].count = views * job->pass_count;
    mx_card_lesson *lesson = network->lessons;
    for (int i = 0; i < views; i++) {
        const mx_view view =
            mx_card_view(job->card, job->order->view(job->order->context, first + i));
        job->readings[i] = (mx_network_reading){0};
        for (const mx_pass *pass = job->passes; pass < job->passes + job->pass_count; pass++)
            *lesson++ = (mx_card_lesson){.lesson.view = view,
                                         .is_mirrored = pass->mirrored,
                                         .hides_appearance = !pass->with_appearance};
    }
    mx_card_start_step(network);
    gather_outputs(job, job->nodes.features, offsetof(mx_network_reading, features), views);
    gather_outputs(job, job->nodes.logits, offsetof(mx_network_reading, logits), views);
    return mx_link_check(network->link, error);
}

static bool read_all(const reading_job *job, mx_error *error) {
    mx_card *card = job->card;
    const mx_reading_order *order = job->order;
    const mx_graph *graph = &order->model->graph;
    const int wish = mx_min_int(order->count * job->pass_count, MX_MAX_CARD_BATCH);
    const bool is_new = card->reader_wish < wish || !mx_graphs_match(&card->reader_shape, graph);
    if (is_new && !open_reader(card, graph, wish, error)) return false;

    const mx_card_network *network = &card->reader;
    const mx_training_course course = {.augmentation = order->augmentation};
    mx_link_upload(&card->link, network->batch.courses, &course, sizeof course);
    mx_link_upload(&card->link, network->learning.weights, job->weights,
                   (size_t)network->layout.weights_size * sizeof(float));
    mx_card_round_weights(network);
    const int most = network->batch.max_batch / job->pass_count;
    for (int first = 0; first < order->count; first += most) {
        const int views = mx_min_int(most, order->count - first);
        if (!read_batch(job, first, views, error) ||
            (is_new && first == 0 && !mx_check_reading(card, order, job->readings, error)))
            return false;
        for (int i = 0; i < views; i++)
            order->take(order->context, first + i, job->recognizer, &job->readings[i]);
    }
    return true;
}

/* All that can be done while another thread has the card. */
static bool prepare_job(reading_job *job, mx_error *error) {
    const mx_model *model = job->order->model;
    if (!mx_recognizer_open(model, mx_best_simd(), &job->recognizer, error)) return false;
    job->nodes = mx_idsscnn_find_nodes(&model->graph);
    /* For a view without appearance, the passes with it are the same as those without. */
    job->pass_count = mx_recognizer_passes(job->recognizer, true, job->passes);
    const int widest = mx_max_int(MX_FEATURE_COUNT, MX_MAX_LOGITS);
    job->outputs = mx_allocate(MX_MAX_CARD_BATCH,
                               (size_t)mx_blocks_for(widest, MX_CHUNK) * sizeof(mx_chunk), error);
    job->readings = mx_allocate(MX_MAX_CARD_BATCH, sizeof *job->readings, error);
    mx_card_layout layout;
    if (mx_card_layout_make(&model->graph, MX_LEARNS_NOTHING, 1, &layout, error))
        job->weights = mx_allocate((size_t)layout.weights_size, sizeof(float), error);
    if (job->weights) mx_card_pack(&layout, &model->graph, job->weights);
    mx_card_layout_free(&layout);
    return job->outputs && job->readings && job->weights;
}

static bool read_in_turn(const reading_job *job, mx_error *error) {
#if MX_HAS_THREADS
    pthread_mutex_lock(&job->card->reader_lock);
#endif
    const bool ok = read_all(job, error);
    if (!ok) mx_card_drop_reader(job->card); /* so that the next thread checks it again */
#if MX_HAS_THREADS
    pthread_mutex_unlock(&job->card->reader_lock);
#endif
    return ok;
}

bool mx_card_read(void *state, const mx_reading_order *order, mx_error *error) {
    if (order->count == 0) return true;
    reading_job job = {.card = state, .order = order};
    const bool ok = prepare_job(&job, error) && read_in_turn(&job, error);
    mx_recognizer_close(job.recognizer);
    mx_free(job.weights);
    mx_free(job.outputs);
    mx_free(job.readings);
    return ok;
}
