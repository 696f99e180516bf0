#include "face/finder.h"

#include "base/memory.h"
#include "face/finder_file.h"
#include "image/sampler.h"
#include "model/graph_file.h"
#include "nn/network.h"

#include <math.h>

/* A window has settled when a fit moves or resizes it by less than this share of its side. */
static const float SETTLED_CHANGE = 0.02F;
/* After a jump the mesh can settle on half a face and be sure of it. So if the window changes this
 * much, or looks less like it did, the detector is asked, in a view of so many windows a side.
 * Stricter figures cost time in lively clips. */
static const float JUMP_CHANGE = 0.04F;
static const float JUMP_LIKENESS = 0.8F;
static const float JUMP_VIEW = 2;
/* A detection that overlaps the last window less than this is a neighbour. */
static const float JUMP_OVERLAP = 0.15F;
enum { MAX_FITS = 4 };

typedef enum { DETECTOR, MESH, NETWORKS } network_role;
typedef enum { GEOMETRY, LOGITS, OUTPUTS } output_role;

static const struct {
    const char *name;
    int side;
    float black; /* the input for a sample of 0; 255 gives 1 */
    int output_sizes[OUTPUTS];
} FORMS[NETWORKS] = {
    [DETECTOR] = {MX_FINDER_DETECTOR,
                  MX_DETECTOR_SIDE,
                  -1,
                  {MX_DETECTOR_BOX_VALUES * MX_DETECTOR_ANCHORS, MX_DETECTOR_ANCHORS}},
    [MESH] = {MX_FINDER_MESH, MX_MESH_SIDE, 0, {3 * MX_MESH_POINTS, 1}},
};

enum { MAX_INPUT_VALUES = MX_RGB * MX_MESH_SIDE * MX_MESH_SIDE };

struct mx_finder {
    mx_graph graphs[NETWORKS];
    int output_nodes[NETWORKS][OUTPUTS];
    mx_network *networks[NETWORKS]; /* for the best instruction set */
};

struct mx_search {
    const mx_finder *finder;
    mx_network *own_networks[NETWORKS]; /* only for another instruction set */
    mx_runner *runners[NETWORKS];
    mx_sampler *sampler;
    float *planar, *interleaved;
    mx_candidate *candidates;
};

/* ---- The finder ---- */

static bool find_output(const mx_graph *graph, int size, int *node, mx_error *error) {
    for (*node = 0; *node < graph->node_count; ++*node)
        if (graph->nodes[*node].is_output && mx_shape_size(graph->nodes[*node].shape) == size)
            return true;
    return mx_fail(error, MX_ERROR_INPUT, "it should have an output of %d values", size);
}

static bool check_input(const mx_graph *graph, int side, mx_error *error) {
    mx_shape shape = graph->nodes[0].shape;
    if (graph->input_count == 1 && shape.height == side && shape.width == side &&
        shape.channels == MX_RGB)
        return true;
    return mx_fail(error, MX_ERROR_INPUT, "it should take one colour picture of %d x %d pixels",
                   side, side);
}

static bool load_network(mx_finder *finder, const mx_gguf *gguf, network_role role,
                         mx_error *error) {
    mx_graph *graph = &finder->graphs[role];
    if (!mx_graph_read(gguf, FORMS[role].name, graph, error)) return false;
    bool ok = check_input(graph, FORMS[role].side, error);
    for (int output = 0; ok && output < OUTPUTS; output++)
        ok = find_output(graph, FORMS[role].output_sizes[output],
                         &finder->output_nodes[role][output], error);
    return (ok && mx_network_open(graph, mx_best_simd(), &finder->networks[role], error)) ||
           mx_fail_in(error, "the network \"%s\"", FORMS[role].name);
}

bool mx_finder_open(const void *bytes, size_t size, mx_finder **finder, mx_error *error) {
    mx_gguf *gguf = NULL;
    int version;
    *finder = mx_allocate(1, sizeof **finder, error);
    bool ok = *finder && mx_gguf_open(bytes, size, MX_FINDER_ARCHITECTURE, &gguf, error) &&
              mx_gguf_get_int(gguf, MX_FINDER_VERSION_KEY, 1, MX_FINDER_VERSION, &version, error) &&
              load_network(*finder, gguf, DETECTOR, error) &&
              load_network(*finder, gguf, MESH, error);
    mx_gguf_close(gguf);
    if (ok) return true;
    mx_finder_close(*finder);
    *finder = NULL;
    return mx_fail_in(error, "the face finder");
}

