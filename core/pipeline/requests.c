#include "pipeline/requests.h"

#include "base/memory.h"
#include "pipeline/backbone_input.h"

#include <string.h>

typedef struct waiting_event {
    struct waiting_event *next;
    mx_event event;
    mx_backbone_image image;
    bool has_evidence;
    mx_evidence evidence[];
} waiting_event;

struct mx_requests {
    const mx_backbones *backbones;
    mx_simd simd;
    waiting_event *oldest, *newest;
    /* These are the oldest event's. */
    int answers;
    bool has_input;
    float *input, *features;
};

bool mx_requests_open(const mx_model *model, mx_simd simd, mx_requests **requests,
                      mx_error *error) {
    mx_requests *self = mx_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->backbones = &model->backbones;
    self->simd = simd;
    self->input = mx_allocate(mx_largest_backbone_input(self->backbones), sizeof(float), error);
    self->features =
        mx_allocate((size_t)mx_backbones_feature_count(self->backbones), sizeof(float), error);
    if (!self->input || !self->features) {
        mx_requests_close(self);
        return false;
    }
    *requests = self;
    return true;
}

static void drop_oldest(mx_requests *requests) {
    waiting_event *dropped = requests->oldest;
    requests->oldest = dropped->next;
    requests->answers = 0;
    requests->has_input = false;
    mx_free(dropped);
}

void mx_requests_clear(mx_requests *requests) {
    while (requests->oldest) drop_oldest(requests);
}

void mx_requests_close(mx_requests *requests) {
    if (!requests) return;
    mx_requests_clear(requests);
    mx_free(requests->input);
    mx_free(requests->features);
    mx_free(requests);
}

bool mx_requests_add(mx_requests *requests, mx_event event, const mx_observation *observation,
                     const mx_evidence *evidence, mx_error *error) {
    waiting_event *added = mx_allocate(1, sizeof *added + (evidence ? sizeof *evidence : 0), error);
    if (!added) return false;
    added->event = event;
    mx_backbone_paint(observation, requests->simd, &added->image);
    added->has_evidence = evidence != NULL;
    if (evidence) *added->evidence = *evidence;
    *(requests->oldest ? &requests->newest->next : &requests->oldest) = added;
    requests->newest = added;
    return true;
}

bool mx_requests_next(mx_requests *requests, mx_request *request) {
    if (!requests->oldest) return false;
    if (!requests->has_input)
        mx_backbone_input(&requests->backbones->items[requests->answers], &requests->oldest->image,
                          0, requests->simd, requests->input);
    requests->has_input = true;
    *request = (mx_request){requests->answers, requests->input};
    return true;
}

bool mx_requests_answer(mx_requests *requests, const float *features, size_t count,
                        mx_recognizer *recognizer, mx_results *results, mx_error *error) {
    const mx_backbone *items = requests->backbones->items;
    if (!mx_backbone_check_features(&items[requests->answers], features, count, error))
        return false;
    float *place = requests->features;
    for (int i = 0; i < requests->answers; i++) place += items[i].feature_count;
    memcpy(place, features, count * sizeof *features);
    if (requests->answers + 1 < requests->backbones->count) {
        requests->answers++;
        requests->has_input = false;
        return true;
    }
    const waiting_event *answered = requests->oldest;
    mx_recognition recognition;
    mx_recognize_features(recognizer, requests->features, &recognition);
    if (!mx_results_add_event(results, answered->event, &recognition,
                              answered->has_evidence ? answered->evidence : NULL, error))
        return false;
    drop_oldest(requests);
    return true;
}
