#include "cli/command.h"
#include "cli/model_option.h"
#include "cli/terminal.h"
#include "system/output.h"
#include "system/pool.h"
#include "train/fit.h"
#include "train/labels.h"

#include <string.h>

enum {
    OUTPUT,
    METHOD,
    FROM,
    FREEZE,
    RECIPE,
    EPOCHS,
    RATE,
    STREAMS,
    NO_CBAM,
    HEAD,
    APPEARANCE_WEIGHT,
    DROP_APPEARANCE,
    COARSE,
    NOISE,
    NO_BALANCE,
    LABEL_DOUBT,
    DESCRIPTION,
    CACHE,
};
enum { RECIPE_DEFAULT, RECIPE_PAPER };
enum { STREAMS_BOTH, STREAMS_FLOW, STREAMS_APPEARANCE };

static const mx_option OPTIONS[] = {
    [OUTPUT] = MX_OUTPUT_OPTION("MODEL", "the model file to write"),
    [METHOD] = {.name = "method",
                .type = MX_OPTION_CHOICE,
                .value = "idsscnn",
                .fallback = "idsscnn",
                .help = "the kind of model"},
    [FROM] = {.name = "from",
              .type = MX_OPTION_TEXT,
              .value = "MODEL|default|scratch",
              .fallback = "scratch",
              .help = "the network to start from"},
    [FREEZE] = {.name = "freeze", .help = "keep that network, but for its last layer"},
    [RECIPE] = {.name = "recipe",
                .type = MX_OPTION_CHOICE,
                .value = "default|paper",
                .fallback = "default",
                .help = "our settings, or those of Ahmad et al."},
    [EPOCHS] = {.name = "epochs",
                .type = MX_OPTION_INTEGER,
                .value = "N",
                .max = 10000,
                .help = "passes over the clips (default: 6 to 60, by their number)"},
    [RATE] = {.name = "rate",
              .type = MX_OPTION_NUMBER,
              .value = "R",
              .min = 1e-7,
              .max = 1,
              .help = "the highest learning rate (default: the recipe's)"},
    [STREAMS] = {.name = "streams",
                 .type = MX_OPTION_CHOICE,
                 .value = "both|flow|appearance",
                 .fallback = "both",
                 .help = "what the network sees"},
    [NO_CBAM] = {.name = "no-cbam", .help = "leave out the attention blocks"},
    [HEAD] = {.name = "head",
              .type = MX_OPTION_CHOICE,
              .value = "xgboost|softmax",
              .fallback = "xgboost",
              .help = "what names the class"},
    [APPEARANCE_WEIGHT] = {.name = "appearance-weight",
                           .type = MX_OPTION_NUMBER,
                           .value = "W",
                           .max = 1,
                           .help = "how far the model heeds appearance, from 0 to 1"},
    [DROP_APPEARANCE] = {.name = "drop-appearance",
                         .type = MX_OPTION_NUMBER,
                         .value = "P",
                         .max = 1,
                         .help = "how often a clip is shown without appearance"},
    [COARSE] = {.name = "coarse",
                .type = MX_OPTION_NUMBER,
                .value = "P",
                .max = 1,
                .help = "how often a clip is shown as a coarse flow file"},
    [NOISE] = {.name = "noise",
               .type = MX_OPTION_NUMBER,
               .value = "N",
               .max = 10,
               .help = "strength of the noise and head motion added to flow"},
    [NO_BALANCE] = {.name = "no-balance",
                    .help = "weigh clips alike, so that common classes win ties"},
    [LABEL_DOUBT] = {.name = "label-doubt",
                     .type = MX_OPTION_NUMBER,
                     .value = "P",
                     .max = 0.5,
                     .help = "calibrate as if this share of the labels were guesses"},
    [DESCRIPTION] = {.name = "description",
                     .type = MX_OPTION_TEXT,
                     .value = "TEXT",
                     .help = "what the clips are, for `info` (default: the manifest's name)"},
    [CACHE] = {.name = "cache",
               .type = MX_OPTION_TEXT,
               .value = "DIR",
               .help = "keep preprocessed clips here, to train on them again sooner"},
};

static bool starts_from_scratch(const mx_value *values) {
    return strcmp(values[FROM].text, "scratch") == 0;
}

static bool check_usage(const mx_value *values, mx_error *error) {
    bool scratch = starts_from_scratch(values);
    if (scratch && (values[FREEZE].given || (values[EPOCHS].given && values[EPOCHS].integer == 0)))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "%s needs a trained network; add --from default or --from MODEL",
                       values[FREEZE].given ? "--freeze" : "--epochs 0");
    if (!scratch && (values[STREAMS].given || values[NO_CBAM].given))
        return mx_fail(error, MX_ERROR_ARGUMENT,
                       "--streams and --no-cbam shape a new network, but --from keeps an old one");
    if (values[DESCRIPTION].given && strlen(values[DESCRIPTION].text) >= MX_DESCRIPTION_SIZE)
        return mx_fail(error, MX_ERROR_ARGUMENT, "--description may have up to %d bytes, got %zu",
                       MX_DESCRIPTION_SIZE - 1, strlen(values[DESCRIPTION].text));
    return values[HEAD].integer != MX_HEAD_XGBOOST || mx_boost_check(error);
}

static void override(mx_value value, float *setting) {
    if (value.given) *setting = (float)value.number;
}

