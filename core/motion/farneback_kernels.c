#define MX_UNFUSED
#include "motion/farneback_kernels.h"

#include "base/scalar.h"
#include "image/bilinear.h"

#include <math.h>
#include <stdlib.h>

/* This many pixels are located before any is read, so that no read waits for its address. */
enum { RUN = 128 };

static float *line_of(const mx_farneback_scratch *scratch, int index) {
    return mx_plane_row(&scratch->lines, index) + scratch->margin;
}

static void repeat_ends(float *line, int width, int radius) {
    mx_vec left = vec_splat(line[0]), right = vec_splat(line[width - 1]);
    for (int k = 0; k < radius; k += MX_LANES) {
        vec_store(line - MX_LANES - k, left);
        vec_store(line + width + k, right);
    }
}

/* ---- The pyramid ---- */

static int mirrored(int index, int count) {
    index = abs(index);
    return index < count ? index : mx_max_int(2 * (count - 1) - index, 0);
}

static float tap_at(mx_taps taps, int offset) {
    return abs(offset) <= taps.radius ? taps.weights[abs(offset)] : 0;
}

static void add_row(const float *row, float weight, int width, float *line) {
    int x = 0;
    for (; x + MX_LANES <= width; x += MX_LANES)
        vec_store(line + x, vec_fma(vec_load(row + x), vec_splat(weight), vec_load(line + x)));
    for (; x < width; x++) line[x] += row[x] * weight;
}

static void blur_line(float *line, int width, mx_taps taps, float *out) {
    for (int k = 1; k <= taps.radius; k++) {
        line[-k] = line[k];
        line[width - 1 + k] = line[width - 1 - k];
    }
    for (int x = 0; x < width; x += MX_LANES) {
        mx_vec sum = vec_mul(vec_load(line + x), vec_splat(taps.weights[0]));
        for (int k = 1; k <= taps.radius; k++)
            sum = vec_fma(vec_add(vec_load(line + x - k), vec_load(line + x + k)),
                          vec_splat(taps.weights[k]), sum);
        vec_store(out + x, sum);
    }
}

/* Only the rows that are kept get blurred, by the blur and the interpolation as one filter. */
static void blur_rows(const mx_plane *from, mx_taps taps, const mx_plane *to,
                      const mx_farneback_scratch *scratch) {
    float *line = line_of(scratch, 0);
    for (int y = 0; y < to->height; y++) {
        double place = (y + 0.5) * from->height / to->height - 0.5;
        int above = (int)place;
        float share = (float)(place - above);
        memset(line, 0, (size_t)from->width * sizeof *line);
        for (int k = -taps.radius; k <= taps.radius + (share > 0); k++)
            add_row(mx_plane_row(from, mirrored(above + k, from->height)),
                    tap_at(taps, k) * (1 - share) + tap_at(taps, k - 1) * share, from->width, line);
        blur_line(line, from->width, taps, mx_plane_row(to, y));
    }
}

static void resize_across(const float *row, const places *run, int count, mx_vec gain,
                          mx_vec *out) {
    for (int i = 0; i < count; i++) {
        mx_vec left, right;
        vec_gather_pairs(row, run[i].offsets, &left, &right);
        out[i] = vec_mul(vec_mix(left, right, run[i].across), gain);
    }
}

/* Each row of `from` is resized across only once, however many rows of `to` lie beside it. */
static void resize_run(const mx_plane *from, const places *run, int count, float gain,
                       const mx_plane *to) {
    mx_vec rows[2][RUN / MX_LANES];
    int next = 0;
    for (int y = 0; y < to->height; y++) {
        double place = fmax((y + 0.5) * from->height / to->height - 0.5, 0);
        int above = (int)place;
        for (next = mx_max_int(next, above); next <= above + 1; next++)
            resize_across(mx_plane_row(from, mx_min_int(next, from->height - 1)), run, count,
                          vec_splat(gain), rows[next & 1]);
        mx_vec share = vec_splat((float)(place - above));
        float *out = mx_plane_row(to, y);
        for (ptrdiff_t i = 0; i < count; i++)
            vec_store(out + i * MX_LANES,
                      vec_mix(rows[above & 1][i], rows[(above + 1) & 1][i], share));
    }
}

