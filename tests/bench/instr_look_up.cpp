// Looks up every function of an indexed profile in random order, and adds up its counters. Prints
// the nanoseconds a function of pfc_instr_find, pfc_instr_find_each and LLVM's getFunctionCounts.
#include "profcodec/instr.h"

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <random>

struct Key {
    std::string name;
    uint64_t hash;
};

static uint64_t sum_of(const pfc_instr_record &record)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < record.counter_count; i++) sum += pfc_instr_counter(&record, i);
    return sum;
}

static pfc_bytes name_of(const Key &key)
{
    return {(const uint8_t *)key.name.data(), key.name.size()};
}

static uint64_t find_singly(const pfc_instr_index &index, const std::vector<Key> &keys)
{
    pfc_error err = {};
    pfc_instr_record record;
    uint64_t sum = 0;
    for (const Key &key : keys)
        if (pfc_instr_find(&index, name_of(key), key.hash, &record, &err) == PFC_OK)
            sum += sum_of(record);
    return sum;
}

static uint64_t find_together(const pfc_instr_index &index, const std::vector<Key> &keys)
{
    pfc_error err = {};
    pfc_instr_record records[256];
    uint64_t sum = 0;
    for (size_t done = 0, count; done < keys.size(); done += count) {
        count = std::min(keys.size() - done, std::size(records));
        for (size_t i = 0; i < count; i++) {
            records[i].name = name_of(keys[done + i]);
            records[i].hash = keys[done + i].hash;
        }
        if (pfc_instr_find_each(&index, records, count, &err) != PFC_OK) break;
        for (size_t i = 0; i < count; i++) sum += sum_of(records[i]);
    }
    return sum;
}

static uint64_t find_with_llvm(llvm::IndexedInstrProfReader &reader, const std::vector<Key> &keys)
{
    std::vector<uint64_t> counts;
    uint64_t sum = 0;
    for (const Key &key : keys) {
        llvm::cantFail(reader.getFunctionCounts(key.name, key.hash, counts));
        for (uint64_t count : counts) sum += count;
    }
    return sum;
}

int main(int, char **argv)
{
    auto file = llvm::cantFail(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));
    auto reader = llvm::cantFail(llvm::IndexedInstrProfReader::create(
        llvm::MemoryBuffer::getMemBuffer(file->getMemBufferRef())));
    std::vector<Key> keys;
    for (const auto &record : *reader) keys.push_back({record.Name.str(), record.Hash});
    std::shuffle(keys.begin(), keys.end(), std::mt19937(1));

    pfc_error err = {};
    pfc_instr_index index;
    pfc_bytes bytes = {(const uint8_t *)file->getBufferStart(), file->getBufferSize()};
    if (pfc_instr_open(&index, bytes, &err) != PFC_OK) return 1;

    const std::function<uint64_t()> ways[] = {[&] { return find_singly(index, keys); },
                                              [&] { return find_together(index, keys); },
                                              [&] { return find_with_llvm(*reader, keys); }};
    const uint64_t expected = find_with_llvm(*reader, keys);
    std::vector<double> best(std::size(ways), 1e18);
    for (int round = 0; round < 30; round++) {
        for (size_t i = 0; i < best.size(); i++) {
            std::clock_t start = std::clock();
            if (ways[i]() != expected) return 1;
            best[i] = std::min(best[i], double(std::clock() - start) / CLOCKS_PER_SEC);
        }
    }
    for (double seconds : best) std::printf("%.0f ", seconds * 1e9 / double(keys.size()));
    std::puts("");
}
