#include "support/files.h"

#include "system/interrupt.h"
#include "system/output.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

TEST(the_earlier_file_stays_until_the_new_one_is_whole) {
    mx_output output;
    shell(
        "mkdir whole && printf old > whole/file && chmod 600 whole/file && ln -s whole/file link");
    assert_ok(mx_output_open("link", &output, &error));
    fputs("dropped", output.stream);
    fflush(output.stream);
    shell("test $(cat whole/file) = old");
    mx_output_discard(&output);
    assert_ok(mx_output_write("link", "new", 3, &error));
    shell("test -L link && test $(cat whole/file) = new && test $(ls -A whole) = file && ls -l "
          "whole | grep -q rw-------");
}

TEST(a_full_disk_is_an_error_that_leaves_the_earlier_file) {
    static const char LARGE[100000];
    shell("mkdir full && printf old > full/file");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    mx_error error;
    bool written = mx_output_write("full/file", LARGE, sizeof LARGE, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_string_equal(strstr(error.message, "full/file"),
                        "full/file could not be written: File too large");
    shell("test $(cat full/file) = old && test $(ls -A full) = file");
}

TEST(an_interrupt_leaves_nothing) {
    shell("mkdir stopped");
    pid_t child = fork();
    if (child == 0) {
        mx_output output;
        mx_error error;
        mx_interrupt_catch();
        if (mx_output_open("stopped/file", &output, &error)) raise(SIGTERM);
        _exit(1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    shell("rmdir stopped");
}

TEST(a_kill_leaves_the_earlier_file_and_on_linux_nothing_else) {
    shell("mkdir killed && printf old > killed/file");
    pid_t child = fork();
    if (child == 0) {
        mx_output output;
        mx_error error;
        if (!mx_output_open("killed/file", &output, &error)) _exit(1);
        fputs("half", output.stream);
        fflush(output.stream);
        raise(SIGKILL);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    shell("test $(cat killed/file) = old");
    mx_output probe;
    assert_ok(mx_output_open("killed/other", &probe, &error));
    bool disk_allows_it = probe.is_unnamed;
    mx_output_discard(&probe);
    if (disk_allows_it) shell("test $(ls -A killed) = file");
}

TEST(no_name_of_an_input_is_overwritten) {
    mx_output output;
    shell("printf data > input && ln input hard && ln -s input soft");
    assert_ok(mx_output_open("input", &output, &error));
    assert_file_holds("input", "data");
    assert_fails(mx_output_commit(&output, &error), MX_ERROR_INPUT, "is an input");
    assert_fails(mx_output_check("./input", &error), MX_ERROR_INPUT, "is an input");
    assert_fails(mx_output_write("hard", "", 0, &error), MX_ERROR_INPUT, "is an input");
    assert_fails(mx_output_write("soft", "", 0, &error), MX_ERROR_INPUT, "is an input");
    assert_file_holds("input", "data");
}

TEST(a_pipe_is_written_to_and_not_replaced) {
    shell("mkfifo pipe; cat pipe > /dev/null &");
    assert_ok(mx_output_check("pipe", &error) && mx_output_write("pipe", "x", 1, &error));
    shell("test -p pipe");
}

TEST(a_path_that_cannot_be_written_is_refused_early) {
    assert_fails(mx_output_check("absent/file", &error), MX_ERROR_SYSTEM,
                 "absent/file could not be written");
    assert_fails(mx_output_check(".", &error), MX_ERROR_INPUT, "is a folder");
}

TEST(a_file_over_the_cap_is_not_read) {
    mx_bytes file;
    write_text("five", "12345");
    assert_fails(mx_file_read("five", 4, &file, &error), MX_ERROR_LIMIT, "over the limit");
    assert_fails(mx_file_read("/dev/zero", 200000, &file, &error), MX_ERROR_LIMIT,
                 "over the limit");
    assert_ok(mx_file_read("five", 5, &file, &error));
    mx_free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_earlier_file_stays_until_the_new_one_is_whole),
        cmocka_unit_test(a_full_disk_is_an_error_that_leaves_the_earlier_file),
        cmocka_unit_test(an_interrupt_leaves_nothing),
        cmocka_unit_test(a_kill_leaves_the_earlier_file_and_on_linux_nothing_else),
        cmocka_unit_test(no_name_of_an_input_is_overwritten),
        cmocka_unit_test(a_pipe_is_written_to_and_not_replaced),
        cmocka_unit_test(a_path_that_cannot_be_written_is_refused_early),
        cmocka_unit_test(a_file_over_the_cap_is_not_read),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
