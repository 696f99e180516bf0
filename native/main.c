#include "cli/command.h"
#include "cli/terminal.h"
#include "system/file.h"
#include "system/interrupt.h"

#include <errno.h>
#include <string.h>

#ifdef __wasi__
#include <stdlib.h>
#include <unistd.h>
#define COMMAND_LIST "cli/wasi_commands.def"
#define OTHER_COMMANDS ". To train, simulate or write video, build the native program"
#else
#define COMMAND_LIST "cli/commands.def"
#define OTHER_COMMANDS ""
#endif

#define COMMAND(name) extern const mx_command mx_##name##_command;
#include COMMAND_LIST
#undef COMMAND

static const mx_command *const COMMANDS[] = {
#define COMMAND(name) &mx_##name##_command,
#include COMMAND_LIST
#undef COMMAND
    NULL,
};

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_USAGE };

static void print_commands(FILE *stream) {
    fputs("microexpr finds brief facial expressions in video and names them.\n\n"
          "Usage: microexpr COMMAND [options]\n\nCommands:\n",
          stream);
    for (const mx_command *const *command = COMMANDS; *command; command++)
        fprintf(stream, "  %-11s%s\n", (*command)->name, (*command)->summary);
    fputs("\n\"microexpr COMMAND --help\" explains one, and \"microexpr --version\" gives the "
          "version.\n"
          "\nExample:\n  microexpr analyze --single clip.mp4\n",
          stream);
}

static const mx_command *find_command(const char *name) {
    const mx_command *const *command = COMMANDS;
    while (*command && strcmp((*command)->name, name) != 0) command++;
    return *command;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_command(const mx_command *command, int count, char **words) {
    for (int at = 0; at < count && strcmp(words[at], "--") != 0; at++) {
        if (!is_help(words[at])) continue;
        mx_command_print_help(command);
        return EXIT_DONE;
    }
    mx_arguments arguments;
    mx_error error = {0};
    if (mx_command_parse(command, count, words, &arguments, &error) &&
        command->run(&arguments, &error))
        return EXIT_DONE;
    mx_print_error(&error);
    if (error.status != MX_ERROR_ARGUMENT) return EXIT_FAILED;
    mx_note("See \"microexpr %s --help\".", command->name);
    return EXIT_BAD_USAGE;
}

static int run(int count, char **words) {
    if (count < 1) {
        print_commands(stderr);
        return EXIT_BAD_USAGE;
    }
    const mx_command *command = find_command(words[0]);
    if (command) return run_command(command, count - 1, words + 1);
    if (strcmp(words[0], "--version") == 0) {
        printf("microexpr %s\n", mx_version());
        return EXIT_DONE;
    }
    if (is_help(words[0]) || strcmp(words[0], "help") == 0) {
        command = count > 1 ? find_command(words[1]) : NULL;
        if (command)
            mx_command_print_help(command);
        else
            print_commands(stdout);
        return EXIT_DONE;
    }
    if (strchr(words[0], '.') && mx_file_exists(words[0]))
        mx_note("microexpr: expected a command before %s, such as analyze", words[0]);
    else
        mx_note("microexpr: there is no command \"%s\"; \"microexpr --help\" lists them%s",
                words[0], OTHER_COMMANDS);
    return EXIT_BAD_USAGE;
}

int main(int argc, char **argv) {
#ifdef __wasi__
    /* WASI has no working folder. Without one, "a/b" and "/a/b" would be the same path. */
    if (getenv("PWD")) chdir(getenv("PWD"));
#endif
    mx_interrupt_catch();
    int status = run(argc - 1, argv + 1);
    errno = EIO; /* the cause of an earlier failed write is no longer known */
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    mx_note("microexpr: the results could not be written: %s", strerror(errno));
    return EXIT_FAILED;
}
