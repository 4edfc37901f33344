#include "process.h"

#include "../harness.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The linker's bounds of the counters, which a build for coverage reports lacks. The compiler
 * declares them too wherever it adds counters, so this file is built without any. */
extern uint8_t counters_start[] __asm__("__start___sancov_cntrs") __attribute__((weak));
extern uint8_t counters_end[] __asm__("__stop___sancov_cntrs") __attribute__((weak));

/* libFuzzer's own limit on memory sees only the parent. */
enum { LARGEST_FILE = 256 << 20, MOST_KIB = 2 << 20 };

/* In memory that parent and child share. */
typedef struct farewell {
    bool has_exited; /* A sanitizer ends a process without that, and also with status 1. */
    uint8_t counters[];
} farewell;

static farewell *shared;
static char path[40];
static int folder, messages;
static pid_t child;

void open_scratch_folder(void)
{
    snprintf(path, sizeof path, "/dev/shm/profcodec-fuzz-XXXXXX");
    REQUIRE(mkdtemp(path));
    folder = open(path, O_DIRECTORY);
    messages = memfd_create("messages", 0);
    REQUIRE(folder >= 0 && messages >= 0);
}

bool close_scratch_folder(const char *const *names)
{
    while (*names) unlinkat(folder, *names++, 0);
    close(folder);
    close(messages);
    return rmdir(path) == 0;
}

void write_scratch_file(const char *name, pfc_bytes bytes)
{
    int file = openat(folder, name, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    REQUIRE(file >= 0 && write(file, bytes.data, bytes.size) == (ssize_t)bytes.size);
    close(file);
}

int64_t scratch_file_size(const char *name)
{
    struct stat status;
    return fstatat(folder, name, &status, 0) == 0 ? status.st_size : -1;
}

static size_t counter_count(void)
{
    return (uintptr_t)counters_end - (uintptr_t)counters_start;
}

static void copy_counters(uint8_t *to, const uint8_t *from)
{
    if (counter_count()) memcpy(to, from, counter_count());
}

static void say_farewell(int status, void *unused)
{
    (void)unused;
    copy_counters(shared->counters, counters_start);
    shared->has_exited = true;
    _exit(status);
}

bool start_child(void)
{
    if (!shared)
        shared = mmap(NULL, sizeof *shared + counter_count(), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(shared != MAP_FAILED);
    shared->has_exited = false;
    child = fork();
    REQUIRE(child >= 0);
    if (child) return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    close(STDIN_FILENO);
    REQUIRE(open("/dev/null", O_RDONLY) == STDIN_FILENO);
    dup2(messages, STDOUT_FILENO);
    dup2(messages, STDERR_FILENO);
    REQUIRE(fchdir(folder) == 0 && on_exit(say_farewell, NULL) == 0);
    return true;
}

int await_child(void)
{
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0) REQUIRE(errno == EINTR);
    REQUIRE(usage.ru_maxrss < MOST_KIB);
    if (!shared->has_exited) return -1;
    copy_counters(counters_start, shared->counters);
    return WEXITSTATUS(status);
}

const char *child_messages(void)
{
    static char text[1 << 16];
    off_t skipped = lseek(messages, 0, SEEK_END) - (off_t)(sizeof text - 1);
    ssize_t size = pread(messages, text, sizeof text - 1, skipped < 0 ? 0 : skipped);
    text[size < 0 ? 0 : size] = '\0';
    return text;
}
