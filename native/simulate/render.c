/* The lattice's rows stay nearly level, so it is drawn in two passes (Catmull and Smith 1980): find
 * where each row crosses a column of pixels, then fill that column between the crossings. */
#include "simulate/render.h"

#include "base/scalar.h"

#include <math.h>

static const float WRINKLE_DARKNESS = 0.4F;

static inline sim_vertex mix_vertices(const sim_vertex *from, const sim_vertex *to, float share) {
    sim_vertex mixed;
    for (int i = 0; i < SIM_ATTRIBUTES; i++)
        mixed.a[i] = from->a[i] + share * (to->a[i] - from->a[i]);
    return mixed;
}

static inline sim_texel mix_texels(sim_texel from, sim_texel to, float share) {
    return (sim_texel){from.c + share * (to.c - from.c)};
}

static inline sim_texel sample(const sim_portrait *portrait, float u, float v) {
    u = mx_clamp(u - 0.5F, 0, SIM_TEXTURE_SIDE - 1.001F);
    v = mx_clamp(v - 0.5F, 0, SIM_TEXTURE_SIDE - 1.001F);
    int x = (int)u, y = (int)v;
    const sim_texel *above = &portrait->texture[y][x], *below = &portrait->texture[y + 1][x];
    return mix_texels(mix_texels(above[0], above[1], u - (float)x),
                      mix_texels(below[0], below[1], u - (float)x), v - (float)y);
}

/* One column of pixels through the eye or the mouth, from the upper edge to the lower. */
typedef struct {
    const sim_portrait *portrait;
    const float *top, *bottom;
} opening;

/* The eyeball stays behind the lids, and slides with the gaze. */
static sim_texel eye_colour(const opening *eye, const float *at, mx_point gaze) {
    static const float LASH_SHARE = 0.25F, OPEN_TEXELS = 7;
    float top = eye->top[SIM_SKIN_V], bottom = eye->bottom[SIM_SKIN_V];
    float inset = fmaxf(LASH_SHARE * (bottom - top), 0.5F);
    float freedom = mx_clamp((bottom - top) / OPEN_TEXELS, 0, 1);
    float v = mx_clamp(at[SIM_SKULL_V] - gaze.y, top + inset, bottom - inset);
    sim_texel colour = sample(eye->portrait, at[SIM_SKULL_U] - freedom * gaze.x, v);
    float from_top = (at[SIM_SKULL_V] - eye->top[SIM_SKULL_V]) / inset;
    float from_bottom = (eye->bottom[SIM_SKULL_V] - at[SIM_SKULL_V]) / inset;
    colour =
        mix_texels(sample(eye->portrait, eye->top[SIM_SKIN_U], top), colour, fminf(from_top, 1));
    return mix_texels(sample(eye->portrait, eye->bottom[SIM_SKIN_U], bottom), colour,
                      fminf(from_bottom, 1));
}

/* The upper teeth hang from the skull; below them it is dark. */
static sim_texel inside_mouth(const opening *mouth, const float *at, float lip_line) {
    static const sim_texel DARK = {{38, 16, 16, 0}}, ENAMEL = {{205, 195, 178, 0}};
    static const float TOOTH_TEXELS = 8, OVERBITE_TEXELS = 3.5F, ARCH_TEXELS = 30;
    float middle = mx_affine_apply(sim_cm_to_texture(), mouth->portrait->landmarks[62]).x;
    float aside = fabsf(at[SIM_SKULL_U] - middle);
    float tooth = mx_clamp(0.5F + lip_line + OVERBITE_TEXELS - at[SIM_SKULL_V], 0, 1);
    float gaps = 0.8F + 0.2F * fabsf(sinf((float)MX_PI * aside / TOOTH_TEXELS));
    float arch = fmaxf(0, 1 - aside * aside / (ARCH_TEXELS * ARCH_TEXELS));
    return mix_texels(DARK, ENAMEL, tooth * gaps * arch);
}

/* What the photograph shows between the lips stays with them, and parts where the teeth meet. */
static sim_texel mouth_colour(const opening *mouth, const float *at) {
    static const float BITE_SHARE = 0.75F, SHADOW_TEXELS = 1.5F;
    float top = mouth->top[SIM_SKIN_V], bottom = mouth->bottom[SIM_SKIN_V];
    float bite = top + BITE_SHARE * (bottom - top);
    float upper = top + at[SIM_SKULL_V] - mouth->top[SIM_SKULL_V];
    float lower = bottom + at[SIM_SKULL_V] - mouth->bottom[SIM_SKULL_V];
    sim_texel shown = sample(mouth->portrait, at[SIM_SKIN_U], fminf(upper, fmaxf(lower, bite)));
    float bared = mx_clamp(fminf(upper - bite, bite - lower) / SHADOW_TEXELS, 0, 1);
    return mix_texels(shown, inside_mouth(mouth, at, top), bared);
}