void mx_finder_close(mx_finder *finder) {
    if (!finder) return;
    for (int role = 0; role < NETWORKS; role++) {
        mx_network_close(finder->networks[role]);
        mx_graph_free(&finder->graphs[role]);
    }
    mx_free(finder);
}

/* ---- A stream's memory ---- */

static bool open_runner(mx_search *search, network_role role, mx_simd simd, mx_error *error) {
    const mx_finder *finder = search->finder;
    if (simd == mx_best_simd())
        return mx_runner_open(finder->networks[role], &search->runners[role], error);
    return mx_network_open(&finder->graphs[role], simd, &search->own_networks[role], error) &&
           mx_runner_open(search->own_networks[role], &search->runners[role], error);
}

bool mx_search_open(const mx_finder *finder, mx_simd simd, mx_search **search, mx_error *error) {
    *search = NULL;
    mx_search *opened = mx_allocate(1, sizeof *opened, error);
    if (!opened) return false;
    opened->finder = finder;
    opened->planar = mx_allocate(MAX_INPUT_VALUES, sizeof(float), error);
    opened->interleaved = mx_allocate(MAX_INPUT_VALUES, sizeof(float), error);
    opened->candidates = mx_allocate(MX_DETECTOR_MAX_CANDIDATES, sizeof(mx_candidate), error);
    if (!opened->planar || !opened->interleaved || !opened->candidates ||
        !mx_sampler_open(simd, &opened->sampler, error) ||
        !open_runner(opened, DETECTOR, simd, error) || !open_runner(opened, MESH, simd, error)) {
        mx_search_close(opened);
        return false;
    }
    *search = opened;
    return true;
}

void mx_search_close(mx_search *search) {
    if (!search) return;
    for (int role = 0; role < NETWORKS; role++) {
        mx_runner_close(search->runners[role]);
        mx_network_close(search->own_networks[role]);
    }
    mx_sampler_close(search->sampler);
    mx_free(search->planar);
    mx_free(search->interleaved);
    mx_free(search->candidates);
    mx_free(search);
}

/* ---- Running the networks ---- */

static void interleave(const mx_plane planes[MX_RGB], float black, float *restrict to) {
    const float *red = planes[0].data, *green = planes[1].data, *blue = planes[2].data;
    float gain = (1 - black) / 255;
    for (int pixel = 0; pixel < planes->width * planes->height; pixel++, to += MX_RGB) {
        to[0] = red[pixel] * gain + black;
        to[1] = green[pixel] * gain + black;
        to[2] = blue[pixel] * gain + black;
    }
}

static bool run(mx_search *search, network_role role, const mx_frame *frame, mx_face_window window,
                const float *outputs[OUTPUTS], mx_error *error) {
    int side = FORMS[role].side;
    mx_plane planes[MX_RGB];
    for (int channel = 0; channel < MX_RGB; channel++)
        planes[channel] =
            mx_plane_over(search->planar + (ptrdiff_t)channel * side * side, side, side);
    mx_affine map = mx_face_window_map(window, side);
    if (!mx_sampler_crop(search->sampler, frame, map, MX_RGB, planes, error)) return false;
    interleave(planes, FORMS[role].black, search->interleaved);

    const float *input = search->interleaved;
    mx_runner_run(search->runners[role], &input);
    for (int output = 0; output < OUTPUTS; output++)
        outputs[output] =
            mx_runner_output(search->runners[role], search->finder->output_nodes[role][output]);
    return true;
}

bool mx_search_detect(mx_search *search, const mx_frame *frame, const mx_face_windows *views,
                      mx_face_windows *detections, mx_error *error) {
    int count = 0;
    for (int view = 0; view < views->count; view++) {
        const float *outputs[OUTPUTS];
        if (!run(search, DETECTOR, frame, views->windows[view], outputs, error)) return false;
        count += mx_detector_decode(outputs[GEOMETRY], outputs[LOGITS], views->windows[view],
                                    search->candidates + count);
    }
    *detections = mx_detector_merge(search->candidates, count);
    return true;
}

