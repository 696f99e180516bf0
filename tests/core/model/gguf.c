#include "support/test.h"

#include "base/memory.h"
#include "model/gguf_format.h"
#include "model/gguf_writer.h"

typedef struct {
    uint8_t *bytes;
    size_t size;
} file;

static const int units[] = {1, -2, 12};
static const float scales[] = {0.5F, -3};
static const char classes[][9] = {"negative", "", "überr"};
static const int16_t cells[] = {1, 2, 3, -4, 5, 6};

static mx_gguf_writer *start_sample(void) {
    mx_gguf_writer *writer;
    assert_ok(mx_gguf_writer_open("sample", &writer, &error));
    mx_gguf_put_tensor(writer, "cells", &(mx_gguf_tensor){MX_GGUF_I16, 2, {3, 2}, cells});
    mx_gguf_put_int(writer, "depth", -3);
    mx_gguf_put_float(writer, "rate", 0.25F);
    mx_gguf_put_string(writer, "title", "a title");
    mx_gguf_put_ints(writer, "units", units, MX_COUNT(units));
    mx_gguf_put_ints(writer, "nothing", NULL, 0);
    mx_gguf_put_floats(writer, "scales", scales, MX_COUNT(scales));
    mx_gguf_put_strings(writer, "classes", classes[0], sizeof classes[0], MX_COUNT(classes));
    mx_gguf_put_tensor(writer, "weights", &(mx_gguf_tensor){MX_GGUF_F32, 1, {2}, scales});
    return writer;
}

static file finish(mx_gguf_writer *writer) {
    file made;
    assert_ok(mx_gguf_writer_finish(writer, &made.bytes, &made.size, &error));
    mx_gguf_writer_close(writer);
    return made;
}

static size_t offset_after(file in, const char *text) {
    size_t at = 0;
    while (memcmp(in.bytes + at, text, strlen(text)) != 0) at++;
    return at + strlen(text);
}

/* Makes the checksum right again, as the author of a hostile file would. */
static void seal(file changed, size_t checksum_at) {
    uint32_t checksum = mx_gguf_crc32(changed.bytes, changed.size, checksum_at);
    memcpy(changed.bytes + checksum_at, &checksum, sizeof checksum);
}

TEST(reads_back_what_was_written) {
    file sample = finish(start_sample());
    mx_gguf *gguf;
    assert_ok(mx_gguf_open(sample.bytes, sample.size, "sample", &gguf, &error));

    int ints[3], count;
    float floats[2];
    char texts[3][9] = {0};
    assert_ok(mx_gguf_get_int(gguf, "depth", -3, 0, ints, &error));
    assert_int_equal(ints[0], -3);
    assert_ok(mx_gguf_get_float(gguf, "rate", floats, &error));
    assert_near(floats[0], 0.25, 0);
    assert_ok(mx_gguf_get_ints(gguf, "units", ints, 3, &count, &error));
    assert_memory_equal(ints, units, sizeof units);
    assert_ok(mx_gguf_get_ints(gguf, "nothing", ints, 3, &count, &error));
    assert_int_equal(count, 0);
    assert_ok(mx_gguf_get_floats(gguf, "scales", floats, 2, &count, &error));
    assert_memory_equal(floats, scales, sizeof scales);
    assert_ok(mx_gguf_get_strings(gguf, "classes", texts[0], 9, 3, &count, &error));
    assert_memory_equal(texts, classes, sizeof classes);
    assert_ok(mx_gguf_get_string(gguf, "title", texts[0], 8, &error));
    assert_string_equal(texts[0], "a title");

    mx_gguf_tensor tensor;
    assert_ok(mx_gguf_get_tensor(gguf, "cells", &tensor, &error));
    assert_true(tensor.type == MX_GGUF_I16 && tensor.rank == 2 && tensor.shape[0] == 3);
    assert_int_equal(mx_gguf_tensor_bytes(&tensor), sizeof cells);
    assert_memory_equal(tensor.data, cells, sizeof cells);
    assert_ok(mx_gguf_get_tensor(gguf, "weights", &tensor, &error));
    assert_memory_equal(tensor.data, scales, sizeof scales);
    assert_true(mx_gguf_has(gguf, "cells") && mx_gguf_has(gguf, "rate"));
    assert_false(mx_gguf_has(gguf, "cell"));
    mx_gguf_close(gguf);
    mx_free(sample.bytes);
}

TEST(names_the_value_that_is_missing_or_unfit) {
    mx_gguf_writer *writer = start_sample();
    mx_gguf_put_float(writer, "broken", NAN);
    file sample = finish(writer);
    mx_gguf *gguf;
    assert_ok(mx_gguf_open(sample.bytes, sample.size, "sample", &gguf, &error));
    int ints[3], count;
    float value;
    char text[7];
    mx_gguf_tensor tensor;
    assert_fails(mx_gguf_get_float(gguf, "age", &value, &error), MX_ERROR_INPUT, "lacks \"age\"");
    assert_fails(mx_gguf_get_float(gguf, "depth", &value, &error), MX_ERROR_INPUT, "\"depth\"");
    assert_fails(mx_gguf_get_float(gguf, "scales", &value, &error), MX_ERROR_INPUT, "one value");
    assert_fails(mx_gguf_get_float(gguf, "broken", &value, &error), MX_ERROR_INPUT, "not finite");
    assert_fails(mx_gguf_get_int(gguf, "depth", 0, 9, ints, &error), MX_ERROR_INPUT, "but is -3");
    assert_fails(mx_gguf_get_ints(gguf, "units", ints, 2, &count, &error), MX_ERROR_LIMIT, "has 3");
    assert_fails(mx_gguf_get_string(gguf, "title", text, 7, &error), MX_ERROR_INPUT, "at most 6");
    assert_fails(mx_gguf_get_tensor(gguf, "units", &tensor, &error), MX_ERROR_INPUT, "tensor");
    mx_gguf_close(gguf);
    mx_free(sample.bytes);
}

