#include "posix.h"

#include <errno.h>
#include <fts.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

typedef struct identity {
    dev_t device;
    ino_t inode;
} identity;

static int by_identity(const void *first, const void *second)
{
    const identity *a = first, *b = second;
    if (a->device != b->device) return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

/* Has the walk skip a directory that is in the search tree `seen`. Returns an errno value or 0. */
static int enter_once(FTS *tree, FTSENT *directory, void **seen)
{
    identity *key = malloc(sizeof *key);
    if (!key) return ENOMEM;
    *key = (identity){directory->fts_dev, directory->fts_ino};
    identity **found = (identity **)tsearch(key, seen, by_identity);
    if (found && *found == key) return 0;
    free(key);
    fts_set(tree, directory, FTS_SKIP);
    return found ? 0 : ENOMEM;
}

static bool is_temporary(const char *name)
{
    return strncmp(name, PFC_POSIX_TEMPORARY_PREFIX, strlen(PFC_POSIX_TEMPORARY_PREFIX)) == 0;
}

bool pfc_posix_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && S_ISREG(first.st_mode) && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void pfc_posix_walk(const char *path, pfc_posix_visit_fn *visit, void *context)
{
    struct stat status;
    int error = stat(path, &status) == 0 ? 0 : errno;
    if (error || !S_ISDIR(status.st_mode)) {
        visit(context, path, error);
        return;
    }
    char *roots[] = {(char *)path, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOSTAT, by_name);
    if (!tree) {
        visit(context, path, errno);
        return;
    }
    void *seen = NULL;
    for (FTSENT *entry; (entry = fts_read(tree));) {
        int kind = entry->fts_info;
        error = kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS ? entry->fts_errno : 0;
        if (kind == FTS_D) error = enter_once(tree, entry, &seen);
        if (error || (kind == FTS_F && !is_temporary(entry->fts_name)))
            visit(context, entry->fts_path, error);
    }
    tdestroy(seen, free);
    fts_close(tree);
}
