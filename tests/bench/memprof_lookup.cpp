// Looks up every record of a MemProf profile in both libraries, and reads all of each one's sites
// and frames. Prints a row for each job; the sums must agree.
#include "profcodec/memprof.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/Support/MemoryBuffer.h>
#include <random>

static uint64_t ours(const pfc_memprof &profile, uint64_t function)
{
    pfc_error err = {};
    pfc_memprof_record record;
    uint64_t sum = 0;
    if (pfc_memprof_find(&profile, function, &record, &err) != PFC_OK) abort();
    for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, &err);) {
        if (!site.is_call) {
            pfc_memprof_info info;
            pfc_memprof_site_info(&site, &info);
            sum += info.values[PFC_MEMPROF_TOTAL_SIZE];
        }
        for (pfc_memprof_frame frame; pfc_memprof_next_frame(&site, &frame, &err);)
            sum += frame.function + frame.column;
    }
    return sum;
}

static uint64_t theirs(llvm::IndexedInstrProfReader &reader, uint64_t function)
{
    llvm::memprof::MemProfRecord record = llvm::cantFail(reader.getMemProfRecord(function));
    uint64_t sum = 0;
    for (const auto &site : record.AllocSites) {
        sum += site.Info.getTotalSize();
        for (const auto &frame : site.CallStack) sum += frame.Function + frame.Column;
    }
    for (const auto &site : record.CallSites)
        for (const auto &frame : site.Frames) sum += frame.Function + frame.Column;
    return sum;
}

// The best of several passes, in nanoseconds a record.
template <typename LookUp>
static double measure(const std::vector<uint64_t> &functions, uint64_t &sum, LookUp look_up)
{
    std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
    for (int pass = 0; pass < 30; pass++) {
        auto start = std::chrono::steady_clock::now();
        sum = 0;
        for (uint64_t function : functions) sum += look_up(function);
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    return best.count() / double(functions.size());
}

int main(int argc, char **argv)
{
    if (argc != 3) return 2;
    auto file = std::move(*llvm::MemoryBuffer::getFile(argv[2]));
    pfc_bytes bytes = {reinterpret_cast<const uint8_t *>(file->getBufferStart()),
                       file->getBufferSize()};
    auto reader = llvm::cantFail(llvm::IndexedInstrProfReader::create(std::move(file)));
    pfc_error err = {};
    pfc_memprof profile;
    pfc_memprof_record record;
    if (pfc_memprof_open(&profile, bytes, &err) != PFC_OK) return 1;
    std::vector<uint64_t> functions;
    for (pfc_table_walk walk = {}; pfc_memprof_next_record(&profile, &walk, &record, &err);)
        functions.push_back(record.function);
    std::shuffle(functions.begin(), functions.end(), std::mt19937(1));

    uint64_t our_sum, their_sum;
    double our_time = measure(functions, our_sum, [&](uint64_t id) { return ours(profile, id); });
    double their_time =
        measure(functions, their_sum, [&](uint64_t id) { return theirs(*reader, id); });
    std::printf("| %s | %.0f ns | %.0f ns | %.1fx | |\n", argv[1], our_time, their_time,
                their_time / our_time);
    return our_sum != their_sum;
}
