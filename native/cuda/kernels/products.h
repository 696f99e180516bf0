/* Convolutions and dense layers as matrix products whose left factor is gathered as it is needed:
 *
 *              a row is           a column is         the sum is over
 *   FORWARD    an output pixel    an output channel   taps and input channels
 *   BACKWARD   an input pixel     an input channel    taps and output channels
 *   WEIGHTS    a tap and channel  an output channel   a slice of the output pixels
 */
#ifndef MX_CUDA_KERNELS_PRODUCTS_H
#define MX_CUDA_KERNELS_PRODUCTS_H

#include "cuda/kernels/tiles.h"

typedef enum { FORWARD, BACKWARD, WEIGHTS } product_kind;
enum { LEFT_DUTIES = TILE_THREADS / TILE_DEPTH, NO_ROW = -1 };
/* Rows that no window reaches: of a pixel or tap past the last, and of the bias. */
enum { FAR_OUTSIDE = -(1 << 20), BIAS_ROW = FAR_OUTSIDE - 1 };

/* A block's work. Its first two fields are constants in each kernel. */
typedef struct {
    product_kind kind;
    int columns;
    const mx_product_arguments *given;
    const mx_card_tensor *source, *target;
    const mx_chunk *gathered, *right; /* the factors, in this fold */
    mx_sweep sweep;
    roster present;
    int pixels, tap_chunks; /* in all samples; of all taps */
    int rows, first_row, first_chunk;
    int slice, first_term, terms;
} product;

MX_INLINE product product_of(const mx_product_arguments *given, product_kind kind, int columns) {
    product work;
    work.kind = kind;
    work.columns = columns;
    work.given = given;
    work.source = kind == BACKWARD ? &given->out : &given->in;
    work.target = kind == BACKWARD ? &given->in : &given->out;
    work.gathered = (kind == BACKWARD ? given->out.gradients : given->in.values) +
                    fold_start(&given->batch, work.source);
    work.right = kind == WEIGHTS
                     ? given->out.gradients + fold_start(&given->batch, &given->out)
                     : given->rounded + (ptrdiff_t)mx_fold() * (given->weights_size / MX_CHUNK);
    MX_HOLD(work.gathered);
    MX_HOLD(work.right);
    /* Blocks that read the same pixels are neighbours, so that they meet in the cache. */
    const int sweeps = kind == BACKWARD ? given->sweep_count : 1;
    work.sweep = given->sweeps[mx_block_x() % sweeps];
    work.first_row = mx_block_x() / sweeps * MX_TILE_ROWS;
    work.present = roster_of(&given->batch, given->out.needs_appearance);
    work.pixels = work.present.count * work.sweep.places.value;
    work.tap_chunks = work.sweep.y.taps * work.sweep.x.taps * work.source->chunks.value;
    work.rows = kind == WEIGHTS ? (work.tap_chunks + 1) * MX_CHUNK : work.pixels;

    const int across = (work.target->chunks.value * MX_CHUNK + columns - 1) / columns;
    work.slice = kind == WEIGHTS ? mx_block_y() / across : 0;
    work.first_chunk = (mx_block_y() - work.slice * across) * (columns / MX_CHUNK);
    work.first_term = work.slice * MX_SLICE_PIXELS;
    work.terms = kind == WEIGHTS ? mx_min_int(work.pixels - work.first_term, MX_SLICE_PIXELS)
                                 : work.tap_chunks * MX_CHUNK;
    return work;
}

/* ---- Gathering. A chunk of the source is at the sum of a pixel's spot and a tap's. ---- */

typedef struct {
    int offset, y, x;
} spot;

typedef struct {
    spot source;
    int target; /* chunks into the fold's target; NO_ROW past the last pixel */
} pixel_spots;

typedef struct {
    spot source;
    int kernel_tap, chunk;
} tap_spots;

MX_INLINE spot source_spot(const product *work, int y, int x, int offset) {
    const spot place = {(y * work->source->width + x) * work->source->chunks.value + offset, y, x};
    return place;
}

