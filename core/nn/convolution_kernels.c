/* Convolutions, forward. They are matrix products that read the input's windows through tables of
 * offsets, instead of copying them into a matrix. */
#include "base/scalar.h"
#include "nn/selected.h"

/* A tile's sums stay in registers. Twelve of them keep two multiply-add units busy; without a fused
 * multiply-add, products need registers too, and eight sums are all that fit in sixteen. */
#if defined(MX_BUILD_VECTOR) && (defined(MX_HAS_AVX2) || defined(MX_HAS_NEON))
enum { TILE_ROWS = 6 };
#else
enum { TILE_ROWS = 4 };
#endif
enum { TILE_VECTORS = 2, TILE_COLUMNS = TILE_VECTORS * MX_LANES };

/* The output channels of one pixel that are summed at once where zeros are skipped. */
enum { SPARSE_VECTORS = 8, SPARSE_COLUMNS = SPARSE_VECTORS * MX_LANES };

/* Some consecutive pixels of the output. */
typedef struct {
    int pixels, depth;
    const float *in, *residual, *kernel, *bias, *slopes;
    float *out;
    const int *windows, *residual_pixels, *out_pixels;
    const int *taps;           /* NULL for 0, 1, 2, .. */
    int width, residual_width; /* channels, in whole vectors */
    mx_activation activation;
} strip;

static strip strip_of(const mx_call *call, const mx_layer *layer, int first, int pixels) {
    const float *kernel = call->weights + layer->packing.at;
    return (strip){
        .pixels = pixels,
        .depth = layer->packing.depth,
        .in = call->a.data,
        .residual = call->b.data,
        .kernel = kernel,
        .bias = kernel + mx_packing_kernel_size(&layer->packing),
        .slopes = call->weights + layer->slopes_at,
        .out = call->out.data,
        .windows = layer->offsets.windows + first,
        .residual_pixels = layer->offsets.residual + first,
        .out_pixels = layer->offsets.pixels + first,
        .taps = layer->offsets.taps,
        .width = layer->layout.pixel,
        .residual_width = call->b.data ? call->b.layout->pixel : 0,
        .activation = layer->activation,
    };
}

typedef struct {
    int rows[TILE_ROWS];
    int column, vectors;
    mx_vec sums[TILE_ROWS][TILE_VECTORS];
} tile;

SPECIALISED void start_tile(const strip *job, tile *part) {
    for (int v = 0; v < part->vectors; v++) {
        int column = part->column + v * MX_LANES;
        mx_vec bias = vec_load(job->bias + column);
        for (int r = 0; r < TILE_ROWS; r++) part->sums[r][v] = bias;
        if (column >= job->residual_width) continue;
        for (int r = 0; r < TILE_ROWS; r++)
            part->sums[r][v] = vec_add(
                bias, vec_load(job->residual + job->residual_pixels[part->rows[r]] + column));
    }
}

SPECIALISED void add_tap(tile *part, const float *const *windows, ptrdiff_t tap, const float *row) {
    mx_vec weights[TILE_VECTORS];
    for (ptrdiff_t v = 0; v < part->vectors; v++) weights[v] = vec_load(row + v * MX_LANES);
    for (int r = 0; r < TILE_ROWS; r++) {
        mx_vec value = vec_splat(windows[r][tap]);
        for (int v = 0; v < part->vectors; v++)
            part->sums[r][v] = vec_fma(value, weights[v], part->sums[r][v]);
    }
}

SPECIALISED void store_tile(const strip *job, const tile *part, mx_activation activation) {
    mx_vec slopes[TILE_VECTORS];
    float *out[TILE_ROWS];
    for (int v = 0; v < part->vectors; v++)
        slopes[v] = vec_slopes(activation, job->slopes, part->column + v * MX_LANES);
    for (int r = 0; r < TILE_ROWS; r++)
        out[r] = job->out + job->out_pixels[part->rows[r]] + part->column;
    for (int r = 0; r < TILE_ROWS; r++)
        for (ptrdiff_t v = 0; v < part->vectors; v++)
            vec_store(out[r] + v * MX_LANES, vec_activate(part->sums[r][v], activation, slopes[v]));
}

/* A tile that hangs over the last pixel repeats it, and stores the same values twice. */
SPECIALISED void multiply_tile(const strip *job, int row, int column, int vectors, bool whole) {
    tile part = {.column = column, .vectors = vectors};
    ptrdiff_t lane = column % MX_PANEL;
    const float *windows[TILE_ROWS], *panel = job->kernel + (column - lane) * job->depth + lane;
    for (int r = 0; r < TILE_ROWS; r++)
        part.rows[r] = whole ? row + r : mx_min_int(row + r, job->pixels - 1);
    start_tile(job, &part);
    for (int r = 0; r < TILE_ROWS; r++) windows[r] = job->in + job->windows[part.rows[r]];

    if (job->taps)
        for (ptrdiff_t k = 0; k < job->depth; k++)
            add_tap(&part, windows, job->taps[k], panel + k * MX_PANEL);
    else
        for (ptrdiff_t k = 0; k < job->depth; k++) add_tap(&part, windows, k, panel + k * MX_PANEL);

    if (job->activation == MX_LINEAR)
        store_tile(job, &part, MX_LINEAR);
    else if (job->activation == MX_RELU)
        store_tile(job, &part, MX_RELU);
    else
        store_tile(job, &part, MX_PRELU);
}

