#include "posix.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Below this a copy stays in the cache, and costs less than mapping and unmapping on threads. */
enum { SMALLEST_MAPPED = 1024 * 1024 };

/* The open mappings, global so that a signal handler can name a file. Any more go unwatched. */
static struct {
    _Atomic(const char *) path; /* NULL for a free place. */
    atomic_uintptr_t start, end;
    uint64_t inode;
} mappings[512];

enum { MOST_MAPPINGS = sizeof mappings / sizeof *mappings };

static void list_mapping(const pfc_posix_input *input, const char *path, uint64_t inode)
{
    for (size_t i = 0; i < MOST_MAPPINGS; i++) {
        const char *none = NULL;
        if (!atomic_compare_exchange_strong(&mappings[i].path, &none, path)) continue;
        mappings[i].inode = inode;
        mappings[i].start = (uintptr_t)input->bytes.data;
        mappings[i].end = (uintptr_t)input->bytes.data + input->bytes.size;
        return;
    }
}

/* The rest of the page at which a file was cut reads as zeros, and raises no signal. */
static bool has_shrunk(size_t index)
{
    struct stat now;
    return stat(mappings[index].path, &now) == 0 && now.st_ino == mappings[index].inode &&
           (uintmax_t)now.st_size < mappings[index].end - mappings[index].start;
}

const char *pfc_posix_shrunk_input(void)
{
    for (size_t i = 0; i < MOST_MAPPINGS; i++)
        if (mappings[i].path && has_shrunk(i)) return mappings[i].path;
    return NULL;
}

/* Returns false if the file has shrunk. */
static bool unlist_mapping(const void *start)
{
    for (size_t i = 0; i < MOST_MAPPINGS; i++) {
        if (mappings[i].start != (uintptr_t)start) continue;
        bool is_whole = !has_shrunk(i);
        mappings[i].end = 0;
        mappings[i].start = 0;
        mappings[i].path = NULL;
        return is_whole;
    }
    return true;
}

const char *pfc_posix_input_at(const void *address)
{
    for (size_t i = 0; i < MOST_MAPPINGS; i++)
        if (mappings[i].start <= (uintptr_t)address && (uintptr_t)address < mappings[i].end)
            return mappings[i].path;
    return NULL;
}

static int read_all(pfc_posix_input *input, int descriptor, size_t expected)
{
    uint8_t *data = NULL;
    size_t size = 0, capacity = 0;
    for (ssize_t got = 1; got != 0; size += (size_t)got) {
        if (size == capacity) {
            capacity = size ? 2 * size : expected + 1;
            uint8_t *larger = realloc(data, capacity);
            if (!larger) {
                free(data);
                return ENOMEM;
            }
            data = larger;
        }
        got = read(descriptor, data + size, capacity - size);
        if (got < 0) {
            int error = errno;
            free(data);
            return error;
        }
    }
    input->bytes = (pfc_bytes){data, size};
    return 0;
}

/* `path` is NULL for standard input. */
static int load(pfc_posix_input *input, int descriptor, const char *path)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) return errno;
    input->is_stream = !path || !S_ISREG(status.st_mode);
    if (input->is_stream) return read_all(input, descriptor, SMALLEST_MAPPED);
    if ((uintmax_t)status.st_size > SIZE_MAX / 2) return EFBIG;
    size_t size = (size_t)status.st_size;
    if (size < SMALLEST_MAPPED) return read_all(input, descriptor, size);
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) return errno;
    input->bytes = (pfc_bytes){data, size};
    input->is_mapped = true;
    list_mapping(input, path, status.st_ino);
    return 0;
}

int pfc_posix_input_open(pfc_posix_input *input, const char *path)
{
    *input = (pfc_posix_input){0};
    if (strcmp(path, "-") == 0) return load(input, STDIN_FILENO, NULL);
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0) return errno;
    int error = load(input, descriptor, path);
    close(descriptor);
    return error;
}

bool pfc_posix_input_close(pfc_posix_input *input)
{
    void *data = (void *)input->bytes.data;
    bool is_whole = !input->is_mapped || unlist_mapping(data);
    if (input->is_mapped)
        munmap(data, input->bytes.size);
    else
        free(data);
    *input = (pfc_posix_input){0};
    return is_whole;
}

void pfc_posix_input_release(const pfc_posix_input *input, pfc_bytes part)
{
    size_t before = (uintptr_t)part.data % (size_t)sysconf(_SC_PAGESIZE);
    if (input->is_mapped) madvise((void *)(part.data - before), before + part.size, MADV_DONTNEED);
}