bool mx_search_fit(mx_search *search, const mx_frame *frame, mx_face_window window, mx_mesh *mesh,
                   mx_error *error) {
    const float *outputs[OUTPUTS];
    if (!run(search, MESH, frame, window, outputs, error)) return false;
    mx_mesh_decode(outputs[GEOMETRY], outputs[LOGITS][0], window, mesh);
    mx_plane red = mx_plane_over(search->planar, MX_MESH_SIDE, MX_MESH_SIDE);
    mesh->look = mx_look_at(&red);
    return true;
}

/* ---- Following a face ---- */

static float window_change(mx_face_window from, mx_face_window to) {
    float moved = hypotf(to.centre.x - from.centre.x, to.centre.y - from.centre.y);
    /* What the turn does to a point half a side from the centre. */
    float turned = fabsf(sinf((to.roll_radians - from.roll_radians) / 2));
    return fmaxf(fmaxf(moved, fabsf(to.side_px - from.side_px)) / from.side_px, turned);
}

bool mx_search_settle(mx_search *search, const mx_frame *frame, mx_face_window window,
                      mx_mesh *mesh, mx_error *error) {
    for (int fit = 0; fit < MAX_FITS; fit++) {
        if (!mx_search_fit(search, frame, window, mesh, error)) return false;
        if (!mx_mesh_has_face(mesh) || window_change(window, mesh->next) < SETTLED_CHANGE) break;
        window = mesh->next;
    }
    return true;
}

/* The detection that overlaps `last` most, or NULL if none does enough. */
static const mx_face_window *match(const mx_face_windows *found, mx_face_window last) {
    const mx_face_window *best = NULL;
    float most = JUMP_OVERLAP;
    for (int face = 0; face < found->count; face++) {
        float overlap = mx_face_window_overlap(last, found->windows[face]);
        if (overlap <= most) continue;
        most = overlap;
        best = &found->windows[face];
    }
    return best;
}

bool mx_search_track(mx_search *search, const mx_frame *frame, mx_face_window last, mx_mesh *mesh,
                     mx_error *error) {
    mx_look look = mesh->look;
    if (!mx_search_fit(search, frame, last, mesh, error)) return false;
    bool jumped = window_change(last, mesh->next) > JUMP_CHANGE ||
                  mx_look_likeness(&look, &mesh->look) < JUMP_LIKENESS;
    if (!mx_mesh_has_face(mesh) || !jumped) return true;

    mx_face_windows around = {1, {{last.centre, JUMP_VIEW * last.side_px, last.roll_radians}}};
    mx_face_windows found;
    if (!mx_search_detect(search, frame, &around, &found, error)) return false;
    const mx_face_window *window = match(&found, last);
    mesh->presence = 0;
    return !window || mx_search_settle(search, frame, *window, mesh, error);
}

static bool find_largest(mx_search *search, const mx_frame *frame, mx_mesh *mesh, mx_error *error) {
    mx_face_windows views = mx_detector_views(mx_frame_upright_size(frame));
    mx_face_windows whole = {1, {views.windows[0]}};
    mx_face_windows found;
    /* Most clips show one large face, for which the tiles are a waste. */
    if (!mx_search_detect(search, frame, &whole, &found, error)) return false;
    if (found.count > 0 && mx_detector_fills_view(found.windows[0], whole.windows[0]) &&
        !mx_search_settle(search, frame, found.windows[0], mesh, error))
        return false;
    if (mx_mesh_has_face(mesh)) return true;

    if (!mx_search_detect(search, frame, &views, &found, error)) return false;
    for (int face = 0; face < found.count && !mx_mesh_has_face(mesh); face++)
        if (!mx_search_settle(search, frame, found.windows[face], mesh, error)) return false;
    return true;
}

bool mx_search_follow(mx_search *search, const mx_frame *frame, mx_mesh *mesh, mx_error *error) {
    if (mx_mesh_has_face(mesh) && !mx_search_track(search, frame, mesh->next, mesh, error))
        return false;
    return mx_mesh_has_face(mesh) || find_largest(search, frame, mesh, error);
}
