#include "fuzz/support/fuzz.h"

#include "cli/command.h"
#include "io/flo.h"

extern const mx_command mx_crossval_command;

static const char PART[] = "folds/part-1.fold";

static bool crossval(char *last_option, mx_error *error) {
    char *words[] = {"clips.csv",      "--method=flow-svm",       "--pso",
                     "--iterations=2", "--particles=2",           "--checkpoint=folds",
                     "--threads=1",    "--predictions=/dev/null", last_option};
    mx_arguments arguments;
    allow_vector_loads(true);
    return mx_command_parse(&mx_crossval_command, MX_COUNT(words), words, &arguments, error) &&
           mx_crossval_command.run(&arguments, error);
}

void seed_fold(void) {
    static const char CLIPS[] = "subject,path,label\n1,a.flo,a\n1,b.flo,b\n2,a.flo,a\n2,b.flo,b\n"
                                "3,a.flo,a\n3,b.flo,b\n";
    float values[] = {0, 1, 2, 3, 0};
    const mx_plane planes[] = {mx_plane_over(values, 2, 2), mx_plane_over(values + 1, 2, 2),
                               mx_plane_over(values, 2, 2)};
    mx_error error;
    save_as("clips.csv", (fuzz_input){(const uint8_t *)CLIPS, strlen(CLIPS)});
    for (int part = 1; part <= 3; part++) {
        char path[MX_MAX_PATH];
        if (mx_path_format(path, &error, "folds/part-%d.fold", part)) remove(path);
    }
    require(mx_flo_write("a.flo", planes, &error) && mx_flo_write("b.flo", planes + 1, &error) &&
            crossval("--json", &error));
    add_seed_from(PART);
}

/* The input is one part of a cross-validation, which is merged with the others and reported. */
void fuzz_fold(fuzz_input input) {
    mx_error error = {0};
    save_as(PART, input);
    succeeded(crossval("--merge", &error), &error);
}