static void resize(const mx_plane *from, float gain, const mx_plane *to) {
    const float ratio = (float)from->width / (float)to->width;
    for (int start = 0; start < to->width; start += RUN) {
        places run[RUN / MX_LANES];
        int count = 0;
        for (int x = start; x < mx_min_int(start + RUN, to->width); x += MX_LANES) {
            mx_vec centres = vec_add(vec_iota(), vec_splat((float)x + 0.5F));
            locate(from, vec_fma(centres, vec_splat(ratio), vec_splat(-0.5F)), vec_zero(),
                   &run[count++]);
        }
        mx_plane part = *to;
        part.data += start;
        resize_run(from, run, count, gain, &part);
    }
}

/* ---- Polynomial expansion ---- */

typedef struct {
    float *mean, *slope, *curve;
} filtered_lines;

static void expand_down(const mx_plane *picture, int y, const mx_expansion_taps *taps,
                        filtered_lines lines) {
    const int radius = taps->radius, width = picture->width;
    const float *above[MX_FARNEBACK_MAX_NEIGHBOURHOOD + 1],
        *below[MX_FARNEBACK_MAX_NEIGHBOURHOOD + 1];
    const float *middle = mx_plane_row(picture, y);
    for (int k = 1; k <= radius; k++) {
        above[k] = mx_plane_row(picture, mx_max_int(y - k, 0));
        below[k] = mx_plane_row(picture, mx_min_int(y + k, picture->height - 1));
    }
    for (int x = 0; x < width; x += MX_LANES) {
        mx_vec mean = vec_mul(vec_load(middle + x), vec_splat(taps->mean[0])), slope = vec_zero();
        mx_vec curve = vec_mul(vec_load(middle + x), vec_splat(taps->curve[0]));
        for (int k = 1; k <= radius; k++) {
            mx_vec before = vec_load(above[k] + x), after = vec_load(below[k] + x);
            mean = vec_fma(vec_add(after, before), vec_splat(taps->mean[k]), mean);
            slope = vec_fma(vec_sub(after, before), vec_splat(taps->slope[k]), slope);
            curve = vec_fma(vec_add(after, before), vec_splat(taps->curve[k]), curve);
        }
        vec_store(lines.mean + x, mean);
        vec_store(lines.slope + x, slope);
        vec_store(lines.curve + x, curve);
    }
    repeat_ends(lines.mean, width, radius);
    repeat_ends(lines.slope, width, radius);
    repeat_ends(lines.curve, width, radius);
}

static void expand_across(filtered_lines lines, const mx_expansion_taps *taps,
                          const mx_expansion *expansion, int y) {
    const int radius = taps->radius, width = expansion->of->width;
    float *out[MX_COEFFICIENTS];
    for (int c = 0; c < MX_COEFFICIENTS; c++) out[c] = mx_plane_row(&expansion->of[c], y);
    for (int x = 0; x < width; x += MX_LANES) {
        const float *means = lines.mean + x, *slopes = lines.slope + x, *curves = lines.curve + x;
        mx_vec bx = vec_zero(), axy = vec_zero();
        mx_vec by = vec_mul(vec_load(slopes), vec_splat(taps->mean[0]));
        mx_vec axx = vec_mul(vec_load(means), vec_splat(taps->curve[0]));
        mx_vec ayy = vec_mul(vec_load(curves), vec_splat(taps->mean[0]));
        for (int k = 1; k <= radius; k++) {
            mx_vec mean = vec_splat(taps->mean[k]), slope = vec_splat(taps->slope[k]);
            mx_vec before = vec_load(means - k), after = vec_load(means + k);
            bx = vec_fma(vec_sub(after, before), slope, bx);
            axx = vec_fma(vec_add(after, before), vec_splat(taps->curve[k]), axx);
            before = vec_load(slopes - k), after = vec_load(slopes + k);
            by = vec_fma(vec_add(after, before), mean, by);
            axy = vec_fma(vec_sub(after, before), slope, axy);
            ayy = vec_fma(vec_add(vec_load(curves + k), vec_load(curves - k)), mean, ayy);
        }
        vec_store(out[MX_B_X] + x, bx);
        vec_store(out[MX_B_Y] + x, by);
        vec_store(out[MX_A_XX] + x, axx);
        vec_store(out[MX_A_YY] + x, ayy);
        vec_store(out[MX_A_XY] + x, axy);
    }
}

