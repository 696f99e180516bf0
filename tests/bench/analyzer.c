/* bench_analyzer CLIP [FPS]: the C interface alone. It prints, as JSON, the number of events and
 * the processor time spent inside the library, which leaves out decoding. */
#include "support/driver.h"

#include "io/reader.h"

static int take_events(mx_analyzer *analyzer) {
    mx_event event;
    int count = 0;
    while (mx_analyzer_next_event(analyzer, &event)) count++;
    return count;
}

int main(int count, char **words) {
    require(count > 1, "expected a clip");
    mx_error error;
    mx_reader *reader;
    mx_reader_settings reading = {.fps = count > 2 ? argument(count, words, 2) : 0};
    require(mx_reader_open(words[1], &reading, &reader, &error), error.message);

    mx_model *model;
    mx_finder *finder = NULL;
    mx_analyzer *analyzer;
    mx_settings settings = mx_default_settings();
    clock_t start = clock();
    require(mx_model_open_default(&model, &error) && mx_finder_open_default(&finder, &error),
            error.message);
    settings.finder = finder;
    require(mx_analyzer_open(model, &settings, &analyzer, &error), error.message);
    clock_t spent = clock() - start;

    int events = 0;
    const mx_frame *frame;
    do {
        require(mx_reader_next(reader, &frame, &error), error.message);
        start = clock();
        require(frame ? mx_analyzer_push(analyzer, frame, &error)
                      : mx_analyzer_flush(analyzer, &error),
                error.message);
        events += take_events(analyzer);
        spent += clock() - start;
    } while (frame);
    printf("{\"events\": %d, \"ms\": %.3f}\n", events, 1000.0 * (double)spent / CLOCKS_PER_SEC);

    mx_analyzer_close(analyzer);
    mx_finder_close(finder);
    mx_model_close(model);
    mx_reader_close(reader);
    return 0;
}
