#include "base/context.h"

size_t pfc_compress_recursion(uint32_t *frames, size_t count, size_t longest)
{
    for (size_t run = 1; run <= longest && 2 * run <= count; run++) {
        /* Looks for a repeat that starts at `start`. It compares from the right, so that a mismatch
         * rules out every start up to there. */
        for (size_t start = run; start + run <= count;) {
            size_t end = start + run, at = end;
            while (at > start && frames[at - 1] == frames[at - 1 - run]) at--;
            if (at > start) {
                start = at;
                continue;
            }
            /* All the copies go at once, or deep recursion would take quadratic time. */
            for (at = end; at < count && frames[at] == frames[at - run];)
                if (++at == end + run) end = at;
            for (at = start; end < count;) frames[at++] = frames[end++];
            count = at;
        }
    }
    return count;
}
