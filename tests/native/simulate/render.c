/* Fits a made-up rig to a painted face, and checks the frames against geometry. */
#include "simulate/render.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "support/test.h"

enum { SIDE = 240, PIXELS_PER_CM = 10, IRIS_GREY = 20, FACE_DEPTH_CM = 10 };
static const mx_affine CM_TO_FRAME = {
    .xx = PIXELS_PER_CM, .x0 = 120, .yy = PIXELS_PER_CM, .y0 = 90};

static sim_rig rig;
static sim_portrait portrait;
static sim_pose pose;
static sim_script script;
static uint8_t photograph[SIDE][SIDE];
static float colours[3][SIDE][SIDE];

static void place_ring(mx_point *points, int count, mx_point centre, mx_point radius) {
    for (int i = 0; i < count; i++) {
        float angle = 2 * (float)MX_PI * (float)i / (float)count;
        points[i] =
            (mx_point){centre.x - radius.x * cosf(angle), centre.y - radius.y * sinf(angle)};
    }
}

static void make_rig(void) {
    mx_point *points = rig.landmarks, jaw[32];
    place_ring(jaw, 32, (mx_point){0, 0}, (mx_point){7.4F, -11});
    memcpy(points, jaw, 17 * sizeof *jaw);
    for (int i = 0; i < 10; i++) points[17 + i] = (mx_point){1.2F * ((float)i - 4.5F), -2.7F};
    for (int i = 0; i < 4; i++) points[27 + i] = (mx_point){0, (float)i};
    for (int i = 0; i < 5; i++) points[31 + i] = (mx_point){0.6F * (float)(i - 2), 4.6F};
    place_ring(points + 36, 6, (mx_point){-3.2F, 0}, (mx_point){1.4F, 0.5F});
    place_ring(points + 42, 6, (mx_point){3.2F, 0}, (mx_point){1.4F, 0.5F});
    place_ring(points + 48, 12, (mx_point){0, 6.8F}, (mx_point){2.5F, 1});
    place_ring(points + 60, 8, (mx_point){0, 6.8F}, (mx_point){2, 0.01F});
    sim_lattice_lay(points, &rig.neutral);
    for (int i = 0; i < SIM_LANDMARKS; i++)
        rig.landmark_nodes[i] = sim_lattice_node_of(&rig.neutral, points, i);
    for (int row = 0; row < SIM_ROWS; row++) {
        for (int column = 0; column < SIM_COLUMNS; column++) {
            rig.neutral.at[row][column].z = FACE_DEPTH_CM;
            rig.shapes[SIM_JAW_OPEN].at[row][column].y = row >= SIM_LOWER_LIP_ROW ? 3 : 0;
        }
    }
}

/* Skin is a ramp, so a pixel's brightness says where it came from. */
static float skin_grey(float x) { return 60 + x / 2; }

static void seat(float width) {
    make_rig();
    mx_point landmarks[SIM_LANDMARKS];
    for (int i = 0; i < SIM_LANDMARKS; i++) {
        mx_point own = {width * rig.landmarks[i].x, rig.landmarks[i].y};
        landmarks[i] = mx_affine_apply(CM_TO_FRAME, own);
    }
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool iris = hypotf((float)x - 151.5F, (float)y - 89.5F) < 3.2F;
            photograph[y][x] = iris ? IRIS_GREY : (uint8_t)lroundf(skin_grey((float)x + 0.5F));
        }
    }
    mx_frame frame = {MX_PIXELS_GREY, SIDE, SIDE, .planes = {photograph[0]}, .strides = {SIDE}};
    assert_ok(sim_portrait_fit(&portrait, &rig, &frame, landmarks, &error));
    sim_script_free(&script);
}

static sim_cue *held_cue(void) { return sim_script_add(&script, (sim_timing){-2, -1, 1, 2}); }

static void draw(mx_point landmarks[SIM_LANDMARKS]) {
    sim_scene scene = {&rig, &portrait, &script, CM_TO_FRAME};
    mx_plane planes[3];
    for (int c = 0; c < 3; c++) planes[c] = mx_plane_over(colours[c][0], SIDE, SIDE);
    sim_pose_forget(&pose);
    sim_pose_take(&pose, &scene, 0);
    sim_render(&pose, &portrait, planes);
    if (landmarks) sim_pose_landmarks(&pose, &scene, landmarks);
    sim_script_free(&script);
}

