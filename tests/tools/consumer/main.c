/* Uses the installed library as another project would. */
#include <microexpr.h>

#include <stdio.h>

int main(void) {
    mx_model *model = NULL;
    mx_finder *finder = NULL;
    mx_error error;
    bool ok = mx_model_open_default(&model, &error) && mx_finder_open_default(&finder, &error);
    if (ok)
        printf("%s %d\n", mx_version(), mx_model_class_count(model));
    else
        fprintf(stderr, "%s\n", error.message);
    mx_finder_close(finder);
    mx_model_close(model);
    return !ok;
}