MX_INLINE pixel_spots find_pixel(const product *work, int pixel) {
    pixel_spots found = {{0, FAR_OUTSIDE, 0}, NO_ROW};
    if (pixel >= work->pixels) return found;
    const mx_axis *y = &work->sweep.y, *x = &work->sweep.x;
    const mx_card_tensor *target = work->target;
    const quotient listed = divide(pixel, work->sweep.places);
    const quotient place = divide(listed.rest, work->sweep.places_across);
    const int sample = sample_on(work->present, listed.whole);
    found.source =
        source_spot(work, y->origin + place.whole * y->stride, x->origin + place.rest * x->stride,
                    sample * work->source->size.value);
    const int target_pixel =
        work->kind != BACKWARD ? listed.rest
                               : (y->first_target + place.whole * y->target_step) * target->width +
                                     x->first_target + place.rest * x->target_step;
    found.target = sample * target->size.value + target_pixel * target->chunks.value;
    return found;
}

MX_INLINE tap_spots find_tap(const product *work, int tap_chunk) {
    const mx_axis *y = &work->sweep.y, *x = &work->sweep.x;
    const quotient chunk = divide(tap_chunk, work->source->chunks);
    const quotient tap = divide(chunk.whole, work->sweep.taps_across);
    tap_spots found = {
        source_spot(work, tap.whole * y->tap_step, tap.rest * x->tap_step, chunk.rest),
        (y->first_tap + tap.whole * y->tap_skip) * work->given->kernel_width + x->first_tap +
            tap.rest * x->tap_skip,
        chunk.rest};
    if (tap_chunk >= work->tap_chunks) found.source.y = FAR_OUTSIDE;
    if (work->kind == WEIGHTS && tap_chunk == work->tap_chunks) found.source.y = BIAS_ROW;
    return found;
}

MX_INLINE void copy_chunk(mx_chunk *to, const mx_chunk *from, int offset, bool is_there) {
    mx_start_copy(to, from + (is_there ? (uint32_t)offset : 0), is_there);
}

MX_INLINE bool is_inside(const product *work, spot pixel, spot tap) {
    return (unsigned)(pixel.y + tap.y) < (unsigned)work->source->height &&
           (unsigned)(pixel.x + tap.x) < (unsigned)work->source->width;
}

/* The spots of a thread's duties that are the same in every stage. */
typedef struct {
    spot of[LEFT_DUTIES];
} fixed_spots;

MX_INLINE fixed_spots find_fixed_spots(const product *work, duty own) {
    fixed_spots fixed;
    MX_UNROLL
    for (int nth = 0; nth < LEFT_DUTIES; nth++)
        fixed.of[nth] =
            work->kind == WEIGHTS
                ? find_tap(work, work->first_row / MX_CHUNK + own.part + DEPTH_CHUNKS * nth).source
                : find_pixel(work, work->first_row + own.line + TILE_DEPTH * nth).source;
    return fixed;
}

/* One term of all the tile's columns, which lie together from `offset` on. */
MX_INLINE void fetch_columns(const product *work, panel right, duty own, int offset,
                             bool is_there) {
    MX_UNROLL
    for (int nth = 0; nth < work->columns / TILE_DEPTH; nth++) {
        const int chunk = work->first_chunk + own.part + DEPTH_CHUNKS * nth;
        copy_chunk(duty_chunk(right, own, nth), work->right, offset + chunk,
                   is_there && chunk < work->target->chunks.value);
    }
}

MX_INLINE void fetch_taps(const product *work, const fixed_spots *pixels, duty own, int term,
                          panel left, panel right) {
    const tap_spots tap = find_tap(work, term / MX_CHUNK + own.part);
    MX_UNROLL
    for (int nth = 0; nth < LEFT_DUTIES; nth++)
        copy_chunk(duty_chunk(left, own, nth), work->gathered,
                   pixels->of[nth].offset + tap.source.offset,
                   is_inside(work, pixels->of[nth], tap.source));
    const int out_chunks = work->given->out.chunks.value;
    if (work->kind == FORWARD) {
        fetch_columns(work, right, own, (term + own.line) * out_chunks,
                      term + own.line < work->terms);
        return;
    }
    const int in_channels = work->target->chunks.value * MX_CHUNK;
    MX_UNROLL
    for (int nth = 0; nth < work->columns / TILE_DEPTH; nth++) {
        const int channel = work->first_chunk * MX_CHUNK + own.line + TILE_DEPTH * nth;
        copy_chunk(duty_chunk(right, own, nth), work->right,
                   (tap.kernel_tap * in_channels + channel) * out_chunks + tap.chunk,
                   tap.source.y != FAR_OUTSIDE && channel < in_channels);
    }
}

