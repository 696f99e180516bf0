/* lbp_probe WIDTH HEIGHT RADIUS: a picture in; its codes out, by plain C and then by vectors. */
#include "bench/support/driver.h"

#include "image/lbp_kernels.h"

int main(int count, char **words) {
    int radius = argument(count, words, 3);
    mx_plane picture = read_plane(argument(count, words, 1), argument(count, words, 2));
    mx_plane codes = new_plane(picture.width - 2 * radius, picture.height - 2 * radius);
    const mx_simd sets[] = {MX_SIMD_PLAIN, mx_best_simd()};
    for (int i = 0; i < 2; i++) {
        MX_PICK_KERNELS(mx_lbp_kernels, sets[i])->codes(&picture, radius, &codes);
        write_plane(&codes);
    }
    mx_plane_free(&picture);
    mx_plane_free(&codes);
    return 0;
}