/* Moves each row's cursor on to the cell under `x`, and interpolates there. */
static void cross_rows(const sim_pose *pose, float x, int *cursors, sim_vertex *crossings) {
    for (int row = 0; row < SIM_ROWS; row++) {
        const sim_vertex *vertices = pose->vertices[row];
        int column = cursors[row];
        while (column < SIM_COLUMNS - 2 && vertices[column + 1].a[SIM_FRAME_X] < x) column++;
        float left = vertices[column].a[SIM_FRAME_X], right = vertices[column + 1].a[SIM_FRAME_X];
        crossings[row] = mix_vertices(&vertices[column], &vertices[column + 1],
                                      mx_clamp((x - left) / (right - left), 0, 1));
        cursors[row] = column;
    }
}

static inline void put_pixel(const mx_plane *planes, int x, int y, sim_texel colour,
                             const float *at) {
    float lit = at[SIM_SHADE] * (1 - WRINKLE_DARKNESS * at[SIM_CREASE] * colour.c[SIM_WRINKLE]);
    for (int c = 0; c < 3; c++) mx_plane_row(&planes[c], y)[x] = lit * colour.c[c];
}

/* Where skin folds over, what is higher on the face hides what is lower. */
static void fill_column(const sim_pose *pose, const sim_portrait *portrait,
                        const sim_vertex *crossings, int x, const mx_plane *planes) {
    for (int row = 0, y = 0; row < SIM_ROWS - 1; row++) {
        const sim_vertex above = crossings[row], below = crossings[row + 1];
        opening cell = {portrait, crossings[row].a, crossings[row + 1].a};
        float top = above.a[SIM_FRAME_Y], bottom = below.a[SIM_FRAME_Y];
        float per_pixel = 1 / (bottom - top);
        int end = (int)mx_clamp(bottom + 0.5F, 0, (float)planes->height);
        bool is_skin = row != SIM_UPPER_LID_ROW && row != SIM_UPPER_LIP_ROW;
        for (; is_skin && y < end; y++) {
            sim_vertex at = mix_vertices(&above, &below, ((float)y + 0.5F - top) * per_pixel);
            put_pixel(planes, x, y, sample(portrait, at.a[SIM_SKIN_U], at.a[SIM_SKIN_V]), at.a);
        }
        for (; y < end; y++) {
            sim_vertex at = mix_vertices(&above, &below, ((float)y + 0.5F - top) * per_pixel);
            put_pixel(planes, x, y,
                      row == SIM_UPPER_LID_ROW ? eye_colour(&cell, at.a, pose->gaze_texels)
                                               : mouth_colour(&cell, at.a),
                      at.a);
        }
    }
}

void sim_render(const sim_pose *pose, const sim_portrait *portrait, const mx_plane *planes) {
    int cursors[SIM_ROWS] = {0};
    sim_vertex crossings[SIM_ROWS];
    for (int x = 0; x < planes->width; x++) {
        cross_rows(pose, (float)x + 0.5F, cursors, crossings);
        fill_column(pose, portrait, crossings, x, planes);
    }
}

/* From a point to the nearest rim or the bridge between them. */
static float rim_distance_cm(const sim_spectacles *spectacles, mx_point at) {
    static const float LENS_CENTRE_CM = 3.4F;
    mx_point radius = spectacles->radius_cm;
    float x = (fabsf(at.x) - LENS_CENTRE_CM) / radius.x;
    float y = (at.y - spectacles->centre_y_cm) / radius.y;
    float out = sqrtf(sqrtf(x * x * x * x + y * y * y * y)) - 1;
    float to_rim = fabsf(out) * radius.y;
    return out > 0 && x < 0 ? fminf(to_rim, fabsf(at.y + 0.2F)) : to_rim;
}

void sim_render_spectacles(const sim_pose *pose, const sim_spectacles *spectacles,
                           const mx_plane *planes) {
    static const float REACH_CM = 3.5F;
    mx_affine to_cm = mx_affine_inverse(pose->spectacles_to_frame);
    float pixels_per_cm = mx_affine_scale(pose->spectacles_to_frame);
    for (int y = 0; y < planes->height; y++) {
        for (int x = 0; x < planes->width; x++) {
            mx_point at = mx_affine_apply(to_cm, (mx_point){(float)x + 0.5F, (float)y + 0.5F});
            if (fabsf(at.y) > REACH_CM) continue;
            float inside_cm = spectacles->rim_cm / 2 - rim_distance_cm(spectacles, at);
            float cover = mx_clamp(0.5F + inside_cm * pixels_per_cm, 0, 1);
            for (int c = 0; c < 3; c++) {
                float *pixel = &mx_plane_row(&planes[c], y)[x];
                *pixel += cover * (spectacles->brightness - *pixel);
            }
        }
    }
}