TEST(says_what_kind_of_file_came) {
    mx_gguf *gguf;
    mx_gguf_writer *writer = start_sample();
    mx_gguf_put_int(writer, "cells", 1);
    file twice = finish(writer);
    assert_fails(mx_gguf_open(twice.bytes, twice.size, "other", &gguf, &error), MX_ERROR_INPUT,
                 "is a \"sample\" file");
    assert_fails(mx_gguf_open(twice.bytes, twice.size, "sample", &gguf, &error), MX_ERROR_INPUT,
                 "\"cells\" twice");
    assert_fails(mx_gguf_open("<html>", 6, "sample", &gguf, &error), MX_ERROR_INPUT, "a GGUF file");
    assert_fails(mx_gguf_open(NULL, 0, "sample", &gguf, &error), MX_ERROR_INPUT, "0 bytes");
    mx_free(twice.bytes);
}

TEST(the_checksum_is_the_standard_crc32) {
    assert_int_equal(mx_gguf_crc32((const uint8_t *)"12345678....9", 13, 8), 0xCBF43926U);
}

TEST(refuses_every_truncation_and_every_changed_byte) {
    file sample = finish(start_sample());
    mx_gguf *gguf;
    for (size_t at = 0; at < sample.size; at++) {
        assert_fails(mx_gguf_open(sample.bytes, at, "sample", &gguf, &error), MX_ERROR_INPUT, "");
        uint8_t bit = (uint8_t)(1U << (at % 8));
        sample.bytes[at] ^= bit;
        assert_fails(mx_gguf_open(sample.bytes, sample.size, "sample", &gguf, &error),
                     MX_ERROR_INPUT, "");
        sample.bytes[at] ^= bit;
    }
    mx_free(sample.bytes);
}

TEST(refuses_tensors_that_share_bytes) {
    file sample = finish(start_sample());
    size_t offset_at = offset_after(sample, "weights") + 4 + 8 + 4;
    assert_int_equal(sample.bytes[offset_at], MX_GGUF_ALIGNMENT);
    sample.bytes[offset_at] = 0;
    seal(sample, offset_after(sample, MX_GGUF_CHECKSUM_KEY) + 4);
    mx_gguf *gguf;
    assert_fails(mx_gguf_open(sample.bytes, sample.size, "sample", &gguf, &error), MX_ERROR_INPUT,
                 "expected a tensor");
    mx_free(sample.bytes);
}

TEST(a_forged_file_gives_only_tensors_that_lie_inside_it) {
    file sample = finish(start_sample());
    size_t checksum_at = offset_after(sample, MX_GGUF_CHECKSUM_KEY) + 4;
    int opened = 0;
    for (size_t at = 0; at < sample.size; at++) {
        uint8_t original = sample.bytes[at];
        for (int step = 1; step < 256; step = 2 * step + 1) {
            sample.bytes[at] = (uint8_t)(original + step);
            seal(sample, checksum_at);
            mx_gguf *gguf;
            mx_gguf_tensor tensor;
            mx_error error;
            if (mx_gguf_open(sample.bytes, sample.size, "sample", &gguf, &error) &&
                mx_gguf_get_tensor(gguf, "weights", &tensor, &error)) {
                size_t start = (size_t)((const uint8_t *)tensor.data - sample.bytes);
                assert_true(start + mx_gguf_tensor_bytes(&tensor) <= sample.size);
                opened++;
            } else {
                assert_int_equal(error.status, MX_ERROR_INPUT);
            }
            mx_gguf_close(gguf);
        }
        sample.bytes[at] = original;
    }
    assert_true(opened > 100);
    mx_free(sample.bytes);
}

TEST(the_writer_reports_its_first_failure_at_the_end) {
    char long_name[MX_GGUF_NAME_SIZE + 1] = {0};
    memset(long_name, 'n', MX_GGUF_NAME_SIZE);
    mx_gguf_writer *writer = start_sample();
    mx_gguf_put_int(writer, long_name, 1);
    mx_gguf_put_tensor(writer, "empty", &(mx_gguf_tensor){MX_GGUF_F32, 1, {0}, scales});
    file made;
    assert_fails(mx_gguf_writer_finish(writer, &made.bytes, &made.size, &error), MX_ERROR_ARGUMENT,
                 "63 bytes");
    mx_gguf_writer_close(writer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_back_what_was_written),
        cmocka_unit_test(names_the_value_that_is_missing_or_unfit),
        cmocka_unit_test(says_what_kind_of_file_came),
        cmocka_unit_test(the_checksum_is_the_standard_crc32),
        cmocka_unit_test(refuses_every_truncation_and_every_changed_byte),
        cmocka_unit_test(refuses_tensors_that_share_bytes),
        cmocka_unit_test(a_forged_file_gives_only_tensors_that_lie_inside_it),
        cmocka_unit_test(the_writer_reports_its_first_failure_at_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
