#include "simulate/rig.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "cli/json.h"
#include "system/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FACE_VERTICES = 9409, /* ICT-FaceKit's meshes go on with the back of the head, teeth and eyes */
    MAX_FILE_BYTES = 64 << 20,
    NEIGHBOURS = 8,
    FIRST_WHOLE_SHAPE = SIM_JAW_LEFT,
};
static const float EYE_DISTANCE_CM = 6.4F, FARTHEST_CM = 1000, EAR_DEPTH_CM = 3;

typedef struct {
    int count;
    sim_vector vertices[FACE_VERTICES];
} mesh;

/* The vertices that a node is a mean of. The weights add up to less than 1 off the face's edge. */
typedef struct {
    int vertices[NEIGHBOURS];
    float weights[NEIGHBOURS];
} blend;

typedef struct {
    char folder[MX_MAX_PATH];
    int landmarks[SIM_LANDMARKS];
    sim_vector origin;
    float scale;
    mesh neutral, shape;
    blend blends[SIM_ROWS][SIM_COLUMNS];
} loader;

/* Its file, without ".obj". */
static const char *shape_name(sim_shape shape) {
    static const char *const names[SIM_SHAPES] = {"generic_neutral_mesh",
                                                  "browDown_L",
                                                  "browInnerUp_L",
                                                  "browOuterUp_L",
                                                  "cheekPuff_L",
                                                  "cheekRaiser_L",
                                                  "cheekSquint_L",
                                                  "eyeSquint_L",
                                                  "eyeWide_L",
                                                  "mouthDimple_L",
                                                  "mouthFrown_L",
                                                  "mouthLowerDown_L",
                                                  "mouthPress_L",
                                                  "mouthSmile_L",
                                                  "mouthStretch_L",
                                                  "mouthUpperUp_L",
                                                  "noseSneer_L",
                                                  "jawLeft",
                                                  "jawOpen",
                                                  "mouthClose",
                                                  "mouthFunnel",
                                                  "mouthLeft",
                                                  "mouthPucker",
                                                  "mouthRollLower",
                                                  "mouthRollUpper",
                                                  "mouthShrugLower",
                                                  "mouthShrugUpper"};
    return names[shape];
}

static bool parse_vertex(const char *text, sim_vector *vertex) {
    float values[3];
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        values[axis] = strtof(text, &end);
        if (end == text || !(fabsf(values[axis]) < FARTHEST_CM)) return false;
        text = end;
    }
    *vertex = (sim_vector){values[0], -values[1], values[2]};
    return true;
}

static bool read_mesh(const char *folder, sim_shape shape, mesh *out, mx_error *error) {
    char path[MX_MAX_PATH];
    mx_bytes bytes;
    if (!mx_path_format(path, error, "%s/%s.obj", folder, shape_name(shape)) ||
        !mx_file_read(path, MAX_FILE_BYTES, &bytes, error))
        return false;
    bool ok = true;
    out->count = 0;
    for (const char *line = (char *)bytes.data; ok && line && out->count < FACE_VERTICES;) {
        if (!strncmp(line, "v ", 2)) ok = parse_vertex(line + 2, &out->vertices[out->count++]);
        line = strchr(line, '\n');
        if (line) line++;
    }
    mx_free(bytes.data);
    return ok || mx_fail(error, MX_ERROR_INPUT, "%s: expected three numbers for vertex %d", path,
                         out->count);
}

static bool read_landmark_indices(loader *from, mx_error *error) {
#if MX_HAS_JANSSON
    char path[MX_MAX_PATH];
    mx_bytes bytes;
    if (!mx_path_format(path, error, "%s/vertex_indices.json", from->folder) ||
        !mx_file_read(path, MAX_FILE_BYTES, &bytes, error))
        return false;
    json_t *root = json_loadb((char *)bytes.data, bytes.size, 0, NULL);
    const json_t *list = json_object_get(root, "idx_to_landmark_verts");
    bool ok = json_array_size(list) == SIM_LANDMARKS;
    for (size_t i = 0; ok && i < SIM_LANDMARKS; i++) {
        json_int_t vertex = json_integer_value(json_array_get(list, i));
        ok = vertex >= 0 && vertex < from->neutral.count;
        from->landmarks[i] = (int)vertex;
    }
    json_decref(root);
    mx_free(bytes.data);
    return ok ||
           mx_fail(error, MX_ERROR_INPUT,
                   "%s: expected 68 vertices of the neutral mesh in idx_to_landmark_verts", path);
#else
    (void)from;
    return mx_json_check(error);
#endif
}

/* Moves the neutral mesh into the lattice's coordinates. */
static bool place_neutral(loader *from, sim_rig *rig, mx_error *error) {
    sim_vector *vertices = from->neutral.vertices, eyes[2] = {{0}};
    for (int i = 0; i < 12; i++) sim_add(&eyes[i / 6], vertices[from->landmarks[36 + i]], 1.0F / 6);
    if (eyes[1].x - eyes[0].x < 0.01F)
        return mx_fail(error, MX_ERROR_INPUT, "%s: expected a mesh that faces the camera",
                       from->folder);
    from->scale = EYE_DISTANCE_CM / (eyes[1].x - eyes[0].x);
    from->origin = (sim_vector){(eyes[0].x + eyes[1].x) / 2, (eyes[0].y + eyes[1].y) / 2, 0};
    for (int i = 0; i < from->neutral.count; i++) {
        sim_add(&vertices[i], from->origin, -1);
        sim_add(&vertices[i], vertices[i], from->scale - 1);
    }
    for (int i = 0; i < SIM_LANDMARKS; i++)
        rig->landmarks[i] =
            (mx_point){vertices[from->landmarks[i]].x, vertices[from->landmarks[i]].y};
    return true;
}

