#include "support/files.h"

#include "io/flo.h"

/* Two pixels by one: (1, 2) and (-0.5, 0). */
static const char FILE_BYTES[] = "PIEH\2\0\0\0\1\0\0\0\0\0\x80\x3f\0\0\0\x40\0\0\0\xbf\0\0\0";

TEST(the_layout_is_middleburys) {
    mx_plane flow[2];
    write_bytes("given.flo", FILE_BYTES, sizeof FILE_BYTES);
    assert_ok(mx_flo_read("given.flo", flow, &error));
    assert_near(flow[0].data[1], -0.5, 0);
    assert_near(flow[1].data[0], 2, 0);
    assert_ok(mx_flo_write("copy.flo", flow, &error));
    shell("cmp given.flo copy.flo");
    mx_plane_free(&flow[0]);
    mx_plane_free(&flow[1]);
}

static bool read_changed(size_t at, char byte, size_t size, mx_error *error) {
    char bytes[sizeof FILE_BYTES];
    mx_plane flow[2];
    memcpy(bytes, FILE_BYTES, sizeof bytes);
    bytes[at] = byte;
    write_bytes("bad.flo", bytes, size);
    return mx_flo_read("bad.flo", flow, error);
}

TEST(each_fault_is_named) {
    assert_fails(read_changed(0, 'X', 28, &error), MX_ERROR_INPUT, "starts with PIEH");
    assert_fails(read_changed(0, 'P', 27, &error), MX_ERROR_INPUT,
                 "takes 28 bytes, but the file has 27");
    assert_fails(read_changed(6, 1, 28, &error), MX_ERROR_LIMIT, "65538 x 1");
    assert_fails(read_changed(15, 0x7f, 28, &error), MX_ERROR_INPUT,
                 "x 0, y 0 is not a finite number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_is_middleburys),
        cmocka_unit_test(each_fault_is_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
