#include "support/test.h"

#include "base/text.h"

TEST(a_text_may_be_made_from_itself) {
    mx_name name = mx_name_of("%d", 3);
    name = mx_name_of("%s or %s", name.text, mx_phrase_of("%d", 4).text);
    assert_string_equal(name.text, "3 or 4");
}

TEST(a_long_text_is_cut_to_its_type) {
    assert_int_equal(strlen(mx_name_of("%999d", 1).text), MX_NAME_SIZE - 1);
    assert_int_equal(strlen(mx_phrase_of("%999d", 1).text), sizeof(mx_phrase) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_text_may_be_made_from_itself),
        cmocka_unit_test(a_long_text_is_cut_to_its_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
