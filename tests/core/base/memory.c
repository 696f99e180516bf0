#include "support/test.h"

#include "base/memory.h"

TEST(blocks_are_zeroed_and_aligned) {
    for (size_t size = 0; size < 200; size += 7) {
        uint8_t *block = NULL;
        assert_ok(block = mx_allocate(size, 1, &error));
        assert_int_equal((uintptr_t)block % MX_ALIGNMENT, 0);
        for (size_t i = 0; i < size + MX_ALIGNMENT; i++) assert_int_equal(block[i], 0);
        mx_free(block);
    }
}

TEST(a_size_that_overflows_is_refused) {
    assert_fails(mx_allocate(SIZE_MAX / 2 + 2, 2, &error), MX_ERROR_LIMIT, "over the limit");
}

TEST(growing_keeps_the_items) {
    int *items = NULL;
    size_t capacity = 0;
    for (int count = 1; count <= 100; count++) {
        assert_ok(items = mx_grow(items, &capacity, (size_t)count, sizeof *items, &error));
        items[count - 1] = count;
    }
    assert_fails(mx_grow(items, &capacity, SIZE_MAX, sizeof *items, &error), MX_ERROR_LIMIT,
                 "limit");
    for (int i = 0; i < 100; i++) assert_int_equal(items[i], i + 1);
    mx_free(items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_zeroed_and_aligned),
        cmocka_unit_test(a_size_that_overflows_is_refused),
        cmocka_unit_test(growing_keeps_the_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
