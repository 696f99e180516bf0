/* Augments clips and makes the network's inputs of them, a block for each view. */
#ifndef MX_CUDA_KERNELS_VIEWS_H
#define MX_CUDA_KERNELS_VIEWS_H

#include "cuda/kernels/tensors.h"

MX_PORTABLE void store_input(const float *input, mx_chunk *pixels) {
    MX_TOGETHER(i, MX_CROP_PIXELS) {
        const octet values = {{input[3 * i], input[3 * i + 1], input[3 * i + 2]}};
        pixels[i] = round_chunk(values);
    }
}

MX_PORTABLE void make_view(const mx_view_arguments *given, int fold, int sample) {
    const int slot = fold * given->batch.max_batch + sample;
    const ptrdiff_t start = (ptrdiff_t)slot * MX_CROP_PIXELS;
    const mx_card_lesson *order = &given->batch.lessons[slot];
    mx_view_scratch *own = &given->scratch[mx_block_x()];
    mx_view view = order->lesson.view;
    const mx_observation *seen = mx_augment(
        &own->augmenter, &given->batch.courses[fold].augmentation, view.clip, &view.random);
    const bool shows = seen->has_appearance && !order->hides_appearance;
    MX_TOGETHER(once, 1) {
        given->batch.attendance[fold].shows[sample] = shows;
    }
    if (given->flow) {
        mx_flow_input(seen, &own->scratch, own->input);
        if (order->is_mirrored) mx_mirror_flow_input(own->input);
        store_input(own->input, given->flow + start);
    }
    if (given->appearance && shows) {
        mx_appearance_input(seen, own->input);
        if (order->is_mirrored) mx_mirror_appearance_input(own->input);
        store_input(own->input, given->appearance + start);
    }
}

/* There are only as many blocks as run at once, so that their scratch memory is used again. */
MX_INLINE void make_views(const mx_view_arguments *given) {
    const mx_card_batch *batch = &given->batch;
    for (int turn = mx_block_x(); turn < batch->folds * batch->max_batch; turn += mx_blocks_x()) {
        const int fold = turn % batch->folds, sample = turn / batch->folds;
        if (sample < batch->steps[fold].count) make_view(given, fold, sample);
    }
}

/* A thread for each sample lists it if it shows appearance, and the first also counts them. */
MX_INLINE void take_attendance(const mx_card_batch *batch) {
    mx_attendance *attendance = &batch->attendance[mx_fold()];
    const int sample = mx_thread(), count = batch->steps[mx_fold()].count;
    int before = 0, all = 0;
    for (int other = 0; other < count; other++) {
        before += other < sample && attendance->shows[other];
        all += attendance->shows[other];
    }
    if (sample < count && attendance->shows[sample]) attendance->samples[before] = sample;
    if (sample == 0) attendance->count = all;
}

#endif
