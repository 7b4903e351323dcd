/* meter REPORT SECONDS PROGRAM [ARGUMENT...]
 *
 * Runs the program for at most that long, then writes its wait status, its wall time in nanoseconds
 * and its peak resident memory in KiB to the file REPORT. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int count, char **arguments) {
    if (count < 4) return 2;
    long long start = nanoseconds();
    pid_t child = fork();
    if (child == 0) {
        /* The alarm survives exec. */
        signal(SIGALRM, SIG_DFL);
        alarm(strtoul(arguments[2], NULL, 10));
        execvp(arguments[3], arguments + 3);
        perror(arguments[3]);
        _exit(127);
    }

    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("cannot start or await it");
        return 1;
    }
    long long elapsed = nanoseconds() - start;

    FILE *report = fopen(arguments[1], "w");
    if (report == NULL) {
        perror(arguments[1]);
        return 1;
    }
    fprintf(report, "%d %lld %ld", status, elapsed, usage.ru_maxrss);
    return fclose(report) != 0;
}