/* Closed lips touch, so a node on one looks a little way into its own lip. */
static mx_point probe_of(const sim_field *lattice, int row, int column) {
    static const float INSET_CM = 0.3F, CORNER_CM = 2.7F, TAPER_CM = 0.7F;
    sim_vector node = lattice->at[row][column];
    bool upper = row <= SIM_UPPER_LIP_ROW;
    float edge = lattice->at[upper ? SIM_UPPER_LIP_ROW : SIM_LOWER_LIP_ROW][column].y;
    float inset = INSET_CM * mx_clamp((CORNER_CM - fabsf(node.x)) / TAPER_CM, 0, 1);
    return (mx_point){node.x, upper ? fminf(node.y, edge - inset) : fmaxf(node.y, edge + inset)};
}

static void find_nearest(const mesh *face, mx_point probe, int *vertices, float *squares) {
    for (int i = 0; i < NEIGHBOURS; i++) squares[i] = INFINITY;
    for (int vertex = 0; vertex < face->count; vertex++) {
        float x = face->vertices[vertex].x - probe.x, y = face->vertices[vertex].y - probe.y;
        float square = x * x + y * y;
        if (square >= squares[NEIGHBOURS - 1]) continue;
        int place = NEIGHBOURS - 1;
        for (; place > 0 && squares[place - 1] > square; place--) {
            squares[place] = squares[place - 1];
            vertices[place] = vertices[place - 1];
        }
        squares[place] = square;
        vertices[place] = vertex;
    }
}

/* Weighs vertices by nearness, and by how little the surface in front hides them. */
static blend blend_at(const mesh *face, mx_point probe) {
    static const float SOFTNESS_CM2 = 0.03F, SKIN_DEPTH_CM = 0.3F, FADE_CM2 = 1.5F, GAP_CM2 = 0.3F;
    blend mix = {0};
    float squares[NEIGHBOURS], front = -INFINITY, total = 0;
    find_nearest(face, probe, mix.vertices, squares);
    for (int i = 0; i < NEIGHBOURS; i++) front = fmaxf(front, face->vertices[mix.vertices[i]].z);
    for (int i = 0; i < NEIGHBOURS; i++) {
        float behind = front - face->vertices[mix.vertices[i]].z;
        mix.weights[i] = expf(-behind / SKIN_DEPTH_CM) / (squares[i] + SOFTNESS_CM2);
        total += mix.weights[i];
    }
    float on_face = expf(-fmaxf(0, squares[0] - GAP_CM2) / FADE_CM2);
    for (int i = 0; i < NEIGHBOURS; i++) mix.weights[i] *= on_face / total;
    return mix;
}

static void lay_lattice(loader *from, sim_rig *rig) {
    sim_lattice_lay(rig->landmarks, &rig->neutral);
    for (int i = 0; i < SIM_LANDMARKS; i++)
        rig->landmark_nodes[i] = sim_lattice_node_of(&rig->neutral, rig->landmarks, i);
    for (int row = 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++) {
            blend mix = blend_at(&from->neutral, probe_of(&rig->neutral, row, column));
            float depth = EAR_DEPTH_CM;
            for (int i = 0; i < NEIGHBOURS; i++)
                depth +=
                    mix.weights[i] * (from->neutral.vertices[mix.vertices[i]].z - EAR_DEPTH_CM);
            rig->neutral.at[row][column].z = fmaxf(depth, EAR_DEPTH_CM);
            from->blends[row][column] = mix;
        }
    }
}

static bool read_shape(loader *from, sim_shape shape, sim_field *field, mx_error *error) {
    if (!read_mesh(from->folder, shape, &from->shape, error)) return false;
    if (from->shape.count != from->neutral.count)
        return mx_fail(error, MX_ERROR_INPUT,
                       "%s/%s.obj: expected %d vertices as in the neutral mesh, but it has %d",
                       from->folder, shape_name(shape), from->neutral.count, from->shape.count);
    float share = (int)shape >= FIRST_WHOLE_SHAPE ? 0.5F : 1;
    for (int row = 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++) {
            const blend *mix = &from->blends[row][column];
            for (int i = 0; i < NEIGHBOURS; i++) {
                sim_vector *node = &field->at[row][column];
                float weight = share * mix->weights[i];
                sim_add(node, from->shape.vertices[mix->vertices[i]], weight * from->scale);
                sim_add(node, from->origin, -weight * from->scale);
                sim_add(node, from->neutral.vertices[mix->vertices[i]], -weight);
            }
        }
    }
    return true;
}

static bool load(loader *from, const char *folder, sim_rig *rig, mx_error *error) {
    if (!mx_path_format(from->folder, error, "%s/FaceXModel", folder)) return false;
    if (!mx_is_folder(from->folder) && !mx_path_format(from->folder, error, "%s", folder))
        return false;
    if (!read_mesh(from->folder, SIM_NO_SHAPE, &from->neutral, error))
        return mx_fail_in(error, "--rig must be the unpacked folder of ICT-FaceKit");
    if (!read_landmark_indices(from, error) || !place_neutral(from, rig, error)) return false;
    lay_lattice(from, rig);
    for (sim_shape shape = SIM_NO_SHAPE + 1; shape < SIM_SHAPES; shape++) {
        if (!read_shape(from, shape, &rig->shapes[shape], error)) return false;
    }
    return true;
}

bool sim_rig_read(const char *folder, sim_rig **rig, mx_error *error) {
    loader *from = mx_allocate(1, sizeof *from, error);
    *rig = from ? mx_allocate(1, sizeof **rig, error) : NULL;
    bool ok = *rig && load(from, folder, *rig, error);
    mx_free(from);
    if (ok) return true;
    mx_free(*rig);
    *rig = NULL;
    return false;
}
