#include "simulate/portrait.h"

#include "base/linear.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "image/sampler.h"
#include "simulate/draw.h"

enum { JAW_LANDMARKS = 17, UPPER_INNER_LIP = 61, LOWER_INNER_LIP = 67, TWO_AXES = 2 };

void sim_landmarks_of_mesh(const mx_mesh *mesh, mx_point landmarks[SIM_LANDMARKS]) {
    static const short points[SIM_LANDMARKS] = {
        127, 234, 93,  132, 172, 150, 149, 148, 152, 377, 378, 379, 397, 361, 323, 454, 356,
        70,  63,  105, 66,  107, 336, 296, 334, 293, 300, 168, 6,   195, 4,   98,  97,  2,
        326, 327, 33,  160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380, 61,  40,  37,
        0,   267, 270, 291, 321, 314, 17,  84,  91,  78,  81,  13,  311, 308, 402, 14,  178};
    for (int i = 0; i < SIM_LANDMARKS; i++) landmarks[i] = mesh->points[points[i]];
}

/* A radial-basis map from the rig's face to the portrait's. */
typedef struct {
    mx_point centres[SIM_LANDMARKS];
    double system[SIM_LANDMARKS][SIM_LANDMARKS + TWO_AXES]; /* ends with the weights */
} warp;

static float basis(mx_point a, mx_point b) {
    static const float REACH_CM = 3;
    float x = a.x - b.x, y = a.y - b.y;
    return expf(-sqrtf(x * x + y * y) / REACH_CM);
}

/* The warp leaves the mouth closed, since it could not tear the lips apart. */
static mx_point with_lips_closed(const mx_point *landmarks, int i) {
    int across = UPPER_INNER_LIP + LOWER_INNER_LIP - i;
    if (i < UPPER_INNER_LIP) return landmarks[i];
    return (mx_point){(landmarks[i].x + landmarks[across].x) / 2,
                      (landmarks[i].y + landmarks[across].y) / 2};
}

static void fit_warp(warp *map, const mx_point *from, const mx_point *to) {
    /* The finder places the jaw's points less surely than the others. */
    static const double JAW_SLACK = 0.1, SLACK = 0.005;
    for (int i = 0; i < SIM_LANDMARKS; i++) map->centres[i] = with_lips_closed(from, i);
    for (int i = 0; i < SIM_LANDMARKS; i++) {
        double *row = map->system[i];
        for (int j = 0; j < SIM_LANDMARKS; j++) row[j] = basis(map->centres[i], map->centres[j]);
        row[i] += i < JAW_LANDMARKS ? JAW_SLACK : SLACK;
        row[SIM_LANDMARKS] = with_lips_closed(to, i).x - map->centres[i].x;
        row[SIM_LANDMARKS + 1] = with_lips_closed(to, i).y - map->centres[i].y;
    }
    mx_solve_positive_definite((double *)map->system, SIM_LANDMARKS, 2);
}

static sim_vector apply_warp(const warp *map, sim_vector node) {
    mx_point at = {node.x, node.y};
    for (int i = 0; i < SIM_LANDMARKS; i++) {
        float share = basis(at, map->centres[i]);
        node.x += share * (float)map->system[i][SIM_LANDMARKS];
        node.y += share * (float)map->system[i][SIM_LANDMARKS + 1];
    }
    return node;
}

static void fit_lattice(sim_portrait *portrait, const sim_rig *rig) {
    static const float LIP_CM = 1;
    warp map;
    fit_warp(&map, rig->landmarks, portrait->landmarks);
    float gap_cm = fmaxf(0, portrait->landmarks[66].y - portrait->landmarks[62].y);
    for (int row = 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++) {
            sim_vector node = rig->neutral.at[row][column];
            float along = node.x / rig->landmarks[54].x;
            float away = fabsf(node.y - rig->neutral.at[SIM_UPPER_LIP_ROW][column].y) / LIP_CM;
            float parting = gap_cm / 2 * fmaxf(0, 1 - along * along) * fmaxf(0, 1 - away);
            node = apply_warp(&map, node);
            node.y += row <= SIM_UPPER_LIP_ROW ? -parting : parting;
            portrait->rest.at[row][column] = node;
        }
    }
}

static bool cut_texture(sim_portrait *portrait, const mx_frame *photograph,
                        mx_affine cm_to_photograph, mx_error *error) {
    enum { TEXELS = SIM_TEXTURE_SIDE * SIM_TEXTURE_SIDE };
    float *colours = mx_allocate(TEXELS, MX_RGB * sizeof *colours, error);
    if (!colours) return false;
    mx_plane planes[MX_RGB];
    for (ptrdiff_t c = 0; c < MX_RGB; c++)
        planes[c] = mx_plane_over(colours + c * TEXELS, SIM_TEXTURE_SIDE, SIM_TEXTURE_SIDE);
    mx_affine map = mx_affine_then(mx_affine_inverse(sim_cm_to_texture()), cm_to_photograph);
    mx_sampler *sampler = NULL;
    bool ok = mx_sampler_open(mx_best_simd(), &sampler, error) &&
              mx_sampler_crop(sampler, photograph, map, MX_RGB, planes, error);
    float colourfulness = 0;
    for (int i = 0; ok && i < TEXELS; i++) {
        sim_texel texel = {{planes[0].data[i], planes[1].data[i], planes[2].data[i], 0}};
        portrait->texture[i / SIM_TEXTURE_SIDE][i % SIM_TEXTURE_SIDE] = texel;
        colourfulness += fabsf(texel.c[0] - texel.c[2]) / TEXELS;
    }
    portrait->grey = colourfulness < 1;
    mx_sampler_close(sampler);
    mx_free(colours);
    return ok;
}

