/* bench_evm REPEATS WIDTH HEIGHT FRAMES FPS: three planes a frame in, and the same out. */
#include "support/driver.h"

#include "motion/evm.h"

enum { CHANNELS = 3, MAX_FRAMES = 100 };

typedef struct {
    mx_evm *evm;
    int frame_count, fps;
    mx_plane frames[MAX_FRAMES][CHANNELS], magnified[MAX_FRAMES][CHANNELS];
} magnify_job;

static void magnify(void *context) {
    magnify_job *job = context;
    mx_evm_reset(job->evm);
    for (int i = 0; i < job->frame_count; i++) {
        mx_evm_push(job->evm, job->frames[i], 1000.0 * i / job->fps);
        mx_evm_render(job->evm, job->frames[i], job->magnified[i]);
    }
}

int main(int count, char **words) {
    int width = argument(count, words, 2), height = argument(count, words, 3);
    static magnify_job job;
    job.frame_count = argument(count, words, 4);
    job.fps = argument(count, words, 5);
    require(job.frame_count <= MAX_FRAMES, "too many frames");
    for (int i = 0; i < job.frame_count; i++) {
        for (int c = 0; c < CHANNELS; c++) {
            job.frames[i][c] = read_plane(width, height);
            job.magnified[i][c] = new_plane(width, height);
        }
    }
    mx_evm_settings settings = mx_default_evm_settings(width, height, CHANNELS);
    mx_error error;
    require(mx_evm_open(&settings, &job.evm, &error), error.message);

    float ms = fastest_ms(magnify, &job, argument(count, words, 1));
    for (int i = 0; i < job.frame_count; i++)
        for (int c = 0; c < CHANNELS; c++) write_plane(&job.magnified[i][c]);
    write_floats(&ms, 1);
    return 0;
}
