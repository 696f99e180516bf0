#include "simulate/studio.h"

#include "base/memory.h"
#include "face/finder.h"
#include "io/image.h"
#include "io/landmark_file.h"
#include "io/video_writer.h"
#include "simulate/camera.h"
#include "simulate/draw.h"
#include "system/output.h"

struct sim_studio {
    mx_search *search;
    sim_camera *camera;
    sim_scene scene;
    sim_look look;
    mx_output sheet; /* of landmarks; closed for a recording */
    mx_affine mistake;
    sim_portrait portrait;
    sim_pose pose;
};

bool sim_studio_open(const sim_rig *rig, const mx_finder *finder, sim_studio **studio,
                     mx_error *error) {
    sim_studio *made = mx_allocate(1, sizeof *made, error);
    if (!made) return false;
    made->scene = (sim_scene){.rig = rig, .portrait = &made->portrait};
    made->camera = sim_camera_open(error);
    if (!made->camera || !mx_search_open(finder, mx_best_simd(), &made->search, error)) {
        sim_studio_close(made);
        return false;
    }
    *studio = made;
    return true;
}

void sim_studio_close(sim_studio *studio) {
    if (!studio) return;
    mx_search_close(studio->search);
    mx_free(studio->camera);
    mx_free(studio);
}

static bool fit(sim_studio *studio, const mx_frame *photograph, const char *path, mx_error *error) {
    mx_mesh mesh = {0};
    if (!mx_search_follow(studio->search, photograph, &mesh, error)) return false;
    if (!mx_mesh_has_face(&mesh))
        return mx_fail(error, MX_ERROR_NO_FACE, "%s: found no face", path);
    mx_point landmarks[SIM_LANDMARKS];
    sim_landmarks_of_mesh(&mesh, landmarks);
    return sim_portrait_fit(&studio->portrait, studio->scene.rig, photograph, landmarks, error);
}

bool sim_studio_seat(sim_studio *studio, const char *photograph, mx_random random,
                     mx_error *error) {
    mx_frame frame = {0};
    bool ok = mx_image_read(photograph, &frame, error) && fit(studio, &frame, photograph, error);
    mx_image_free(&frame);
    if (ok) sim_portrait_wrinkle(&studio->portrait, &random);
    return ok;
}

/* Landmarks are as wrong as a finder's or a user's, so crops come tight and loose. */
static mx_affine draw_mistake(const sim_look *look, mx_random *random) {
    static const float SIZE_SPREAD = 0.04F, SHIFT_SPREAD_CM = 0.15F;
    float size = sim_draw_factor(random, SIZE_SPREAD);
    float spread = SHIFT_SPREAD_CM * mx_affine_scale(look->cm_to_frame);
    float centring = (1 - size) * (float)look->side / 2;
    mx_affine mistake = mx_affine_scaling(size, size);
    mistake.x0 = centring + spread * mx_random_normal(random);
    mistake.y0 = centring + spread * mx_random_normal(random);
    return mistake;
}

/* Also notes the frame's landmarks, if there is a sheet for them. */
static mx_frame shoot(sim_studio *studio, int64_t number, double ms) {
    sim_pose_take(&studio->pose, &studio->scene, ms);
    if (studio->sheet.stream) {
        mx_point landmarks[SIM_LANDMARKS];
        sim_pose_landmarks(&studio->pose, &studio->scene, landmarks);
        for (int i = 0; i < SIM_LANDMARKS; i++)
            landmarks[i] = mx_affine_apply(studio->mistake, landmarks[i]);
        mx_landmark_file_write_row(studio->sheet.stream, number, landmarks, SIM_LANDMARKS);
    }
    return sim_camera_shoot(studio->camera, &studio->look, &studio->pose, &studio->portrait, ms);
}

/* Onset and apex. */
static bool write_pair(sim_studio *studio, const char *folder, mx_error *error) {
    bool ok = mx_folder_create(folder, error);
    for (int number = 0; ok && number < 2; number++) {
        char path[MX_MAX_PATH];
        mx_frame frame =
            shoot(studio, number, number * studio->scene.script->cues[0].timing.apex_ms);
        ok = mx_path_format(path, error, "%s/%d.jpg", folder, number) &&
             mx_image_write(path, &frame, error);
    }
    return ok;
}

static bool write_video(sim_studio *studio, const sim_take *take, const char *path,
                        mx_error *error) {
    mx_video_settings settings = {
        .quantiser = take->quantiser, .fps = take->fps, .faithful = !take->calm};
    mx_video_writer *writer = NULL;
    bool ok = mx_video_writer_open(path, &settings, &writer, error);
    for (int64_t number = 0; ok && number < take->frames; number++) {
        mx_frame frame = shoot(studio, number, (double)number * 1000 / take->fps);
        ok = mx_video_writer_push(writer, &frame, error);
    }
    ok = ok && mx_video_writer_finish(writer, error);
    mx_video_writer_close(writer);
    return ok;
}

bool sim_studio_film(sim_studio *studio, const sim_take *take, const char *folder,
                     mx_error *error) {
    mx_random random = mx_random_stream(take->look_seed, 0);
    studio->look = sim_draw_look(&random, &studio->portrait, take->framing);
    studio->scene.script = &take->script;
    studio->scene.cm_to_frame = studio->look.cm_to_frame;
    sim_pose_forget(&studio->pose);
    char path[MX_MAX_PATH];
    if (!mx_path_format(path, error, "%s/%s", folder, take->path)) return false;
    if (take->recording) return write_video(studio, take, path, error);

    /* With its landmarks a clip is quick to read, and usable even where a finder would lose the
     * face. */
    char sheet[MX_MAX_PATH];
    if (!mx_path_format(sheet, error, "%s/%s", folder, take->landmarks) ||
        !mx_output_open(sheet, &studio->sheet, error))
        return false;
    studio->mistake = draw_mistake(&studio->look, &random);
    mx_landmark_file_write_header(studio->sheet.stream, SIM_LANDMARKS);
    bool ok = (take->fps > 0 ? write_video(studio, take, path, error)
                             : write_pair(studio, path, error)) &&
              mx_output_commit(&studio->sheet, error);
    mx_output_discard(&studio->sheet);
    return ok;
}
