#include "io/reader.h"

#include "base/memory.h"
#include "image/frame.h"
#include "io/image.h"
#include "io/landmark_file.h"
#include "io/sequence.h"
#include "io/source.h"
#include "io/video_rules.h"
#include "system/file.h"

#include <string.h>

/* For a caller that ignores time; timestamps must still rise. */
static const double UNTIMED_FPS = 30;

struct mx_reader {
    char name[MX_MAX_PATH];
    mx_reader_settings settings;
    FILE *stream; /* NULL for images */
    mx_source source;
    mx_landmark_file landmarks;
    bool landmarks_by_number; /* their rows hold a folder's file numbers, not places from 0 */

    mx_position position;
    int64_t seen, given; /* frames that the source has passed; that the caller has had */
    int64_t first_seen;  /* the number of the source's first frame */
    double start_ms;
    bool finished;
    mx_frame frame;
};

/* Sources name a file in a folder, but not the input itself. */
static bool fail_in_input(const mx_reader *reader, mx_error *error) {
    if (error->status == MX_ERROR_ARGUMENT) error->status = MX_ERROR_INPUT;
    if (strncmp(error->message, reader->name, strlen(reader->name)) == 0 && !reader->stream)
        return false;
    return mx_fail_in(error, "%s", reader->name);
}

static bool check_count(const mx_reader *reader, int64_t count, mx_error *error) {
    return count > 1 || reader->settings.allow_one_picture ||
           mx_fail(error, MX_ERROR_INPUT, MX_ONE_PICTURE);
}

static bool open_source(mx_reader *reader, const char *path, mx_error *error) {
    if (!reader->stream) {
        bool opened = mx_is_folder(path) ? mx_folder_source_open(path, &reader->source, error)
                                         : mx_image_source_open(path, &reader->source, error);
        return opened && check_count(reader, reader->source.count, error);
    }
    if (reader->stream == stdin && mx_is_terminal(stdin))
        return mx_fail(error, MX_ERROR_INPUT, "expected Y4M from a pipe, but this is a terminal");
    int first_byte = getc(reader->stream);
    if (first_byte == EOF) return mx_fail(error, MX_ERROR_INPUT, "it is empty");
    ungetc(first_byte, reader->stream);
    if (first_byte == 'Y' || reader->stream == stdin)
        return mx_y4m_source_open(reader->stream, &reader->source, error);
#ifdef __wasi__
    return mx_hosted_source_open(path, &reader->source, error);
#else
    return mx_video_source_open(reader->stream, reader->settings.threads, &reader->source, error);
#endif
}

static bool choose_rate(mx_reader *reader, mx_error *error) {
    mx_reader_settings *settings = &reader->settings;
    const char *how = settings->how_to_give_fps ? settings->how_to_give_fps
                                                : "with --fps (in a manifest, a column fps)";
    if (reader->source.needs_fps && settings->fps == 0) {
        bool pair = !reader->stream && reader->source.count <= 2;
        if (!pair && !settings->untimed && !settings->ends_only)
            return mx_fail(error, MX_ERROR_INPUT,
                           "%s does not say how fast its frames were recorded; give the rate %s",
                           reader->stream ? "a raw stream" : "a folder", how);
        settings->fps = pair ? MX_PAIR_FPS : UNTIMED_FPS;
    }
    double fps = mx_reader_fps(reader);
    return fps == 0 || mx_check_rate(fps, how, error);
}

/* A folder's rows hold places from 0, unless they cannot be that and can be its file numbers. */
static bool read_landmarks(mx_reader *reader, const char *path, mx_error *error) {
    const mx_landmark_file *file = &reader->landmarks;
    if (!mx_landmark_file_read(path, &reader->landmarks, error)) return false;
    int64_t last = file->frames[file->row_count - 1];
    reader->landmarks_by_number =
        !reader->stream && !file->counts_places && last >= reader->source.count &&
        file->frames[0] >= reader->source.first_number && last <= reader->source.last_number;
    return true;
}

static bool open_reader(mx_reader *reader, const char *path, mx_error *error) {
    bool piped = strcmp(path, "-") == 0;
    if (!mx_path_format(reader->name, error, "%s", piped ? "standard input" : path)) return false;
    bool images = mx_is_folder(path) || (mx_is_image_name(path) && mx_file_exists(path));
    if (piped || !images) {
        reader->stream = piped ? mx_standard_input() : mx_file_open(path, error);
        if (!reader->stream) return false;
    }
    if (!open_source(reader, path, error) || !choose_rate(reader, error))
        return fail_in_input(reader, error);
    return !reader->settings.landmarks || read_landmarks(reader, reader->settings.landmarks, error);
}