static void expand(const mx_plane *picture, const mx_expansion_taps *taps,
                   const mx_expansion *expansion, const mx_farneback_scratch *scratch) {
    filtered_lines lines = {line_of(scratch, 0), line_of(scratch, 1), line_of(scratch, 2)};
    for (int y = 0; y < picture->height; y++) {
        expand_down(picture, y, taps, lines);
        expand_across(lines, taps, expansion, y);
    }
}

/* ---- Each pixel's equations ---- */

/* The normal equations G d = h, where G is A'A and h is A' times the change of b. */
enum { G_XX, G_XY, G_YY, H_X, H_Y, TERMS };
_Static_assert((int)TERMS == (int)MX_COEFFICIENTS, "mx_farneback_lines counts on this");

/* Where a vector of pixels has gone. */
typedef struct {
    places at;
    mx_vec weight; /* of their equations */
    mx_vec seen;   /* the same, or 0 if they have left the picture */
} landing;

static inline bool lie_in_a_row(const int32_t *offsets) {
    int32_t strays = 0;
    for (int lane = 0; lane < MX_LANES; lane++) strays |= offsets[lane] - offsets[0] - lane;
    return strays == 0;
}

/* Flow is smooth, so neighbours mostly stay neighbours, and need no gathering. */
static inline void sample(const mx_expansion *from, const places *at,
                          mx_vec values[MX_COEFFICIENTS]) {
    if (!lie_in_a_row(at->offsets)) {
        for (int c = 0; c < MX_COEFFICIENTS; c++) values[c] = interpolate(&from->of[c], at);
        return;
    }
    for (int c = 0; c < MX_COEFFICIENTS; c++) {
        const float *top = from->of[c].data + at->offsets[0], *bottom = top + from->of->stride;
        values[c] = vec_mix(vec_mix(vec_load(top), vec_load(top + 1), at->across),
                            vec_mix(vec_load(bottom), vec_load(bottom + 1), at->across), at->down);
    }
}

/* Rises from the edge to 1 inside the rim; 0 past the edge. */
static inline mx_vec certainty(mx_vec position, int side, int rim_px) {
    mx_vec inside_px =
        vec_min(vec_add(position, vec_splat(1)), vec_sub(vec_splat((float)side), position));
    return vec_clamp(vec_mul(inside_px, vec_splat(1 / ((float)rim_px + 1))), vec_zero(),
                     vec_splat(1));
}

static inline mx_vec past_edge(mx_vec position, int side) {
    return vec_sub(vec_abs(vec_sub(position, vec_splat(((float)side - 1) / 2))),
                   vec_splat((float)side / 2));
}

static inline void land(const mx_farneback_step *step, int x, int y, mx_vec weight,
                        landing *landed) {
    const mx_plane *u = &step->flow.u, *v = &step->flow.v;
    mx_vec columns = vec_add(vec_iota(), vec_splat((float)x)), row = vec_splat((float)y);
    mx_vec to_x = vec_add(columns, vec_load(mx_plane_row(u, y) + x));
    mx_vec to_y = vec_add(row, vec_load(mx_plane_row(v, y) + x));
    locate(u, to_x, to_y, &landed->at);
    landed->weight = weight;
    mx_vec outside_px = vec_max(past_edge(to_x, u->width), past_edge(to_y, u->height));
    landed->seen = vec_select(vec_less(outside_px, vec_zero()), landed->weight, vec_zero());
}

