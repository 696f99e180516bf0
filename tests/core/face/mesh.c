#include "support/test.h"

#include "base/scalar.h"
#include "face/mesh.h"

static const float RADIANS = (float)(MX_PI / 180);

static void turn(float *first, float *second, float degrees) {
    float cosine = cosf(degrees * RADIANS), sine = sinf(degrees * RADIANS), was = *first;
    *first = cosine * was - sine * *second;
    *second = sine * was + cosine * *second;
}

/* The network's output for a head 100 wide and 128 high in the middle of its crop: only the points
 * that measure it lie off the centre. */
static void make_head(float yaw, float pitch, float roll, float values[MX_MESH_POINTS][3]) {
    static const struct {
        int index;
        float x, y;
    } marks[] = {{33, -30, -20}, {263, 30, -20}, {234, -50, 0},
                 {454, 50, 0},   {10, 0, -64},   {152, 0, 64}};
    memset(values, 0, MX_MESH_POINTS * sizeof values[0]);
    for (size_t mark = 0; mark < sizeof marks / sizeof marks[0]; mark++) {
        float *point = values[marks[mark].index];
        point[0] = marks[mark].x;
        point[1] = marks[mark].y;
        turn(&point[2], &point[1], pitch); /* the chin comes forward */
        turn(&point[0], &point[2], yaw);   /* the picture's right goes back */
        turn(&point[0], &point[1], roll);
    }
    for (int index = 0; index < MX_MESH_POINTS; index++) {
        values[index][0] += MX_MESH_SIDE / 2.0F;
        values[index][1] += MX_MESH_SIDE / 2.0F;
    }
}

static float head[MX_MESH_POINTS][3];
static mx_mesh mesh;

TEST(a_window_turns_clockwise_about_its_centre) {
    mx_affine map = mx_face_window_map((mx_face_window){{300, 200}, 50, 90 * RADIANS}, 10);
    mx_point centre = mx_affine_apply(map, (mx_point){5, 5});
    mx_point top_left = mx_affine_apply(map, (mx_point){0, 0});
    assert_near(centre.x, 300, 1e-3);
    assert_near(centre.y, 200, 1e-3);
    assert_near(top_left.x, 325, 1e-3);
    assert_near(top_left.y, 175, 1e-3);
}

TEST(overlap_is_intersection_over_union) {
    mx_face_window window = {{0, 0}, 10, 0};
    assert_near(mx_face_window_overlap(window, window), 1, 1e-6);
    assert_near(mx_face_window_overlap(window, (mx_face_window){{5, 0}, 10, 0}), 1 / 3.0, 1e-6);
    assert_near(mx_face_window_overlap(window, (mx_face_window){{1, 1}, 5, 0}), 0.25, 1e-6);
    assert_near(mx_face_window_overlap(window, (mx_face_window){{20, 20}, 10, 0}), 0, 0);
}

TEST(the_next_window_fits_the_face_at_any_roll) {
    for (int roll = -150; roll <= 150; roll += 25) {
        make_head(0, 0, (float)roll, head);
        mx_mesh_decode(head[0], 0, (mx_face_window){{300, 200}, 384, 20 * RADIANS}, &mesh);
        assert_near(mesh.next.centre.x, 300, 1e-2);
        assert_near(mesh.next.centre.y, 200, 1e-2);
        assert_near(mesh.next.side_px, 1.5 * 2 * 128, 1e-2);
        assert_near(mesh.next.roll_radians, (roll + 20) * RADIANS, 1e-4);
        assert_near(mesh.presence, 0.5, 1e-6);
    }
}

TEST(pose_recovers_yaw_and_pitch_at_any_roll) {
    for (int yaw = -60; yaw <= 60; yaw += 30) {
        for (int pitch = -40; pitch <= 40; pitch += 20) {
            make_head((float)yaw, (float)pitch, (float)(yaw - 2 * pitch), head);
            mx_mesh_decode(head[0], 9, (mx_face_window){{0, 0}, 500, 1}, &mesh);
            assert_near(mx_mesh_pose(&mesh).yaw_degrees, yaw, 0.01);
            assert_near(mx_mesh_pose(&mesh).pitch_degrees, pitch, 0.01);
        }
    }
}

TEST(impossible_points_are_no_face) {
    make_head(0, 0, 0, head);
    mx_mesh_decode(head[0], 9, (mx_face_window){{0, 0}, 100, 0}, &mesh);
    assert_true(mx_mesh_has_face(&mesh));
    mx_mesh_decode(head[0], 9, (mx_face_window){{0, 0}, 5, 0}, &mesh);
    assert_false(mx_mesh_has_face(&mesh));
    head[7][2] = NAN;
    mx_mesh_decode(head[0], 9, (mx_face_window){{0, 0}, 100, 0}, &mesh);
    assert_false(mx_mesh_has_face(&mesh));
}

static mx_look look_at_waves(float phase, float gain, float offset) {
    static float pixels[MX_MESH_SIDE * MX_MESH_SIDE];
    for (int pixel = 0; pixel < MX_MESH_SIDE * MX_MESH_SIDE; pixel++)
        pixels[pixel] = offset + gain * sinf((float)(pixel % MX_MESH_SIDE * MX_PI / 64) + phase);
    mx_plane crop = mx_plane_over(pixels, MX_MESH_SIDE, MX_MESH_SIDE);
    return mx_look_at(&crop);
}

TEST(likeness_is_correlation_whatever_the_light) {
    mx_look first = look_at_waves(0, 100, 128), blank = look_at_waves(0, 0, 128);
    for (int degrees = 0; degrees <= 180; degrees += 45) {
        mx_look second = look_at_waves((float)degrees * RADIANS, 10, 30);
        assert_near(mx_look_likeness(&first, &second), cosf((float)degrees * RADIANS), 1e-4);
    }
    assert_near(mx_look_likeness(&first, &blank), 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_turns_clockwise_about_its_centre),
        cmocka_unit_test(overlap_is_intersection_over_union),
        cmocka_unit_test(the_next_window_fits_the_face_at_any_roll),
        cmocka_unit_test(pose_recovers_yaw_and_pitch_at_any_roll),
        cmocka_unit_test(impossible_points_are_no_face),
        cmocka_unit_test(likeness_is_correlation_whatever_the_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
