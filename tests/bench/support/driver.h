/* The C side of `drive` in harness.py. Whole numbers come as arguments, and floats on standard
 * input. Floats go to standard output: the results, then the time. A failure ends the program. */
#ifndef MX_TESTS_BENCH_SUPPORT_DRIVER_H
#define MX_TESTS_BENCH_SUPPORT_DRIVER_H

#include "base/memory.h"
#include "image/plane.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void require(bool condition, const char *message) {
    if (condition) return;
    (void)fprintf(stderr, "%s\n", message);
    exit(1);
}

static inline int argument(int count, char **words, int index) {
    require(index < count, "too few arguments");
    return (int)strtol(words[index], NULL, 10);
}

static inline void *new_items(size_t count, size_t item_size) {
    mx_error error;
    void *items = mx_allocate(count, item_size, &error);
    require(items != NULL, error.message);
    return items;
}

static inline float *new_floats(size_t count) { return new_items(count, sizeof(float)); }

static inline void read_into(float *values, size_t count) {
    require(count == 0 || fread(values, sizeof *values, count, stdin) == count,
            "the input ends early");
}

static inline float *read_floats(size_t count) {
    float *values = new_floats(count);
    read_into(values, count);
    return values;
}

static inline mx_plane new_plane(int width, int height) {
    mx_plane plane;
    mx_error error;
    require(mx_plane_allocate(&plane, width, height, &error), error.message);
    return plane;
}

static inline mx_plane read_plane(int width, int height) {
    mx_plane plane = new_plane(width, height);
    for (int y = 0; y < height; y++) read_into(mx_plane_row(&plane, y), (size_t)width);
    return plane;
}

static inline void write_floats(const float *values, size_t count) {
    require(fwrite(values, sizeof *values, count, stdout) == count, "cannot write the results");
}

static inline void write_plane(const mx_plane *plane) {
    for (int y = 0; y < plane->height; y++)
        write_floats(mx_plane_row(plane, y), (size_t)plane->width);
}

/* The least processor time of `repeats` runs, as `fastest` in harness.py takes it. */
static inline float fastest_ms(void (*work)(void *job), void *job, int repeats) {
    float least = INFINITY;
    for (int i = 0; i < repeats; i++) {
        clock_t start = clock();
        work(job);
        least = fminf(least, (float)(clock() - start) * 1000 / CLOCKS_PER_SEC);
    }
    return least;
}

#endif
