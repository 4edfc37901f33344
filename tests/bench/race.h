// What the programs that time the library beside LLVM's share. It is C++, as LLVM's API is.
#ifndef TESTS_BENCH_RACE_H
#define TESTS_BENCH_RACE_H

#include "profcodec/base.h"

#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <cstdio>
#include <ctime>

inline void require(bool holds)
{
    if (!holds) std::abort();
}

// The sides take turns for half a second, and must return the same. Prints the best CPU time of
// each, in seconds an item, and the job's name.
template <typename Ours, typename Theirs>
void race(const char *name, size_t items, Ours ours, Theirs theirs)
{
    double best[2] = {1e9, 1e9}, spent = 0;
    auto now = [] {
        timespec time;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return double(time.tv_sec) + double(time.tv_nsec) / 1e9;
    };
    auto time = [&](int side, auto job) {
        double start = now();
        auto result = job();
        double taken = now() - start;
        best[side] = std::min(best[side], taken);
        spent += taken;
        return result;
    };
    for (int round = 0; round < 2 || spent < 0.5; round++) {
        auto result = time(0, ours);
        require(result == time(1, theirs));
    }
    std::printf("%g %g %s\n", best[0] / double(items), best[1] / double(items), name);
}

// Arena 0 or 1, empty again.
inline pfc_arena empty_arena(int index = 0)
{
    constexpr size_t size = size_t(1) << 30;
    static void *memory[] = {std::malloc(size), std::malloc(size)};
    pfc_arena arena;
    pfc_arena_init(&arena, memory[index], size);
    return arena;
}

inline pfc_bytes bytes_of(llvm::StringRef text)
{
    return {text.bytes_begin(), text.size()};
}

inline std::unique_ptr<llvm::MemoryBuffer> read_file(const char *path)
{
    return std::move(llvm::MemoryBuffer::getFile(path).get());
}

#endif
