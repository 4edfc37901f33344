// Looks up every function of an indexed profile once, in random order, and adds up its counters.
// Prints the nanoseconds a function of: pfc_instr_find alone; pfc_instr_hash_names and then
// pfc_instr_find; pfc_instr_hash_names alone; and LLVM's getFunctionCounts.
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

static uint64_t find_all(const pfc_instr_index &index, const std::vector<Key> &keys)
{
    pfc_error err = {};
    pfc_instr_record record;
    uint64_t sum = 0;
    for (const Key &key : keys)
        if (pfc_instr_find(&index, name_of(key), key.hash, &record, &err) == PFC_OK)
            sum += sum_of(record);
    return sum;
}

static pfc_instr_index with_hashed_names(pfc_instr_index index, std::vector<uint8_t> &memory)
{
    pfc_error err = {};
    pfc_arena arena;
    pfc_arena_init(&arena, memory.data(), memory.size());
    if (pfc_instr_hash_names(&index, &arena, &err) != PFC_OK) std::abort();
    return index;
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

    std::vector<uint8_t> memory(24 * keys.size() + 16);
    const uint64_t expected = find_with_llvm(*reader, keys);
    const std::function<uint64_t()> ways[] = {
        [&] { return find_all(index, keys); },
        [&] { return find_all(with_hashed_names(index, memory), keys); },
        [&] { return with_hashed_names(index, memory), expected; },
        [&] { return find_with_llvm(*reader, keys); }};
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