MX_INLINE void fetch_pixels(const product *work, const fixed_spots *taps, duty own, int term,
                            panel left, panel right) {
    const pixel_spots pixel = find_pixel(work, work->first_term + term + own.line);
    MX_UNROLL
    for (int nth = 0; nth < LEFT_DUTIES; nth++)
        if (taps->of[nth].y != BIAS_ROW)
            copy_chunk(duty_chunk(left, own, nth), work->gathered,
                       pixel.source.offset + taps->of[nth].offset,
                       is_inside(work, pixel.source, taps->of[nth]));
    fetch_columns(work, right, own, pixel.target, pixel.target != NO_ROW);
}

/* ---- The sums ---- */

MX_INLINE panel panel_of(const product *work, mx_chunk *stages, int stage, bool is_right) {
    const panel factor = {
        stages + (stage * STAGE_CHUNKS(work->columns) + is_right * PANEL_CHUNKS(MX_TILE_ROWS)),
        is_right ? work->columns : MX_TILE_ROWS,
        is_right ? work->kind != BACKWARD : work->kind == WEIGHTS};
    return factor;
}

/* The bias is the weight of a 1 that follows the last tap, and that no copy overwrites. */
MX_INLINE void put_down_ones(const product *work, const fixed_spots *taps, duty own,
                             mx_chunk *stages) {
    const octet one = {{1}};
    MX_UNROLL
    for (int nth = 0; nth < LEFT_DUTIES; nth++) {
        if (taps->of[nth].y != BIAS_ROW) continue;
        for (int stage = 0; stage < STAGES; stage++)
            *duty_chunk(panel_of(work, stages, stage, false), own, nth) = round_chunk(one);
    }
}

MX_INLINE void add_up_terms(const product *work, mx_chunk *stages, warp_sums *sums) {
    fixed_spots fixed[MX_LANE_COPIES];
    MX_EACH_LANE(lane) {
        fixed[MX_OWN(lane)] = find_fixed_spots(work, duty_of(lane));
        if (work->kind == WEIGHTS) put_down_ones(work, &fixed[MX_OWN(lane)], duty_of(lane), stages);
    }
    const bool has_rows = work->first_row + WARP_ROWS * mx_warp_number() < work->rows;
    const int lead = (STAGES - 1) * TILE_DEPTH;
    for (int term = 0, filled = 0; term < work->terms + lead; term += TILE_DEPTH) {
        /* After these, the oldest stage has arrived, and no warp still reads the one to fill. */
        mx_await_earlier_copies();
        mx_barrier();
        const panel left = panel_of(work, stages, filled, false);
        const panel right = panel_of(work, stages, filled, true);
        MX_EACH_LANE(lane) {
            if (term < work->terms && work->kind == WEIGHTS)
                fetch_pixels(work, &fixed[MX_OWN(lane)], duty_of(lane), term, left, right);
            else if (term < work->terms)
                fetch_taps(work, &fixed[MX_OWN(lane)], duty_of(lane), term, left, right);
        }
        mx_commit_copies();
        filled = filled == STAGES - 1 ? 0 : filled + 1;
        if (term >= lead && has_rows)
            multiply_stage(panel_of(work, stages, filled, false),
                           panel_of(work, stages, filled, true), sums);
    }
}

/* ---- Results. A thread stores one column of chunks, in every so many rows. ---- */

typedef struct {
    int chunk, first_row, row_step, count;
} result_duty;

MX_INLINE void store_values(const product *work, mx_chunk *stages, const int *targets,
                            result_duty own) {
    const mx_product_arguments *given = work->given;
    const int chunk = work->first_chunk + own.chunk;
    const octet bias =
        ((const octet *)(given->bias + (ptrdiff_t)mx_fold() * given->weights_size))[chunk];
    mx_chunk *values = given->out.values + fold_start(&given->batch, &given->out) + chunk;
    MX_UNROLL
    for (int nth = 0; nth < own.count; nth++) {
        const int row = own.first_row + nth * own.row_step;
        octet sums = *finished_chunk(stages, work->columns, row, own.chunk);
        EACH_OF_EIGHT(i) {
            sums.of[i] += bias.of[i];
            if (given->out.relu && sums.of[i] < 0) sums.of[i] = 0;
        }
        if (targets[row] != NO_ROW) values[targets[row]] = round_chunk(sums);
    }
}

