#include "posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Global, so that a signal handler can reach them. */
static char temporary[PATH_MAX];
static volatile sig_atomic_t has_temporary;

static void remove_temporary(void)
{
    if (has_temporary) unlink(temporary);
    has_temporary = 0;
}

static void stop(int number)
{
    remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

static void say(const char *text)
{
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static void stop_for_shrunk_input(int number, siginfo_t *fault, void *context)
{
    (void)number, (void)context;
    const char *path = pfc_posix_input_at(fault->si_addr);
    remove_temporary();
    say("error: ");
    say(path ? path : "an input");
    say(": " PFC_POSIX_SHRUNK "\n");
    _exit(EXIT_FAILURE);
}

void pfc_posix_guard_inputs(void)
{
    struct sigaction action = {.sa_sigaction = stop_for_shrunk_input, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}

static void arrange_removal(void)
{
    static const int stopping[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof stopping / sizeof *stopping; i++)
        if (signal(stopping[i], stop) == SIG_IGN) signal(stopping[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* So that a size limit is a failed write. */
    atexit(remove_temporary);
}

static bool write_all(void *context, const uint8_t *data, size_t size)
{
    pfc_posix_output *output = context;
    while (size) {
        ssize_t written = write(output->descriptor, data, size);
        if (written < 0) {
            output->error = errno;
            return false;
        }
        data += written;
        size -= (size_t)written;
    }
    return true;
}

/* Where a file that does not exist will be. If `path` is a link, the file is made for a moment,
 * since only then can the link be resolved. */
static char *future_path(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0) return strdup(path);
    int descriptor = open(path, O_WRONLY | O_CREAT, 0600);
    if (descriptor < 0) return NULL;
    close(descriptor);
    char *target = realpath(path, NULL);
    if (target) unlink(target);
    return target;
}

/* The temporary file goes beside the real one, behind any link, and takes its permissions. */
static int open_temporary(pfc_posix_output *output, const char *path, const struct stat *old)
{
    if (old && access(path, W_OK) != 0) return errno;
    output->path = old ? realpath(path, NULL) : future_path(path);
    if (!output->path) return errno;
    const char *slash = strrchr(output->path, '/');
    int folder = slash ? (int)(slash + 1 - output->path) : 0;
    if (snprintf(temporary, sizeof temporary, "%.*s" PFC_POSIX_TEMPORARY_PREFIX "XXXXXX", folder,
                 output->path) >= (int)sizeof temporary)
        return ENAMETOOLONG;
    arrange_removal();
    output->descriptor = mkstemp(temporary);
    if (output->descriptor < 0) return errno;
    has_temporary = 1;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(output->descriptor, old ? old->st_mode & 0777 : 0666 & ~mask);
    return 0;
}

int pfc_posix_output_open(pfc_posix_output *output, const char *path)
{
    pfc_sink_init(&output->sink, output->buffer, sizeof output->buffer, write_all, output);
    output->descriptor = STDOUT_FILENO;
    output->error = 0;
    output->path = NULL;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) return 0;
    struct stat status;
    if (stat(path, &status) != 0) return open_temporary(output, path, NULL);
    if (S_ISREG(status.st_mode)) return open_temporary(output, path, &status);
    output->descriptor = open(path, O_WRONLY);
    return output->descriptor < 0 ? errno : 0;
}

int pfc_posix_output_commit(pfc_posix_output *output)
{
    if (pfc_sink_flush(&output->sink) != PFC_OK && !output->error) output->error = EIO;
    if (output->descriptor != STDOUT_FILENO && close(output->descriptor) != 0 && !output->error)
        output->error = errno;
    if (output->path && !output->error && rename(temporary, output->path) != 0)
        output->error = errno;
    if (!output->error) has_temporary = 0;
    remove_temporary();
    free(output->path);
    return output->error;
}
