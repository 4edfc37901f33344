// Looks up every record of a MemProf profile in both libraries. LLVM's look-up also decodes all of
// the record, so ours is timed both alone and with a read of every site and frame.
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
        pfc_memprof_frame frames[128];
        while (site.depth && err.status == PFC_OK) {
            size_t count = pfc_memprof_next_frames(&site, frames, 128, &err);
            for (size_t i = 0; i < count; i++) sum += frames[i].function + frames[i].column;
        }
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

// One pass over all records. Keeps the best time, in nanoseconds a record, and returns the sum.
template <typename LookUp>
static uint64_t pass(const std::vector<uint64_t> &functions, double &best, LookUp look_up)
{
    uint64_t sum = 0;
    auto start = std::chrono::steady_clock::now();
    for (uint64_t function : functions) sum += look_up(function);
    std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count() / double(functions.size()));
    return sum;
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

    double finding = 1e99, reading = 1e99, llvms = 1e99;
    for (int round = 0; round < 60; round++) {
        if (pass(functions, finding,
                 [&](uint64_t id) { return pfc_memprof_find(&profile, id, &record, &err); }) != 0 ||
            pass(functions, reading, [&](uint64_t id) { return ours(profile, id); }) !=
                pass(functions, llvms, [&](uint64_t id) { return theirs(*reader, id); }))
            return 1;
    }
    std::printf("| %s | %.0f ns, %.0fx | %.0f ns, %.1fx | %.0f ns |\n", argv[1], finding,
                llvms / finding, reading, llvms / reading, llvms);
}
