#define MX_UNFUSED
#include "image/image_kernels.h"

#include "base/scalar.h"
#include "image/bilinear.h"

enum { BLOCK = 64 };

/* Whole numbers of 16 bits fill a vector twice as well, and compilers vectorise this loop. */
static void sum_tall_columns(mx_byte_rows bytes, int count, float *restrict sums) {
    for (int x = 0; x < count; x += BLOCK) {
        int left = mx_min_int(x, count - BLOCK);
        uint16_t block[BLOCK] = {0};
        for (int y = 0; y < bytes.rows; y++) {
            const uint8_t *row = bytes.first + (ptrdiff_t)y * bytes.stride + left;
            for (int i = 0; i < BLOCK; i++) block[i] = (uint16_t)(block[i] + row[i]);
        }
        for (int i = 0; i < BLOCK; i++) sums[left + i] = block[i];
    }
}

static void sum_columns(mx_byte_rows bytes, int count, float *sums) {
    if (bytes.rows > 2 && bytes.rows <= UINT16_MAX / UINT8_MAX && count >= BLOCK) {
        sum_tall_columns(bytes, count, sums);
        return;
    }
    int x = 0;
    for (; x + 2 * MX_LANES <= count; x += 2 * MX_LANES) {
        mx_vec left = vec_zero(), right = vec_zero();
        const uint8_t *column = bytes.first + x;
        for (int y = 0; y < bytes.rows; y++) {
            const uint8_t *row = column + (ptrdiff_t)y * bytes.stride;
            left = vec_add(left, vec_load_bytes(row));
            right = vec_add(right, vec_load_bytes(row + MX_LANES));
        }
        vec_store(sums + x, left);
        vec_store(sums + x + MX_LANES, right);
    }
    for (; x < count; x++) {
        int sum = 0;
        for (int y = 0; y < bytes.rows; y++) sum += bytes.first[(ptrdiff_t)y * bytes.stride + x];
        sums[x] = (float)sum;
    }
}

static mx_vec evens_at(const float *values) {
    return vec_evens(vec_load(values), vec_load(values + MX_LANES));
}

/* The sums of one vector of runs. It may read a vector past the last of them. */
static inline mx_vec sum_lane_runs(const float *values, int step, int factor) {
    int run = step * factor;
    if (run == 1) return vec_load(values);
    if (run == 2)
        return factor == 1 ? evens_at(values) : vec_add(evens_at(values), evens_at(values + 1));
    int32_t offsets[MX_LANES];
    for (int lane = 0; lane < MX_LANES; lane++) offsets[lane] = lane * run;
    mx_vec sum = vec_zero(), left, right;
    for (int k = 0; k < factor; k++) {
        vec_gather_pairs(values + (ptrdiff_t)k * step, offsets, &left, &right);
        sum = vec_add(sum, left);
        if (step == 1 && ++k < factor) sum = vec_add(sum, right);
    }
    return sum;
}

static void sum_runs(const float *values, int step, int factor, int count, float gain, float offset,
                     float *out) {
    ptrdiff_t run = (ptrdiff_t)step * factor;
    int i = 0;
    for (; i + MX_LANES < count; i += MX_LANES) {
        mx_vec sums = sum_lane_runs(values + i * run, step, factor);
        vec_store(out + i, vec_fma(sums, vec_splat(gain), vec_splat(offset)));
    }
    for (; i < count; i++) {
        float sum = 0;
        for (int k = 0; k < factor; k++) sum += values[i * run + (ptrdiff_t)k * step];
        out[i] = sum * gain + offset;
    }
}

static void shrink(const mx_plane *from, const mx_plane *to, float *scratch) {
    int factor = from->width / to->width;
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < from->width; x += MX_LANES) {
            mx_vec sum = vec_zero();
            for (int row = y * factor; row < (y + 1) * factor; row++)
                sum = vec_add(sum, vec_load_some(mx_plane_row(from, row) + x, from->width - x));
            vec_store_some(scratch + x, sum, from->width - x);
        }
        sum_runs(scratch, 1, factor, to->width, 1 / (float)(factor * factor), 0,
                 mx_plane_row(to, y));
    }
}

static void divide(const mx_plane *plane, const mx_plane *divisor, float bias, float gain) {
    for (int y = 0; y < plane->height; y++) {
        float *row = mx_plane_row(plane, y);
        for (int x = 0; x < plane->width; x += MX_LANES) {
            int count = plane->width - x;
            mx_vec above = vec_add(vec_load_some(row + x, count), vec_splat(bias));
            mx_vec below =
                vec_add(vec_load_some(mx_plane_row(divisor, y) + x, count), vec_splat(bias));
            vec_store_some(row + x, vec_div(vec_mul(above, vec_splat(gain)), below), count);
        }
    }
}

static float blur_at(float before, float middle, float after, float side) {
    return (before + after) * side + middle * (1 - 2 * side);
}