static void multiply(const strip *job) {
    for (int column = 0; column < job->width; column += TILE_COLUMNS) {
        int row = 0;
        if (job->width - column < TILE_COLUMNS) {
            for (; row < job->pixels; row += TILE_ROWS) multiply_tile(job, row, column, 1, false);
            return;
        }
        for (; row + TILE_ROWS <= job->pixels; row += TILE_ROWS)
            multiply_tile(job, row, column, TILE_VECTORS, true);
        if (row < job->pixels) multiply_tile(job, row, column, TILE_VECTORS, false);
    }
}

/* Copies up to 64 values of each window, from tap `first` on, and notes those that are not zero. */
static void gather_windows(const strip *job, int first, float *values, uint64_t *nonzero) {
    const int *taps = job->taps + first;
    int count = mx_min_int(SELECTABLE, job->depth - first);
    for (int i = 0; i < job->pixels; i++, values += SELECTABLE) {
        const float *window = job->in + job->windows[i];
        uint64_t bits = 0;
        for (int k = 0; k < count; k += MX_LANES) {
            mx_vec value = vec_load(window + taps[k]);
            vec_store(values + k, value);
            bits |= nonzero_bits(value) << k;
        }
        nonzero[i] = bits;
    }
}

static void multiply_sparse(const strip *job, float *scratch) {
    uint64_t nonzero[MX_STRIP_PIXELS];
    for (int first = 0; first < job->depth; first += SELECTABLE) {
        gather_windows(job, first, scratch, nonzero);
        mx_activation activation = first + SELECTABLE < job->depth ? MX_LINEAR : job->activation;
        for (ptrdiff_t column = 0; column < job->width; column += SPARSE_COLUMNS) {
            selection from = {scratch,
                              job->kernel + column * job->depth + (ptrdiff_t)first * MX_PANEL, 1,
                              MX_PANEL, (ptrdiff_t)job->depth * MX_PANEL};
            for (int i = 0; i < job->pixels; i++, from.factors += SELECTABLE) {
                float *out = job->out + job->out_pixels[i] + column;
                const float *start = first == 0 ? job->bias + column : out;
                mx_vec sums[SPARSE_VECTORS];
                for (ptrdiff_t v = 0; v < SPARSE_VECTORS; v++)
                    sums[v] = vec_load(start + v * MX_LANES);
                add_selected(from, nonzero[i], SPARSE_VECTORS, sums);
                for (ptrdiff_t v = 0; v < SPARSE_VECTORS; v++)
                    vec_store(out + v * MX_LANES, vec_activate(sums[v], activation, vec_zero()));
            }
        }
    }
}

static bool can_skip_zeros(const mx_call *call) {
    const mx_layer *layer = call->layer;
    return layer->reads_rectified && !layer->depthwise && !call->b.data &&
           layer->activation != MX_PRELU && layer->layout.pixel % SPARSE_COLUMNS == 0 &&
           call->a.layout->shape.channels % MX_LANES == 0;
}

static void filter_channels(const strip *job) {
    ptrdiff_t width = job->width;
    for (int pixel = 0; pixel < job->pixels; pixel += TILE_ROWS) {
        const float *windows[TILE_ROWS];
        float *out[TILE_ROWS];
        for (int r = 0; r < TILE_ROWS; r++) {
            windows[r] = job->in + job->windows[mx_min_int(pixel + r, job->pixels - 1)];
            out[r] = job->out + job->out_pixels[mx_min_int(pixel + r, job->pixels - 1)];
        }
        for (ptrdiff_t c = 0; c < width; c += MX_LANES) {
            mx_vec sums[TILE_ROWS];
            for (int r = 0; r < TILE_ROWS; r++) sums[r] = vec_load(job->bias + c);
            for (ptrdiff_t k = 0; k < job->depth; k++) {
                mx_vec weight = vec_load(job->kernel + k * width + c);
                ptrdiff_t tap = job->taps[k] + c;
                for (int r = 0; r < TILE_ROWS; r++)
                    sums[r] = vec_fma(vec_load(windows[r] + tap), weight, sums[r]);
            }
            for (int r = 0; r < TILE_ROWS; r++) vec_store(out[r] + c, sums[r]);
        }
    }
}

static void depthwise(const mx_call *call) {
    strip job = strip_of(call, call->layer, 0, mx_layout_pixel_count(call->out.layout));
    filter_channels(&job);
}

static void convolve(const mx_call *call) {
    const mx_layer *layer = call->layer;
    int pixels = mx_layout_pixel_count(&layer->layout);
    for (int first = 0; first < pixels; first += MX_STRIP_PIXELS) {
        strip job = strip_of(call, layer, first, mx_min_int(MX_STRIP_PIXELS, pixels - first));
        if (can_skip_zeros(call)) {
            multiply_sparse(&job, call->scratch);
            continue;
        }
        if (layer->depthwise) {
            strip filter = strip_of(call, layer->depthwise, first, job.pixels);
            job.in = filter.out = call->scratch;
            job.windows = filter.out_pixels = layer->offsets.windows;
            filter_channels(&filter);
        }
        if (layer->window.height * layer->window.width == 1) job.taps = NULL;
        multiply(&job);
    }
}

const mx_convolution_kernels MX_KERNELS(mx_convolution_kernels) = {{
    [MX_OP_CONVOLUTION] = {.forward = convolve},
    [MX_OP_DEPTHWISE] = {.forward = depthwise},
}};
