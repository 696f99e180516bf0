#include "backbones/files.h"

#include "base/memory.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

#define EXTENSION ".onnx"

static const char *const PAPERS_FIVE[] = {"vgg16", "alexnet", "squeezenet", "mobilenetv2",
                                          "efficientnet-b0"};

/* Where `npm run backbones` puts them: tools/paths.ts has the same rule. */
static bool default_folder(char folder[MX_MAX_PATH], mx_error *error) {
    static const struct {
        const char *variable, *below;
    } PLACES[] = {{"MICROEXPR_BACKBONES", ""},
                  {"MICROEXPR_CACHE", "/backbones"},
                  {"XDG_CACHE_HOME", "/microexpr/backbones"},
                  {"HOME", "/.cache/microexpr/backbones"}};
    for (int i = 0; i < MX_COUNT(PLACES); i++) {
        const char *root = getenv(PLACES[i].variable);
        if (root && *root) return mx_path_format(folder, error, "%s%s", root, PLACES[i].below);
    }
    return mx_fail(error, MX_ERROR_SYSTEM,
                   "HOME is not set, so give the folder of the backbones with --backbones");
}

static bool default_path(const char *name, char path[MX_MAX_PATH], mx_error *error) {
    char folder[MX_MAX_PATH];
    return default_folder(folder, error) &&
           mx_path_format(path, error, "%s/%s" EXTENSION, folder, name);
}

static int stem_length(const char *path) {
    return (int)(strlen(mx_path_name(path)) - strlen(EXTENSION));
}

bool mx_backbone_name(const char *path, mx_backbone *backbone, mx_error *error) {
    char name[MX_MAX_PATH];
    snprintf(name, sizeof name, "%.*s", stem_length(path), mx_path_name(path));
    if (!mx_backbone_check_name(name, error)) return mx_fail_in(error, "rename %s", path);
    memcpy(backbone->name, name, strlen(name) + 1);
    return true;
}

static bool add_folder(const char *folder, mx_names *paths, mx_error *error) {
    mx_names names;
    if (!mx_folder_list(folder, &names, error)) return false;
    const int before = paths->count;
    char path[MX_MAX_PATH];
    bool ok = true;
    for (int i = 0; ok && i < names.count; i++)
        if (mx_path_has_extension(names.names[i], EXTENSION))
            ok = mx_path_format(path, error, "%s/%s", folder, names.names[i]) &&
                 mx_names_add(paths, path, error);
    mx_names_free(&names);
    return ok &&
           (paths->count > before || mx_fail(error, MX_ERROR_INPUT,
                                             "expected backbones in %s, but it has no " EXTENSION
                                             " file; `npm run backbones -- -o %s` gets the paper's",
                                             folder, folder));
}

static bool add_item(const char *item, mx_names *paths, mx_error *error) {
    char path[MX_MAX_PATH];
    if (mx_is_folder(item)) return add_folder(item, paths, error);
    if (mx_path_has_extension(item, EXTENSION)) return mx_names_add(paths, item, error);
    if (!mx_backbone_check_name(item, error))
        return mx_fail(error, MX_ERROR_INPUT,
                       "expected a backbone's name, an " EXTENSION
                       " file or a folder, but \"%s\" is none of them",
                       item);
    if (!default_path(item, path, error)) return false;
    if (mx_file_exists(path)) return mx_names_add(paths, path, error);
    return mx_fail(error, MX_ERROR_INPUT,
                   "there is no folder %s, and no backbone %s; `npm run backbones -- %s` gets it",
                   item, path, item);
}

/* A path that exists is taken whole, even with a comma in it. */
static bool add_list(const char *list, mx_names *paths, mx_error *error) {
    if (mx_file_exists(list)) return add_item(list, paths, error);
    for (const char *next = list;; next++) {
        char item[MX_MAX_PATH];
        next += strspn(next, " ");
        const int length = (int)strcspn(next, ",");
        if (!mx_path_format(item, error, "%.*s", length, next) || !add_item(item, paths, error))
            return false;
        next += length;
        if (!*next) return true;
    }
}

static bool add_papers_five(mx_names *paths, mx_error *error) {
    char path[MX_MAX_PATH];
    const char *missing[MX_COUNT(PAPERS_FIVE)];
    int missing_count = 0;
    for (int i = 0; i < MX_COUNT(PAPERS_FIVE); i++) {
        if (!default_path(PAPERS_FIVE[i], path, error)) return false;
        if (!mx_file_exists(path))
            missing[missing_count++] = PAPERS_FIVE[i];
        else if (!mx_names_add(paths, path, error))
            return false;
    }
    if (!default_folder(path, error)) return false;
    if (paths->count == 0)
        return mx_fail(error, MX_ERROR_INPUT,
                       "none of the paper's five backbones is in %s; get them with `npm run "
                       "backbones`, or name others with --backbones",
                       path);
    for (int i = 0; i < missing_count; i++)
        mx_note("Going on without the paper's %s, which is not in %s", missing[i], path);
    return true;
}

bool mx_backbone_files_choose(mx_backbone_choice choice, mx_names *paths, mx_error *error) {
    if (!(choice.list ? add_list(choice.list, paths, error) : add_papers_five(paths, error)))
        return false;
    return paths->count <= MX_MAX_BACKBONES ||
           mx_fail(error, MX_ERROR_LIMIT, "expected up to %d backbones, got %d; name some of them",
                   MX_MAX_BACKBONES, paths->count);
}

static bool find_in_list(const char *name, const mx_names *listed, const char *list,
                         mx_names *paths, mx_error *error) {
    for (int i = 0; i < listed->count; i++) {
        const char *path = listed->names[i];
        if (stem_length(path) == (int)strlen(name) &&
            strncmp(mx_path_name(path), name, strlen(name)) == 0)
            return mx_names_add(paths, path, error);
    }
    return mx_fail(error, MX_ERROR_INPUT,
                   "the model needs the backbone %s" EXTENSION
                   ", which is not in %s; add the file that it was trained with",
                   name, list);
}

static bool find_unlisted(const char *name, const char *model_path, mx_names *paths,
                          mx_error *error) {
    char path[MX_MAX_PATH];
    if (model_path) {
        const int folder = (int)(mx_path_name(model_path) - model_path);
        if (!mx_path_format(path, error, "%.*s%s" EXTENSION, folder, model_path, name))
            return false;
        if (mx_file_exists(path)) return mx_names_add(paths, path, error);
    }
    if (!default_path(name, path, error)) return false;
    if (mx_file_exists(path)) return mx_names_add(paths, path, error);
    return mx_fail(error, MX_ERROR_INPUT,
                   "the model needs the backbone %s, but there is no %s; get it with `npm run "
                   "backbones -- %s`, or give its folder with --backbones",
                   name, path, name);
}

bool mx_backbone_files_find(const mx_backbones *wanted, mx_backbone_choice choice, mx_names *paths,
                            mx_error *error) {
    mx_names listed = {0};
    bool ok = !choice.list || add_list(choice.list, &listed, error);
    for (int i = 0; ok && i < wanted->count; i++) {
        const char *name = wanted->items[i].name;
        ok = choice.list ? find_in_list(name, &listed, choice.list, paths, error)
                         : find_unlisted(name, choice.model_path, paths, error);
    }
    mx_names_free(&listed);
    return ok;
}
