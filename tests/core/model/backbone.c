#include "support/test.h"

#include "base/memory.h"
#include "support/backbones.h"

static bool round_trip(const mx_backbones *written, mx_backbones *read, mx_error *outcome) {
    mx_gguf_writer *writer;
    mx_gguf *gguf;
    uint8_t *bytes;
    size_t size;
    assert_ok(mx_gguf_writer_open("sample", &writer, &error));
    mx_backbones_write(writer, written);
    assert_ok(mx_gguf_writer_finish(writer, &bytes, &size, &error));
    assert_ok(mx_gguf_open(bytes, size, "sample", &gguf, &error));
    bool ok = mx_backbones_read(gguf, read, outcome);
    mx_gguf_close(gguf);
    mx_gguf_writer_close(writer);
    mx_free(bytes);
    return ok;
}

TEST(every_field_comes_back) {
    mx_backbones written = two_backbones(), read;
    assert_ok(round_trip(&written, &read, &error));
    assert_int_equal(read.count, 2);
    assert_int_equal(mx_backbones_feature_count(&read), 5);
    for (int i = 0; i < 2; i++) {
        const mx_backbone *got = &read.items[i], *put = &written.items[i];
        assert_string_equal(got->name, put->name);
        assert_string_equal(got->sha256, put->sha256);
        assert_true(got->width == put->width && got->height == put->height);
        assert_true(got->channels_last == put->channels_last && got->blue_first == put->blue_first);
        assert_memory_equal(got->mean, put->mean, sizeof got->mean);
        assert_memory_equal(got->deviation, put->deviation, sizeof got->deviation);
    }
}

TEST(a_name_cannot_lead_out_of_a_folder) {
    static const char *const NAMES[] = {"", "..", "../x", "a/b", "a\\b", "a:b", "a?b", "a%2fb"};
    for (int i = 0; i < MX_COUNT(NAMES); i++) {
        mx_backbones written = two_backbones(), read;
        memcpy(written.items[1].name, NAMES[i], strlen(NAMES[i]) + 1);
        assert_fails(round_trip(&written, &read, &error), MX_ERROR_INPUT, "backbone's name");
    }
}

TEST(impossible_records_are_refused) {
    mx_backbones bad[6], read;
    for (int i = 0; i < MX_COUNT(bad); i++) bad[i] = two_backbones();
    bad[0].items[1].height = MX_MAX_BACKBONE_SIDE + 1;
    assert_fails(round_trip(&bad[0], &read, &error), MX_ERROR_LIMIT, "Second_2: expected an input");
    bad[1].items[0].feature_count = MX_MAX_BACKBONE_FEATURES + 1;
    assert_fails(round_trip(&bad[1], &read, &error), MX_ERROR_LIMIT, "outputs");
    bad[2].items[0].deviation[2] = 0;
    assert_fails(round_trip(&bad[2], &read, &error), MX_ERROR_INPUT, "positive deviation");
    bad[3].items[0].sha256[63] = 0;
    assert_fails(round_trip(&bad[3], &read, &error), MX_ERROR_INPUT, "SHA-256");
    bad[4].items[1] = bad[4].items[0];
    assert_fails(round_trip(&bad[4], &read, &error), MX_ERROR_INPUT, "first-1.0 twice");
    bad[5].count = 0;
    assert_fails(round_trip(&bad[5], &read, &error), MX_ERROR_INPUT, "backbones.count");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_comes_back),
        cmocka_unit_test(a_name_cannot_lead_out_of_a_folder),
        cmocka_unit_test(impossible_records_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