bool sim_portrait_fit(sim_portrait *portrait, const sim_rig *rig, const mx_frame *photograph,
                      const mx_point landmarks[SIM_LANDMARKS], mx_error *error) {
    mx_affine cm_to_photograph = mx_affine_fit_similarity(
        rig->landmarks + JAW_LANDMARKS, landmarks + JAW_LANDMARKS, SIM_LANDMARKS - JAW_LANDMARKS);
    mx_affine to_cm = mx_affine_inverse(cm_to_photograph);
    for (int i = 0; i < SIM_LANDMARKS; i++)
        portrait->landmarks[i] = mx_affine_apply(to_cm, landmarks[i]);
    fit_lattice(portrait, rig);
    return cut_texture(portrait, photograph, cm_to_photograph, error);
}

/* A furrow runs between two places, each given from a landmark; on the picture's right. */
typedef struct {
    int landmarks[2][2]; /* for each end, on the left and on the right */
    mx_point offsets_cm[2];
    float width_cm, depth;
} furrow;

static const furrow FURROWS[] = {
    {{{31, 35}, {48, 54}}, {{0.7F, -0.6F}, {0.9F, -0.3F}}, 0.2F, 1},    /* nose to mouth */
    {{{48, 54}, {48, 54}}, {{0.9F, -0.3F}, {0.7F, 1.2F}}, 0.18F, 0.7F}, /* beside the mouth */
    {{{21, 22}, {21, 22}}, {{-0.6F, -0.9F}, {-0.7F, 1}}, 0.1F, 0.8F},   /* between the brows */
    {{{21, 22}, {18, 25}}, {{-1.2F, -1.1F}, {0, -1.1F}}, 0.1F, 0.6F},   /* forehead */
    {{{21, 22}, {18, 25}}, {{-1.2F, -2}, {-0.4F, -2}}, 0.1F, 0.6F},     /* forehead */
    {{{39, 42}, {36, 45}}, {{0.4F, 0.8F}, {0, 1}}, 0.1F, 0.6F},         /* under the eye */
    {{{36, 45}, {36, 45}}, {{0.3F, 0.1F}, {1.3F, 0.5F}}, 0.08F, 0.6F},  /* crow's foot */
    {{{28, 28}, {28, 28}}, {{0, -0.7F}, {0.9F, 0}}, 0.08F, 0.6F},       /* on the nose */
    {{{57, 57}, {59, 55}}, {{0, 0.7F}, {-0.2F, 1.3F}}, 0.15F, 0.6F},    /* above the chin */
};

static void carve(sim_portrait *portrait, const mx_point ends[2], float width, float depth) {
    mx_point along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    float square = along.x * along.x + along.y * along.y + 1, margin = 3 * width;
    int top = (int)mx_clamp(fminf(ends[0].y, ends[1].y) - margin, 0, SIM_TEXTURE_SIDE);
    int bottom = (int)mx_clamp(fmaxf(ends[0].y, ends[1].y) + margin, 0, SIM_TEXTURE_SIDE);
    for (int y = top; y < bottom; y++) {
        for (int x = 0; x < SIM_TEXTURE_SIDE; x++) {
            mx_point to = {(float)x - ends[0].x, (float)y - ends[0].y};
            float share = mx_clamp((to.x * along.x + to.y * along.y) / square, 0, 1);
            float away = hypotf(to.x - share * along.x, to.y - share * along.y) / width;
            if (away > 3) continue;
            sim_texel *texel = &portrait->texture[y][x];
            texel->c[SIM_WRINKLE] = fmaxf(texel->c[SIM_WRINKLE], depth * expf(-0.5F * away * away));
        }
    }
}

void sim_portrait_wrinkle(sim_portrait *portrait, mx_random *random) {
    static const float STRAY_CM = 0.15F;
    for (int i = 0; i < 2 * MX_COUNT(FURROWS); i++) {
        const furrow *line = &FURROWS[i / 2];
        mx_point ends[2];
        for (int end = 0; end < 2; end++) {
            mx_point at = portrait->landmarks[line->landmarks[end][i % 2]];
            at.x += (i % 2 ? 1.0F : -1.0F) * line->offsets_cm[end].x;
            at.y += line->offsets_cm[end].y + STRAY_CM * mx_random_normal(random);
            ends[end] = mx_affine_apply(sim_cm_to_texture(), at);
        }
        carve(portrait, ends, line->width_cm * SIM_TEXELS_PER_CM,
              line->depth * sim_draw_factor(random, 0.3F));
    }
}