MX_INLINE void store_gradients(const product *work, mx_chunk *stages, const int *targets,
                               result_duty own) {
    const mx_card_tensor *in = work->target;
    const ptrdiff_t start = fold_start(&work->given->batch, in) + work->first_chunk + own.chunk;
    prior before[MX_WIDE_TILE / MX_CHUNK] = {{{{0}}, {{0}}}};
    MX_UNROLL
    for (int nth = 0; nth < own.count; nth++) {
        const int target = targets[own.first_row + nth * own.row_step];
        if (target != NO_ROW) before[nth] = read_prior(in, start + target);
    }
    MX_UNROLL
    for (int nth = 0; nth < own.count; nth++) {
        const int row = own.first_row + nth * own.row_step;
        if (targets[row] != NO_ROW)
            write_gradient(in, start + targets[row], before[nth],
                           *finished_chunk(stages, work->columns, row, own.chunk));
    }
}

MX_INLINE void store_partials(const product *work, mx_chunk *stages, result_duty own) {
    const mx_product_arguments *given = work->given;
    const int chunks = given->out.chunks.value;
    octet *partials = (octet *)(given->partials + (ptrdiff_t)mx_fold() * given->partials_size) +
                      ((work->slice * work->rows + work->first_row) * chunks + work->first_chunk);
    MX_UNROLL
    for (int nth = 0; nth < own.count; nth++) {
        const int row = own.first_row + nth * own.row_step;
        if (work->first_row + row < work->rows)
            partials[row * chunks + own.chunk] =
                *finished_chunk(stages, work->columns, row, own.chunk);
    }
}

MX_INLINE void store_results(const product *work, mx_chunk *stages, const int *targets,
                             int thread) {
    const int chunks = work->columns / MX_CHUNK;
    const result_duty own = {thread % chunks, thread / chunks, TILE_THREADS / chunks, chunks};
    if (work->first_chunk + own.chunk >= work->target->chunks.value) return;
    if (work->kind == FORWARD) store_values(work, stages, targets, own);
    if (work->kind == BACKWARD) store_gradients(work, stages, targets, own);
    if (work->kind == WEIGHTS) store_partials(work, stages, own);
}

MX_INLINE void run_product(const mx_product_arguments *given, product_kind kind, int columns,
                           mx_chunk *stages) {
    MX_TEAM_ARRAY(int, targets, MX_TILE_ROWS);
    const product work = product_of(given, kind, columns);
    if (kind == WEIGHTS ? work.terms <= 0 : work.first_row >= work.rows) return;
    warp_sums sums = {{{{{{{0}}}}}}};
    add_up_terms(&work, stages, &sums);
    mx_barrier();
    put_down_sums(&sums, stages, columns);
    MX_EACH_LANE(lane) {
        const int row = WARP_ROWS * mx_warp_number() + lane;
        if (kind != WEIGHTS) targets[row] = find_pixel(&work, work.first_row + row).target;
    }
    mx_barrier();
    MX_EACH_LANE(lane) {
        store_results(&work, stages, targets, 32 * mx_warp_number() + lane);
    }
}

#define PRODUCT_KERNEL(name, kind, columns)                                                        \
    MX_INLINE void name(const mx_product_arguments *given) {                                       \
        MX_TEAM_ARRAY(mx_chunk, stages, STAGES * STAGE_CHUNKS(columns));                           \
        run_product(given, kind, columns, stages);                                                 \
    }

PRODUCT_KERNEL(convolve_narrow, FORWARD, MX_NARROW_TILE)
PRODUCT_KERNEL(convolve_wide, FORWARD, MX_WIDE_TILE)
PRODUCT_KERNEL(convolve_back_narrow, BACKWARD, MX_NARROW_TILE)
PRODUCT_KERNEL(convolve_back_wide, BACKWARD, MX_WIDE_TILE)
PRODUCT_KERNEL(correlate_narrow, WEIGHTS, MX_NARROW_TILE)
PRODUCT_KERNEL(correlate_wide, WEIGHTS, MX_WIDE_TILE)

#endif
