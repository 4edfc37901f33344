#include "base/context.h"

#include "base/bytes.h"

/* No repeat of `run` frames starts before the result, which is `count` if there is none. */
static size_t skip_to_repeat(const uint32_t *frames, size_t count, size_t run)
{
    if (!PFC_FOR_SPEED) {
        /* A repeat spans a multiple of its length. */
        for (size_t at = run; at < count; at += run)
            if (frames[at] == frames[at - run]) return run;
        return count;
    }
    /* Comparing from the right, a mismatch rules out every start up to there. */
    for (size_t start = run, at; (at = start + run) <= count; start = at) {
        while (at > start && frames[at - 1] == frames[at - 1 - run]) at--;
        if (at == start) return start;
    }
    return count;
}

size_t pfc_compress_recursion(uint32_t *frames, size_t count, size_t longest)
{
    for (size_t run = 1; run <= longest && 2 * run <= count; run++) {
        /* The frames from `repeat` to `kept` equal those a run before them. */
        size_t kept = skip_to_repeat(frames, count, run), repeat = kept;
        for (size_t at = kept; at < count; at++) {
            uint32_t frame = frames[at];
            if (frame != frames[kept - run]) repeat = kept + 1;
            frames[kept++] = frame;
            if (kept == repeat + run) kept = repeat;
        }
        count = kept;
    }
    return count;
}
