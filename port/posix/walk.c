#include "posix.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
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
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, by_name);
    if (!tree) {
        visit(context, path, errno);
        return;
    }
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            visit(context, entry->fts_path, entry->fts_errno);
        else if (!is_temporary(entry->fts_name) && is_regular(entry->fts_path))
            visit(context, entry->fts_path, 0);
    }
    fts_close(tree);
}