TEST(a_face_at_rest_is_its_photograph) {
    seat(1);
    draw(NULL);
    double error = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) error += fabsf(colours[1][y][x] - (float)photograph[y][x]);
    }
    assert_near(error / (SIDE * SIDE), 0, 0.2);
    assert_near(colours[1][89][151], IRIS_GREY, 5);
}

TEST(the_lattice_meets_the_landmarks_of_a_wider_face) {
    seat(1.2F);
    static const int corners[] = {36, 39, 42, 45, 48, 54};
    for (int i = 0; i < MX_COUNT(corners); i++) {
        sim_node node = rig.landmark_nodes[corners[i]];
        float beside = rig.neutral.at[node.row][node.column].x - rig.landmarks[corners[i]].x;
        assert_near(portrait.rest.at[node.row][node.column].x - beside,
                    portrait.landmarks[corners[i]].x, 0.03);
    }
}

static float mean_cheek(void) {
    float sum = 0;
    for (int x = 100; x < 140; x++) sum += colours[1][120][x];
    return sum / 40;
}

TEST(a_shift_of_a_fifth_of_a_pixel_shows) {
    seat(1);
    draw(NULL);
    float before = mean_cheek();
    held_cue()->amounts[SIM_SHIFT_X] = 0.2F / PIXELS_PER_CM;
    draw(NULL);
    assert_near(mean_cheek() - before, skin_grey(-0.2F) - skin_grey(0), 0.01);
}

TEST(a_turn_moves_the_face_by_its_depth) {
    seat(1);
    mx_point landmarks[SIM_LANDMARKS];
    held_cue()->amounts[SIM_YAW] = 10;
    draw(landmarks);
    float angle = 10 * (float)MX_PI / 180, arm_cm = FACE_DEPTH_CM - 1;
    float shift = PIXELS_PER_CM * arm_cm * sinf(angle);
    assert_near(landmarks[30].x, 120 + shift, 0.05);
    assert_near(mean_cheek(), skin_grey(120 - shift / cosf(angle)), 0.4);
}

TEST(a_blink_hides_the_iris_and_a_glance_moves_it) {
    seat(1);
    held_cue()->amounts[SIM_BLINK] = 1;
    draw(NULL);
    for (int y = 80; y < 100; y++) assert_true(colours[1][y][151] > 100);
    held_cue()->amounts[SIM_GAZE_X] = 0.5F;
    draw(NULL);
    assert_true(colours[1][89][156] < 40 && colours[1][89][150] > 100);
}

TEST(the_jaw_opens_on_teeth_and_darkness) {
    seat(1);
    held_cue()->gesture = (sim_gesture){1, {{26, {1.2F, 1.2F}, true}}, 1};
    mx_point landmarks[SIM_LANDMARKS];
    draw(landmarks);
    int upper = (int)landmarks[62].y, lower = (int)landmarks[66].y;
    assert_true(lower - upper >= 8);
    assert_true(colours[1][upper + 2][124] > 150);
    assert_true(colours[1][(upper + 3 * lower) / 4][120] < 30);
}

TEST(a_one_sided_unit_moves_its_own_side) {
    seat(1);
    for (uint64_t style = 0; style < 20; style++) {
        mx_point landmarks[SIM_LANDMARKS];
        held_cue()->gesture = (sim_gesture){1, {{12, {0, 1}, true}}, style};
        draw(landmarks);
        assert_true(landmarks[54].y < 158 - 0.5F && landmarks[54].x > 145);
        assert_near(landmarks[48].y, 158, 0.25);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_at_rest_is_its_photograph),
        cmocka_unit_test(the_lattice_meets_the_landmarks_of_a_wider_face),
        cmocka_unit_test(a_shift_of_a_fifth_of_a_pixel_shows),
        cmocka_unit_test(a_turn_moves_the_face_by_its_depth),
        cmocka_unit_test(a_blink_hides_the_iris_and_a_glance_moves_it),
        cmocka_unit_test(the_jaw_opens_on_teeth_and_darkness),
        cmocka_unit_test(a_one_sided_unit_moves_its_own_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
