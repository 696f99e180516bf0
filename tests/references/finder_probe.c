/* Shows finder.py what the command line keeps to itself: `finder_probe FINDER.gguf WIDTH HEIGHT`
 * takes RGBA frames, and prints every face of each as a line of JSON. */
#include "../bench/support/driver.h"

#include "base/memory.h"
#include "face/finder.h"

enum { MAX_FINDER_BYTES = 4 << 20 };

static mx_error error;

static void print_mesh(mx_face_window window, const mx_mesh *mesh) {
    mx_head_pose pose = mx_mesh_pose(mesh);
    printf("{\"window\":[%g,%g,%g,%g],", window.centre.x, window.centre.y, window.side_px,
           window.roll_radians);
    printf("\"presence\":%g,\"yaw\":%g,\"pitch\":%g,\"points\":", mesh->presence, pose.yaw_degrees,
           pose.pitch_degrees);
    for (int index = 0; index < MX_MESH_POINTS; index++)
        printf("%c[%.4f,%.4f,%.4f]", index ? ',' : '[', mesh->points[index].x,
               mesh->points[index].y, mesh->depths_px[index]);
    printf("]}");
}

/* `whole` is one fit that takes the frame as its crop. */
static void probe_frame(mx_search *search, const mx_frame *frame) {
    mx_mesh mesh;
    mx_face_windows found;
    float width = (float)frame->width, height = (float)frame->height;
    mx_face_window whole = {{width / 2, height / 2}, width, 0};
    require(mx_search_fit(search, frame, whole, &mesh, &error), error.message);
    printf("{\"whole\":");
    print_mesh(whole, &mesh);

    mx_face_windows views = mx_detector_views(mx_frame_upright_size(frame));
    require(mx_search_detect(search, frame, &views, &found, &error), error.message);
    printf(",\"faces\":[");
    for (int face = 0; face < found.count; face++) {
        require(mx_search_settle(search, frame, found.windows[face], &mesh, &error), error.message);
        if (face > 0) putchar(',');
        print_mesh(found.windows[face], &mesh);
    }
    puts("]}");
}

static void probe_faces(const mx_finder *finder, int width, int height) {
    mx_search *search;
    require(mx_search_open(finder, mx_best_simd(), &search, &error), error.message);
    size_t size = (size_t)width * (size_t)height * 4;
    uint8_t *pixels = mx_allocate(size, 1, &error);
    mx_frame frame = {MX_PIXELS_RGBA, width, height, .planes = {pixels}, .strides = {4 * width}};
    require(pixels && mx_frame_check(&frame, &error), error.message);
    while (fread(pixels, 1, size, stdin) == size) probe_frame(search, &frame);
    mx_free(pixels);
    mx_search_close(search);
}

int main(int count, char **arguments) {
    static uint8_t bytes[MAX_FINDER_BYTES];
    require(count == 4, "expected three arguments");
    FILE *file = fopen(arguments[1], "rb");
    require(file != NULL, "cannot open the finder's file");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);

    mx_finder *finder;
    require(mx_finder_open(bytes, size, &finder, &error), error.message);
    probe_faces(finder, argument(count, arguments, 2), argument(count, arguments, 3));
    mx_finder_close(finder);
    return 0;
}