static inline void equations(const mx_farneback_step *step, ptrdiff_t i, const landing *landed,
                             mx_vec terms[TERMS]) {
    mx_vec u = vec_load(step->flow.u.data + i), v = vec_load(step->flow.v.data + i);
    mx_vec there[MX_COEFFICIENTS], weight = landed->weight, seen = landed->seen;
    sample(step->second, &landed->at, there);
    const mx_plane *here = step->first->of;
    mx_vec xx = vec_mul(vec_add(vec_load(here[MX_A_XX].data + i), there[MX_A_XX]), weight);
    mx_vec yy = vec_mul(vec_add(vec_load(here[MX_A_YY].data + i), there[MX_A_YY]), weight);
    mx_vec xy = vec_mul(vec_add(vec_load(here[MX_A_XY].data + i), there[MX_A_XY]), weight);
    /* A pixel that has left the picture votes for the flow that it has. */
    mx_vec bx = vec_mul(vec_sub(vec_load(here[MX_B_X].data + i), there[MX_B_X]), seen);
    mx_vec by = vec_mul(vec_sub(vec_load(here[MX_B_Y].data + i), there[MX_B_Y]), seen);
    bx = vec_fma(xx, u, vec_fma(xy, v, bx));
    by = vec_fma(xy, u, vec_fma(yy, v, by));
    terms[G_XX] = vec_fma(xx, xx, vec_mul(xy, xy));
    terms[G_XY] = vec_mul(vec_add(xx, yy), xy);
    terms[G_YY] = vec_fma(yy, yy, vec_mul(xy, xy));
    terms[H_X] = vec_fma(xx, bx, vec_mul(xy, by));
    terms[H_Y] = vec_fma(xy, bx, vec_mul(yy, by));
}

/* ---- The window ---- */

/* Lines of scratch, in groups of TERMS: the columns' certainty, the sums down the window, their
 * sums in threes across, and a ring of the window's rows. In the ring, the terms of one vector of
 * pixels lie together. */
enum { CERTAINTY, COLUMN_SUMS, TRIPLES, RING };

static float *group_of(const mx_farneback_scratch *scratch, int group) {
    return line_of(scratch, group * TERMS);
}

static inline void replace(const mx_vec terms[TERMS], ptrdiff_t x, float *slot, float *sums,
                           ptrdiff_t stride) {
    for (ptrdiff_t t = 0; t < TERMS; t++) {
        float *old = slot + x * TERMS + t * MX_LANES, *sum = sums + t * stride + x;
        vec_store(sum, vec_add(vec_load(sum), vec_sub(terms[t], vec_load(old))));
        vec_store(old, terms[t]);
    }
}

/* Row `y` takes the place of the one in `slot`, there and in the sums. */
static void enter_row(const mx_farneback_step *shared, int y, float *slot,
                      const mx_farneback_scratch *scratch) {
    const mx_expansion first = *shared->first, second = *shared->second;
    const mx_farneback_step step = {&first, &second, shared->flow, 0, shared->rim_px};
    const ptrdiff_t stride = scratch->lines.stride;
    float *sums = group_of(scratch, COLUMN_SUMS);
    const float *of_columns = group_of(scratch, CERTAINTY);
    const mx_vec of_row = certainty(vec_splat((float)y), step.flow.u.height, step.rim_px);
    landing run[RUN / MX_LANES];
    for (int start = 0; start < step.flow.u.width; start += RUN) {
        int end = mx_min_int(start + RUN, step.flow.u.width);
        for (int x = start, k = 0; x < end; x += MX_LANES, k++)
            land(&step, x, y, vec_mul(vec_load(of_columns + x), of_row), &run[k]);
        for (int x = start, k = 0; x < end; x += MX_LANES, k++) {
            mx_vec terms[TERMS];
            equations(&step, (ptrdiff_t)y * step.flow.u.stride + x, &run[k], terms);
            replace(terms, x, slot, sums, stride);
        }
    }
}

/* Past the top and the bottom, the row that entered last enters again. */
static void repeat_row(const float *last, int width, float *slot,
                       const mx_farneback_scratch *scratch) {
    for (ptrdiff_t x = 0; x < width; x += MX_LANES) {
        mx_vec terms[TERMS];
        for (ptrdiff_t t = 0; t < TERMS; t++) terms[t] = vec_load(last + x * TERMS + t * MX_LANES);
        replace(terms, x, slot, group_of(scratch, COLUMN_SUMS), scratch->lines.stride);
    }
}