static mx_recipe read_recipe(const mx_arguments *arguments, const mx_model *start) {
    const mx_value *values = arguments->values;
    mx_recipe recipe =
        values[RECIPE].integer == RECIPE_PAPER ? mx_paper_recipe() : mx_default_recipe();
    recipe.seed = arguments->seed;
    recipe.freeze = values[FREEZE].given;
    recipe.streams[MX_STREAM_SPATIAL] = values[STREAMS].integer != STREAMS_FLOW;
    recipe.streams[MX_STREAM_TEMPORAL] = values[STREAMS].integer != STREAMS_APPEARANCE;
    recipe.attention = !values[NO_CBAM].given;
    recipe.head = (mx_head)values[HEAD].integer;
    if (start) mx_recipe_start_from(&recipe, start);
    if (values[EPOCHS].given) recipe.epochs = values[EPOCHS].integer;
    override(values[RATE], &recipe.update.rate);
    override(values[APPEARANCE_WEIGHT], &recipe.appearance_weight);
    override(values[DROP_APPEARANCE], &recipe.augmentation.drop_appearance);
    override(values[COARSE], &recipe.augmentation.coarse);
    override(values[NOISE], &recipe.augmentation.noise);
    override(values[LABEL_DOUBT], &recipe.label_doubt);
    if (values[NO_BALANCE].given) recipe.balances_classes = false;
    return recipe;
}

/* All that can be known to fail before the long work. */
static bool check_clips(const mx_clip_source *source, mx_examples examples, const mx_recipe *recipe,
                        mx_error *error) {
    mx_outputs outputs;
    if (!mx_examples_outputs(examples, &outputs, error))
        return mx_fail_in(error, "%s", source->manifest_path);
    if (recipe->epochs == 0)
        for (int i = 0; i < outputs.class_count; i++)
            if (recipe->head == MX_HEAD_SOFTMAX &&
                mx_find_class(&recipe->start->outputs, outputs.classes[i].text) < 0)
                return mx_fail(error, MX_ERROR_INPUT,
                               "the starting model lacks the class %s, and with --epochs 0 only "
                               "trees can learn it; use --freeze instead",
                               outputs.classes[i].text);
    return recipe->streams[MX_STREAM_TEMPORAL] ||
           mx_require_frames(source->manifest, source->manifest_path, error);
}

static bool save(const mx_arguments *arguments, mx_model *model, mx_error *error) {
    const mx_value *values = arguments->values;
    mx_provenance *provenance = &model->provenance;
    snprintf(provenance->description, sizeof provenance->description, "%s",
             values[DESCRIPTION].given ? values[DESCRIPTION].text
                                       : mx_path_name(arguments->operands[0]));
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool ok = mx_model_write(model, &bytes, &size, error) &&
              mx_output_write(values[OUTPUT].text, bytes, size, error);
    mx_free(bytes);
    if (ok)
        mx_note("Wrote %s (%.1f MB): %d classes and %d action units, fitted on %d clips and "
                "calibrated on %d of other subjects",
                values[OUTPUT].text, (double)size / 1e6, model->outputs.class_count,
                model->outputs.unit_count, provenance->clips - provenance->calibration_clips,
                provenance->calibration_clips);
    return ok;
}

static bool train(const mx_arguments *arguments, const mx_manifest *manifest,
                  const mx_recipe *recipe, mx_error *error) {
    const char *output = arguments->values[OUTPUT].text;
    mx_parallel parallel = {0};
    mx_clip_source source = {manifest, arguments->operands[0], mx_recipe_preprocessing(recipe),
                             &parallel};
    mx_examples examples = {0};
    mx_model *model = NULL;
    /* The output is checked again once the clips are known as inputs. */
    bool ok = mx_output_check(output, error) && mx_examples_list(manifest, &examples, error) &&
              check_clips(&source, examples, recipe, error) &&
              mx_pool_open(arguments->threads, &parallel, error) &&
              mx_examples_observe(&source, arguments->values[CACHE].text, examples, error) &&
              mx_output_check(output, error) &&
              mx_fit(examples, recipe, &parallel, &model, error) && save(arguments, model, error);
    mx_model_close(model);
    mx_examples_free(&examples);
    mx_pool_close(&parallel);
    return ok;
}

static bool run(const mx_arguments *arguments, mx_error *error) {
    const mx_value *values = arguments->values;
    mx_model *start = NULL;
    if (!check_usage(values, error) ||
        (!starts_from_scratch(values) && !mx_model_load(values[FROM].text, &start, error)))
        return false;
    mx_manifest manifest;
    bool ok = mx_manifest_read(arguments->operands[0], mx_print_error, &manifest, error);
    if (ok) {
        mx_recipe recipe = read_recipe(arguments, start);
        ok = train(arguments, &manifest, &recipe, error);
        mx_manifest_free(&manifest);
    }
    mx_model_close(start);
    return ok;
}

const mx_command mx_train_command = {
    .name = "train",
    .summary = "Fit a model to labelled clips",
    .operands = "MANIFEST",
    .min_operands = 1,
    .max_operands = 1,
    .details = "MANIFEST is a CSV file with the columns subject, path and label. The labels none\n"
               "and unclassed are no classes: they teach the model what to call uncertain.",
    .example = "microexpr train clips.csv -o mine.gguf --from default",
    MX_OPTIONS(OPTIONS),
    .takes_threads = true,
    .takes_seed = true,
    .run = run,
};
