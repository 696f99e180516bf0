/* libFuzzer's entry. FUZZ_TARGET names the target, and FUZZ_SECONDS ends the run. Time is the
 * processor's, not the clock's, so that a busy machine neither shortens a run nor fails one. */
#include "fuzz/support/fuzz.h"

#include <signal.h>
#include <sys/time.h>

enum { MAX_SECONDS_PER_INPUT = 10 };

typedef struct {
    const char *name;
    void (*run)(fuzz_input), (*seed)(void);
    enum { FREELY, IN_PLACE } changes;
} fuzz_target;

static const fuzz_target TARGETS[] = {
#define FUZZ_TARGET(name, seed, changes) {#name, fuzz_##name, seed, changes},
#include "fuzz/targets.def"
};

static const fuzz_target *target;
static volatile sig_atomic_t seconds_left, seconds_on_input;

static void count_second(int number) {
    (void)number;
    if (++seconds_on_input > MAX_SECONDS_PER_INPUT) abort();
    /* libFuzzer takes this as a request to end after the present input. */
    if (seconds_left == 1) raise(SIGUSR1);
    if (seconds_left > 0) seconds_left--;
}

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    const char *wanted = getenv("FUZZ_TARGET"), *seconds = getenv("FUZZ_SECONDS");
    for (int i = 0; wanted && i < MX_COUNT(TARGETS); i++)
        if (strcmp(wanted, TARGETS[i].name) == 0) target = &TARGETS[i];
    require(target);
    allow_vector_loads(true);
    if (target->seed) target->seed();
    seconds_left = seconds ? (int)strtol(seconds, NULL, 10) : 0;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = count_second, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_interval = {1, 0}, .it_value = {1, 0}}, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    seconds_on_input = 0;
    allow_vector_loads(false);
    target->run((fuzz_input){data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (target->changes == IN_PLACE) return mutate_in_place(data, size, max_size, seed);
    return LLVMFuzzerMutate(data, size, max_size);
}