bool mx_reader_open(const char *path, const mx_reader_settings *settings, mx_reader **reader,
                    mx_error *error) {
    *reader = mx_allocate(1, sizeof **reader, error);
    if (!*reader) return false;
    (*reader)->settings = *settings;
    (*reader)->position = (mx_position){.number = -1, .tick = -1};
    if (open_reader(*reader, path, error)) return true;
    mx_reader_close(*reader);
    *reader = NULL;
    return false;
}

void mx_reader_close(mx_reader *reader) {
    if (!reader) return;
    if (reader->source.state) reader->source.close(reader->source.state);
    if (reader->stream && reader->stream != stdin) fclose(reader->stream);
    mx_landmark_file_free(&reader->landmarks);
    mx_free(reader);
}

void mx_reader_skip_to(mx_reader *reader, const mx_reader_settings *stretch) {
    const mx_reader_settings opened = reader->settings;
    reader->settings = *stretch;
    reader->settings.fps = opened.fps;
    reader->given = 0;
    reader->finished = false;
}

/* The number of the next frame that must exist, or -1 if none must. */
static int64_t next_required(const mx_reader *reader) {
    if (reader->settings.has_first && reader->given == 0) return reader->settings.first;
    return reader->settings.has_last ? reader->settings.last : -1;
}

static bool is_wanted(const mx_reader *reader) {
    bool skipping = reader->given == 0 ? reader->settings.has_first : reader->settings.ends_only;
    return !skipping || reader->position.number == next_required(reader);
}

static bool check_end(const mx_reader *reader, mx_error *error) {
    if (reader->seen == 0) return mx_fail(error, MX_ERROR_INPUT, "it has no frames");
    if (next_required(reader) >= 0)
        return mx_fail(
            error, MX_ERROR_INPUT, "there is no frame %lld (its frames run from %lld to %lld)",
            (long long)next_required(reader), (long long)reader->first_seen,
            (long long)(reader->stream ? reader->position.number : reader->source.last_number));
    return check_count(reader, reader->seen, error);
}

/* Moves to the next frame that the caller wants, or sets `finished`. */
static bool advance(mx_reader *reader, mx_error *error) {
    do {
        mx_position next = reader->position;
        next.number++;
        next.tick++;
        if (!reader->source.advance(reader->source.state, &next, error)) return false;
        if (next.ended) {
            reader->finished = true;
            return check_end(reader, error);
        }
        reader->position = next;
        if (reader->seen++ == 0) reader->first_seen = next.number;
        int64_t required = next_required(reader);
        if (required >= 0 && next.number > required) return check_end(reader, error);
    } while (!is_wanted(reader));
    return true;
}

static void stamp(mx_reader *reader) {
    const mx_position *position = &reader->position;
    double ms =
        reader->settings.fps > 0 ? position->tick * 1000 / reader->settings.fps : position->ms;
    if (reader->given++ == 0) reader->start_ms = ms;
    const mx_point *landmarks = mx_landmark_file_find(
        &reader->landmarks, reader->landmarks_by_number ? position->number : reader->seen - 1);
    reader->frame = (mx_frame){.ms = ms - reader->start_ms,
                               .landmarks = landmarks,
                               .landmark_count = landmarks ? reader->landmarks.point_count : 0};
}

bool mx_reader_advance(mx_reader *reader, const mx_frame **frame, mx_error *error) {
    *frame = NULL;
    if (!reader->finished && !advance(reader, error)) return fail_in_input(reader, error);
    if (reader->finished) return true;
    stamp(reader);
    reader->finished =
        reader->settings.has_last && reader->position.number == reader->settings.last;
    *frame = &reader->frame;
    return true;
}

bool mx_reader_load(mx_reader *reader, mx_error *error) {
    mx_frame loaded;
    if (!reader->source.load(reader->source.state, &loaded, error))
        return fail_in_input(reader, error);
    loaded.ms = reader->frame.ms;
    loaded.landmarks = reader->frame.landmarks;
    loaded.landmark_count = reader->frame.landmark_count;
    reader->frame = loaded;
    return mx_frame_check(&loaded, error) || fail_in_input(reader, error);
}

bool mx_reader_next(mx_reader *reader, const mx_frame **frame, mx_error *error) {
    if (!mx_reader_advance(reader, frame, error)) return false;
    if (!*frame || mx_reader_load(reader, error)) return true;
    *frame = NULL;
    return false;
}

int64_t mx_reader_frame_number(const mx_reader *reader) { return reader->position.number; }

int64_t mx_reader_estimate_count(const mx_reader *reader) {
    const mx_reader_settings *settings = &reader->settings;
    if (settings->ends_only) return 2;
    int64_t first = settings->has_first ? settings->first : reader->source.first_number;
    int64_t count = settings->has_last
                        ? settings->last - first + 1
                        : reader->source.count - (first - reader->source.first_number);
    return count > 0 ? count : 0;
}

double mx_reader_fps(const mx_reader *reader) {
    return reader->settings.fps > 0 ? reader->settings.fps : reader->source.fps;
}
