/* A command declares its options; parsing, checking and `--help` follow from that.
 *
 *     enum { OUTPUT, GAIN };
 *     static const mx_option OPTIONS[] = {
 *         [OUTPUT] = MX_OUTPUT_OPTION("FILE.mp4", "the video to write"),
 *         [GAIN] = {.name = "gain", .type = MX_OPTION_NUMBER, .value = "N", .fallback = "20",
 *                   .min = 0, .max = 200, .help = "how much to magnify"},
 *     };
 *     const mx_command mx_magnify_command = {.name = "magnify", .., MX_OPTIONS(OPTIONS)};
 *
 * Its `run` then reads `arguments->values[GAIN].number`. cli/commands.def lists the commands. */
#ifndef MX_CLI_COMMAND_H
#define MX_CLI_COMMAND_H

#include "base/memory.h"

typedef enum {
    MX_OPTION_FLAG,
    MX_OPTION_TEXT,
    MX_OPTION_INTEGER, /* from `min` to `max` */
    MX_OPTION_NUMBER,  /* from `min` to `max` */
    MX_OPTION_CHOICE,  /* `value` lists the choices: "tvl1|farneback" */
} mx_option_type;

typedef struct {
    const char *name; /* without its dashes */
    char letter;      /* for a short form, such as -o */
    mx_option_type type;
    const char *value; /* stands for the value in the help: "FILE" */
    const char *help;
    const char *fallback; /* the default, as a user would type it */
    double min, max;
    bool required;
} mx_option;

enum { MX_MAX_OPTIONS = 48, MX_MAX_USES = 16, MX_ANY_COUNT = 1 << 30 };

/* All zeros for an option that was not given and has no default. */
typedef struct {
    bool given;
    const char *text;
    double number;
    int integer;                    /* for a choice, its place in the list, from 0 */
    const char *texts[MX_MAX_USES]; /* of every use, in order; the rest is from the last */
    int count;
} mx_value;

typedef struct {
    char **operands;
    int operand_count;
    mx_value values[MX_MAX_OPTIONS]; /* in the order of the command's options */
    int threads;                     /* --threads, or else the number of cores */
    uint64_t seed;                   /* --seed, or else 1 */
} mx_arguments;

typedef struct {
    const char *name;
    const char *summary;  /* one line, for the list of commands */
    const char *operands; /* "INPUT..." */
    int min_operands, max_operands;
    const char *details; /* more lines for --help, or NULL */
    const char *example; /* a whole command line, or several */
    const mx_option *options;
    int option_count;
    bool takes_threads, takes_seed;
    /* The error is printed for it. MX_ERROR_ARGUMENT exits with status 2, any other with 1.
     * Results are printed to stdout, whose failure is noticed afterwards. */
    bool (*run)(const mx_arguments *arguments, mx_error *error);
} mx_command;

#define MX_OPTIONS(array) .options = (array), .option_count = MX_COUNT(array)

/* Options that several commands share. */
#define MX_OUTPUT_OPTION(placeholder, words)                                                       \
    {.name = "output",                                                                             \
     .letter = 'o',                                                                                \
     .type = MX_OPTION_TEXT,                                                                       \
     .value = (placeholder),                                                                       \
     .help = (words),                                                                              \
     .required = true}
#define MX_MODEL_OPTION                                                                            \
    {.name = "model",                                                                              \
     .type = MX_OPTION_TEXT,                                                                       \
     .value = "FILE",                                                                              \
     .help = "a model file to use in place of the built-in one"}
#define MX_BACKBONES_OPTION                                                                        \
    {.name = "backbones",                                                                          \
     .type = MX_OPTION_TEXT,                                                                       \
     .value = "LIST",                                                                              \
     .help = "for cnn-pso-svm: names, ONNX files or folders, with commas between"}
#define MX_FPS_OPTION                                                                              \
    {.name = "fps",                                                                                \
     .type = MX_OPTION_NUMBER,                                                                     \
     .value = "N",                                                                                 \
     .min = MX_MIN_FPS,                                                                            \
     .max = MX_MAX_FPS,                                                                            \
     .help = "frames a second: needed for a folder, and overrides a video's own"}
#define MX_LANDMARKS_OPTION                                                                        \
    {.name = "landmarks",                                                                          \
     .type = MX_OPTION_TEXT,                                                                       \
     .value = "FILE",                                                                              \
     .help = "a CSV file of landmarks to use in place of the face finder"}
#define MX_JSON_OPTION {.name = "json", .help = "print JSON"}

/* Reads the words that follow the command's name, and moves the operands to their front. */
bool mx_command_parse(const mx_command *command, int count, char **words, mx_arguments *arguments,
                      mx_error *error);
void mx_command_print_help(const mx_command *command);

#endif
