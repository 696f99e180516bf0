/* Flow and magnification of whole pictures, for JavaScript (src/motion.ts). */
#include "module.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "io/upright.h"
#include "motion/estimator.h"
#include "motion/evm.h"

#include <math.h>

/* Its first frame sets its size. */
typedef struct {
    mx_size size;
    mx_sampler *sampler;
    mx_plane planes[MX_RGB];
    mx_estimator estimator;
    mx_evm *evm;
    void *output;
} motion_job;

MX_EXPORT(int, job_width, const motion_job *job) { return job->size.width; }
MX_EXPORT(int, job_height, const motion_job *job) { return job->size.height; }

MX_EXPORT(void, close_job, motion_job *job) {
    if (!job) return;
    mx_sampler_close(job->sampler);
    for (int channel = 0; channel < MX_RGB; channel++) mx_plane_free(&job->planes[channel]);
    mx_estimator_close(&job->estimator);
    mx_evm_close(job->evm);
    mx_free(job->output);
    mx_free(job);
}

static motion_job *keep_if(bool ok, motion_job *job) {
    if (ok) return job;
    close_job(job);
    return NULL;
}

static motion_job *open_job(mx_channels channels, size_t output_pixel_bytes) {
    if (!mx_frame_check(&module_frame, &module_error)) return NULL;
    motion_job *job = mx_allocate(1, sizeof *job, &module_error);
    if (!job) return NULL;
    mx_size size = job->size = mx_frame_upright_size(&module_frame);
    job->output =
        mx_allocate((size_t)size.width * (size_t)size.height, output_pixel_bytes, &module_error);
    bool ok = job->output && mx_sampler_open(mx_best_simd(), &job->sampler, &module_error);
    for (int channel = 0; ok && channel < (int)channels; channel++)
        ok = mx_plane_allocate(&job->planes[channel], size.width, size.height, &module_error);
    return keep_if(ok, job);
}

static bool take_frame(const motion_job *job, mx_channels channels) {
    return mx_frame_check(&module_frame, &module_error) &&
           mx_upright_planes(job->sampler, &module_frame, channels, job->planes, &module_error);
}

static void take_number(float given, float *setting) {
    if (!isnan(given)) *setting = given;
}

/* The clamp keeps the conversion defined; no setting's range comes near it. */
static void take_count(float given, int *setting) {
    if (!isnan(given)) *setting = (int)mx_clamp(given, -1e9F, 1e9F);
}

/* From the described frame. Farneback's settings follow the method; NaN keeps a default. */
MX_EXPORT(motion_job *, start_flow, mx_flow_method method, float scale, float levels, float window,
          float iterations, float neighbourhood, float sigma) {
    motion_job *job = open_job(MX_GREY, 2 * sizeof(float));
    if (!job) return NULL;
    mx_estimator_settings settings = mx_default_estimator_settings(method);
    take_number(scale, &settings.farneback.scale);
    take_count(levels, &settings.farneback.levels);
    take_count(window, &settings.farneback.window);
    take_count(iterations, &settings.farneback.iterations);
    take_count(neighbourhood, &settings.farneback.neighbourhood);
    take_number(sigma, &settings.farneback.sigma);
    bool ok = mx_estimator_open(&settings, job->size, &job->estimator, &module_error) &&
              take_frame(job, MX_GREY);
    if (ok) mx_estimator_set_first(&job->estimator, job->planes);
    return keep_if(ok, job);
}

/* To the described frame. Gives all of u, then all of v. */
MX_EXPORT(const float *, solve_flow, const motion_job *job) {
    if (!take_frame(job, MX_GREY)) return NULL;
    int width = job->size.width, height = job->size.height;
    float *u = job->output, *v = u + (ptrdiff_t)width * height;
    mx_flow flow = {mx_plane_over(u, width, height), mx_plane_over(v, width, height)};
    mx_estimator_solve(&job->estimator, job->planes, &flow);
    return u;
}

/* For frames of the described one's size. A setting that is NaN keeps its default. */
MX_EXPORT(motion_job *, open_magnifier, float factor, float low_hz, float high_hz) {
    motion_job *job = open_job(MX_RGB, 4);
    if (!job) return NULL;
    mx_evm_settings settings = mx_default_evm_settings(job->size.width, job->size.height, MX_RGB);
    take_number(factor, &settings.factor);
    take_number(low_hz, &settings.low_hz);
    take_number(high_hz, &settings.high_hz);
    return keep_if(mx_evm_open(&settings, &job->evm, &module_error), job);
}

/* Gives the described frame magnified, in RGBA. */
MX_EXPORT(const uint8_t *, magnify_frame, const motion_job *job, double ms) {
    if (!isfinite(ms)) {
        mx_fail(&module_error, MX_ERROR_ARGUMENT,
                "expected a frame with a timestamp; give each an `ms`, or the call an `fps`");
        return NULL;
    }
    if (!take_frame(job, MX_RGB)) return NULL;
    mx_evm_push(job->evm, job->planes, ms);
    mx_evm_render(job->evm, job->planes, job->planes);
    mx_pack_rgba(job->planes, job->output);
    return job->output;
}
