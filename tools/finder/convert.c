/* Run by the build (cmake/finder.cmake): makes finder.gguf from @mediapipe/face_mesh. */
#include "tflite.h"

#include "base/memory.h"
#include "face/finder_file.h"
#include "model/graph_file.h"

#include <stdio.h>

/* The package's assets are files laid end to end; the loader script beside them lists these. */
enum { MESH_OFFSET = 2495952, DETECTOR_OFFSET = 3757224, ASSETS_BYTES = 3986256 };

static bool read_assets(const char *path, uint8_t *assets, mx_error *error) {
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(assets, 1, ASSETS_BYTES, file) : 0;
    if (file) (void)fclose(file);
    if (size == ASSETS_BYTES) return true;
    return mx_fail(error, MX_ERROR_INPUT, "%s: expected %d bytes, but read %zu; run `npm install`",
                   path, ASSETS_BYTES, size);
}

static bool convert(mx_gguf_writer *writer, const char *name, const uint8_t *tflite,
                    mx_error *error) {
    mx_graph graph = {0};
    bool ok = mx_tflite_read(tflite, &graph, error) && mx_graph_write(writer, name, &graph, error);
    mx_graph_free(&graph);
    return ok || mx_fail_in(error, "%s", name);
}

static bool save(const mx_gguf_writer *writer, const char *path, mx_error *error) {
    uint8_t *bytes;
    size_t size;
    if (!mx_gguf_writer_finish(writer, &bytes, &size, error)) return false;
    FILE *file = fopen(path, "wb");
    bool ok = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0) ok = false;
    mx_free(bytes);
    return ok || mx_fail(error, MX_ERROR_SYSTEM, "%s could not be written", path);
}

static bool make_finder(const uint8_t *assets, const char *path, mx_error *error) {
    mx_gguf_writer *writer;
    if (!mx_gguf_writer_open(MX_FINDER_ARCHITECTURE, &writer, error)) return false;
    mx_gguf_put_int(writer, MX_FINDER_VERSION_KEY, MX_FINDER_VERSION);
    mx_gguf_put_string(writer, "general.name", "MediaPipe BlazeFace (short range) and Face Mesh");
    mx_gguf_put_string(writer, "general.author", "Google LLC");
    mx_gguf_put_string(writer, "general.license", "Apache-2.0");
    bool ok = convert(writer, MX_FINDER_DETECTOR, assets + DETECTOR_OFFSET, error) &&
              convert(writer, MX_FINDER_MESH, assets + MESH_OFFSET, error) &&
              save(writer, path, error);
    mx_gguf_writer_close(writer);
    return ok;
}

int main(int count, char **arguments) {
    if (count != 3) {
        (void)fputs("usage: mx_convert_finder ASSETS FINDER.gguf\n", stderr);
        return 2;
    }
    mx_error error = {0};
    uint8_t *assets = mx_allocate(ASSETS_BYTES, 1, &error);
    bool ok = assets && read_assets(arguments[1], assets, &error) &&
              make_finder(assets, arguments[2], &error);
    mx_free(assets);
    if (!ok) (void)fprintf(stderr, "%s\n", error.message);
    return ok ? 0 : 1;
}