/* `out` is none of the others, so the last vector may overlap the one before it. */
static void blur_line(const float *before, const float *middle, const float *after, float side,
                      int count, float *out) {
    if (count < MX_LANES) {
        for (int x = 0; x < count; x++) out[x] = blur_at(before[x], middle[x], after[x], side);
        return;
    }
    mx_vec outer = vec_splat(side), inner = vec_splat(1 - 2 * side);
    for (int next = 0; next < count; next += MX_LANES) {
        int x = mx_min_int(next, count - MX_LANES);
        mx_vec sides = vec_add(vec_load(before + x), vec_load(after + x));
        vec_store(out + x, vec_fma(sides, outer, vec_mul(vec_load(middle + x), inner)));
    }
}

static void blur_across(const float *line, float side, int count, float *out) {
    int last = count - 1, inward = count > 1;
    out[0] = blur_at(line[0], line[0], line[inward], side);
    out[last] = blur_at(line[last - inward], line[last], line[last], side);
    if (count > 2) blur_line(line, line + 1, line + 2, side, count - 2, out + 1);
}

/* A row is overwritten only after the next has been blurred downward, which still needs it. */
static void blur(const mx_plane *plane, float side, float *scratch) {
    int width = plane->width, last = plane->height - 1;
    float *lines[2] = {scratch, scratch + width};
    for (int y = 0; y <= last + 1; y++) {
        float *above = mx_plane_row(plane, mx_max_int(y - 1, 0));
        if (y <= last)
            blur_line(above, mx_plane_row(plane, y), mx_plane_row(plane, mx_min_int(y + 1, last)),
                      side, width, lines[y % 2]);
        if (y > 0) blur_across(lines[(y - 1) % 2], side, width, above);
    }
}

/* A run of pixels is located before any is read, so that no read waits for its address. */
static void warp(const mx_plane *from, mx_affine out_to_from, const mx_plane *out) {
    enum { RUN = 128 };
    const mx_plane source = *from, to = *out;
    mx_vec step_x = vec_splat(out_to_from.xx), step_y = vec_splat(out_to_from.yx);
    places run[RUN / MX_LANES];
    for (int y = 0; y < to.height; y++) {
        mx_point start = mx_affine_apply(out_to_from, (mx_point){0.5F, (float)y + 0.5F});
        mx_vec start_x = vec_splat(start.x - 0.5F), start_y = vec_splat(start.y - 0.5F);
        float *row = mx_plane_row(&to, y);
        for (int first = 0; first < to.width; first += RUN) {
            int end = mx_min_int(first + RUN, to.width);
            mx_vec steps = vec_add(vec_iota(), vec_splat((float)first));
            for (int x = first, i = 0; x < end; x += MX_LANES, i++) {
                locate(&source, vec_fma(steps, step_x, start_x), vec_fma(steps, step_y, start_y),
                       &run[i]);
                steps = vec_add(steps, vec_splat(MX_LANES));
            }
            for (int x = first, i = 0; x < end; x += MX_LANES, i++)
                vec_store_some(row + x, interpolate(&source, &run[i]), end - x);
        }
    }
}

static void chain(const mx_plane *so_far, const mx_plane *next) {
    for (int y = 0; y < so_far->height; y++) {
        float *us = mx_plane_row(&so_far[0], y), *vs = mx_plane_row(&so_far[1], y);
        for (int x = 0; x < so_far->width; x += MX_LANES) {
            int count = so_far->width - x;
            mx_vec u = vec_load_some(us + x, count), v = vec_load_some(vs + x, count);
            mx_vec to_x = vec_add(vec_add(vec_iota(), vec_splat((float)x)), u);
            mx_vec to_y = vec_add(vec_splat((float)y), v);
            places at;
            locate(next, to_x, to_y, &at);
            vec_store_some(us + x, vec_add(u, interpolate(&next[0], &at)), count);
            vec_store_some(vs + x, vec_add(v, interpolate(&next[1], &at)), count);
        }
    }
}

static void map_colours(const mx_plane *planes, const mx_colour_map *map) {
    for (int y = 0; y < planes->height; y++) {
        for (int x = 0; x < planes->width; x += MX_LANES) {
            int count = planes->width - x;
            mx_vec in[3];
            for (int c = 0; c < 3; c++)
                in[c] = vec_load_some(mx_plane_row(&planes[c], y) + x, count);
            for (int c = 0; c < 3; c++) {
                mx_vec sum = vec_splat(map->mix[c][3]);
                for (int k = 0; k < 3; k++) sum = vec_fma(in[k], vec_splat(map->mix[c][k]), sum);
                vec_store_some(mx_plane_row(&planes[c], y) + x,
                               vec_clamp(sum, vec_zero(), vec_splat(255)), count);
            }
        }
    }
}

const mx_image_kernels MX_KERNELS(mx_image_kernels) = {
    .sum_columns = sum_columns,
    .sum_runs = sum_runs,
    .shrink = shrink,
    .divide = divide,
    .blur = blur,
    .warp = warp,
    .chain = chain,
    .map_colours = map_colours,
};