/* Where the picture is too flat to tell, this much determinant takes the flow to 0. */
static const float FLAT_DETERMINANT = 1e-3F;
/* Along straight stripes the determinant is rounding alone, which may be negative. */
static const float LEAST_DETERMINANT_SHARE = 1e-6F;

static inline void solve(const mx_vec sums[TERMS], mx_vec flat, float *u, float *v) {
    mx_vec diagonal = vec_mul(sums[G_XX], sums[G_YY]);
    mx_vec determinant = vec_max(vec_fms(sums[G_XY], sums[G_XY], diagonal),
                                 vec_mul(vec_abs(diagonal), vec_splat(LEAST_DETERMINANT_SHARE)));
    mx_vec inverse = vec_div(vec_splat(1), vec_add(determinant, flat));
    vec_store(u, vec_mul(vec_fms(sums[G_XY], sums[H_Y], vec_mul(sums[G_YY], sums[H_X])), inverse));
    vec_store(v, vec_mul(vec_fms(sums[G_XY], sums[H_X], vec_mul(sums[G_XX], sums[H_Y])), inverse));
}

static void solve_row(const mx_farneback_step *step, int y, const mx_farneback_scratch *scratch) {
    const int width = step->flow.u.width, radius = step->window_radius, side = 2 * radius + 1;
    const ptrdiff_t stride = scratch->lines.stride;
    float *singles = group_of(scratch, COLUMN_SUMS) - radius, *triples = group_of(scratch, TRIPLES);
    for (ptrdiff_t t = 0; t < TERMS; t++) repeat_ends(singles + radius + t * stride, width, radius);
    triples -= scratch->margin;
    for (ptrdiff_t t = 0; t < TERMS; t++)
        for (ptrdiff_t i = t * stride, end = i + width + side - 3; i < end; i += MX_LANES)
            vec_store(triples + i,
                      vec_add(vec_add(vec_load(singles + i), vec_load(singles + i + 1)),
                              vec_load(singles + i + 2)));
    float *u = mx_plane_row(&step->flow.u, y), *v = mx_plane_row(&step->flow.v, y);
    const float area = (float)(side * side);
    for (int x = 0; x < width; x += MX_LANES) {
        mx_vec sums[TERMS];
        for (ptrdiff_t t = 0; t < TERMS; t++) sums[t] = vec_load(triples + t * stride + x);
        int k = 3;
        for (; k + 3 <= side; k += 3)
            for (ptrdiff_t t = 0; t < TERMS; t++)
                sums[t] = vec_add(sums[t], vec_load(triples + t * stride + x + k));
        for (; k < side; k++)
            for (ptrdiff_t t = 0; t < TERMS; t++)
                sums[t] = vec_add(sums[t], vec_load(singles + t * stride + x + k));
        solve(sums, vec_splat(FLAT_DETERMINANT * area * area), u + x, v + x);
    }
}

/* A row's flow is replaced only after the row has entered the window, so one plane will do. */
static void run_step(const mx_farneback_step *step, const mx_farneback_scratch *scratch) {
    const int width = step->flow.u.width, height = step->flow.u.height;
    const int radius = step->window_radius, side = 2 * radius + 1;
    memset(scratch->lines.data, 0,
           (size_t)scratch->lines.stride * (size_t)mx_farneback_lines(radius) * sizeof(float));
    for (int x = 0; x < width; x += MX_LANES)
        vec_store(group_of(scratch, CERTAINTY) + x,
                  certainty(vec_add(vec_iota(), vec_splat((float)x)), width, step->rim_px));
    const float *last = NULL;
    for (int y = -radius; y < height + radius; y++) {
        float *slot = group_of(scratch, RING + (y + radius) % side);
        if (!last || (y > 0 && y < height))
            enter_row(step, mx_max_int(y, 0), slot, scratch);
        else
            repeat_row(last, width, slot, scratch);
        last = slot;
        if (y >= radius) solve_row(step, y - radius, scratch);
    }
}

const mx_farneback_kernels MX_KERNELS(mx_farneback_kernels) = {
    .blur_rows = blur_rows,
    .resize = resize,
    .expand = expand,
    .step = run_step,
};
