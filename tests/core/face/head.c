#include "support/puppet.h"

#include "face/head.h"

TEST(a_rigid_motion_is_recovered_beside_a_smile) {
    mx_head head;
    mx_head_init(&head);
    mx_random random = mx_random_stream(4, 0);
    for (int trial = 0; trial < 20; trial++) {
        float draws[6];
        for (int i = 0; i < 6; i++) draws[i] = mx_random_uniform(&random, -4, 4);
        mx_head_motion truth = {{draws[0], draws[1], -draws[2], draws[3]},
                                {draws[4], draws[2], draws[1], draws[5]}};
        mx_field rigid, seen, fitted;
        mx_head_motion_field(&head, &truth, &rigid);
        for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
            mx_point at = mx_cell_centre(cell);
            mx_point smile = puppet_smile((mx_point){112 * at.x, 112 * at.y});
            seen.u[cell] = rigid.u[cell] + 2 * smile.x;
            seen.v[cell] = rigid.v[cell] + 2 * smile.y;
        }
        mx_head_motion found = mx_head_fit(&head, &seen, 4);
        mx_head_motion_field(&head, &found, &fitted);
        for (int cell = 0; cell < MX_FIELD_CELLS; cell++) {
            if (head.rigidity[cell] == 0) continue;
            assert_near(fitted.u[cell], rigid.u[cell], 0.08);
            assert_near(fitted.v[cell], rigid.v[cell], 0.08);
        }
    }
}

TEST(the_similarity_moves_points_as_the_motion_does) {
    mx_head_motion motion = {{1, 2, -3, 0}, {-4, 3, 2, 0}};
    mx_point corner = mx_affine_apply(mx_head_motion_similarity(&motion), (mx_point){112, 0});
    assert_near(corner.x, 112 + 1 + 2 * 0.5 + 3 * 0.5, 1e-4);
    assert_near(corner.y, -4 + 3 * 0.5 - 2 * 0.5, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rigid_motion_is_recovered_beside_a_smile),
        cmocka_unit_test(the_similarity_moves_points_as_the_motion_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
