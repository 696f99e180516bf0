/* bench_measure FILE COMMAND..: runs the command, and writes what it cost to FILE as JSON.
 *
 * A child's peak memory starts from its parent's, so a large parent such as Python or Node cannot
 * measure a small child by itself. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double in_ms(struct timeval time) {
    return 1e3 * (double)time.tv_sec + 1e-3 * (double)time.tv_usec;
}

int main(int count, char **words) {
    if (count < 3) return 2;
    double start_ms = clock_ms();
    pid_t child = fork();
    if (child == 0) {
        execvp(words[2], words + 2);
        perror(words[2]);
        _exit(127);
    }
    int status;
    struct rusage used;
    if (child < 0 || waitpid(child, &status, 0) < 0 || getrusage(RUSAGE_CHILDREN, &used)) return 1;
    double wall_ms = clock_ms() - start_ms;

    FILE *file = fopen(words[1], "w");
    if (!file) return 1;
    (void)fprintf(file, "{\"ms\": %.3f, \"wallMs\": %.3f, \"mb\": %.1f}\n",
                  in_ms(used.ru_utime) + in_ms(used.ru_stime), wall_ms,
                  (double)used.ru_maxrss * 1024 / 1e6);
    return fclose(file) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
