// The library beside LLVM's, on profiles in memory. For each job it prints the nanoseconds a
// function of both, and the job's name.
//   instr_library INDEXED [RAW]
#include "profcodec/instr.h"

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <numeric>
#include <random>

using llvm::MemoryBuffer;

struct Key {
    std::string name;
    uint64_t hash;
};

// Returns a sum of what it read, or a size of what it wrote, on which both sides must agree.
using Job = std::function<uint64_t()>;

static void race(const char *name, size_t functions, const Job &ours, const Job &theirs)
{
    double best[2] = {1e18, 1e18};
    std::clock_t end = std::clock() + CLOCKS_PER_SEC / 4;
    for (int round = 0; round < 2 || std::clock() < end; round++) {
        uint64_t results[2];
        for (int side = 0; side < 2; side++) {
            std::clock_t start = std::clock();
            results[side] = side ? theirs() : ours();
            double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
            best[side] = std::min(best[side], seconds * 1e9 / double(functions));
        }
        if (results[0] != results[1]) std::abort();
    }
    std::printf("%.1f %.1f %s\n", best[0], best[1], name);
}

// Both sides write here, so that neither is timed on growing it.
static std::string output;

// ---- Ours ----

static pfc_error err;

static void require(pfc_status status)
{
    if (status != PFC_OK) std::abort();
}

static pfc_arena empty_arena()
{
    constexpr size_t size = size_t(1) << 30;
    static void *memory = std::malloc(size);
    pfc_arena arena;
    pfc_arena_init(&arena, memory, size);
    return arena;
}

static pfc_bytes bytes_of(llvm::StringRef text)
{
    return {text.bytes_begin(), text.size()};
}

static uint64_t sum_of(const pfc_instr_record &record)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < record.counter_count; i++) sum += pfc_instr_counter(&record, i);
    return sum;
}

static uint64_t find_all(pfc_instr_index index, const std::vector<Key> &keys, bool hashes_names)
{
    pfc_arena arena = empty_arena();
    if (hashes_names) require(pfc_instr_hash_names(&index, &arena, &err));
    uint64_t sum = 0;
    for (const Key &key : keys) {
        pfc_instr_record record;
        require(pfc_instr_find(&index, bytes_of(key.name), key.hash, &record, &err));
        sum += sum_of(record);
    }
    return sum;
}

static uint64_t walk(const pfc_instr_index &index)
{
    pfc_instr_walk place = {};
    uint64_t sum = 0;
    for (pfc_instr_record record; pfc_instr_next(&index, &place, &record, &err);)
        sum += sum_of(record);
    return sum;
}

static uint64_t load(const MemoryBuffer &file)
{
    pfc_arena arena = empty_arena();
    pfc_instr_profile profile;
    require(pfc_instr_load(&profile, bytes_of(file.getBuffer()), nullptr, &arena, &err));
    uint64_t sum = 0;
    for (uint32_t i = 0; i < profile.record_count; i++) sum += sum_of(profile.records[i]);
    return sum;
}

static bool append(void *, const uint8_t *data, size_t size)
{
    output.append(reinterpret_cast<const char *>(data), size);
    return true;
}

static uint64_t double_and_write(const MemoryBuffer &file)
{
    pfc_arena arena = empty_arena();
    pfc_instr_profile profile;
    pfc_instr_merger *merger = pfc_instr_merger_new(&arena, {100, 10000});
    for (uint32_t origin = 0; origin < 2; origin++) {
        require(pfc_instr_load(&profile, bytes_of(file.getBuffer()), nullptr, &arena, &err));
        require(pfc_instr_merge(merger, &profile, 1, origin, &err));
    }
    require(pfc_instr_merger_finish(merger, &profile, &arena));
    uint32_t version = pfc_llvm_release_of(PFC_LLVM_DEFAULT)->indexed_version;
    uint8_t buffer[1 << 14];
    pfc_sink out;
    pfc_sink_init(&out, buffer, sizeof buffer, append, nullptr);
    output.clear();
    require(pfc_instr_write(&profile, version, &arena, &out));
    return output.size();
}

// ---- LLVM's ----

static std::unique_ptr<llvm::InstrProfReader> reader_of(const MemoryBuffer &file)
{
    return llvm::cantFail(
        llvm::InstrProfReader::create(MemoryBuffer::getMemBuffer(file.getMemBufferRef())));
}

static uint64_t find_with_llvm(llvm::IndexedInstrProfReader &reader, const std::vector<Key> &keys)
{
    std::vector<uint64_t> counts;
    uint64_t sum = 0;
    for (const Key &key : keys) {
        llvm::cantFail(reader.getFunctionCounts(key.name, key.hash, counts));
        sum = std::accumulate(counts.begin(), counts.end(), sum);
    }
    return sum;
}

static uint64_t load_with_llvm(const MemoryBuffer &file)
{
    auto reader = reader_of(file);
    uint64_t sum = 0;
    for (const auto &record : *reader)
        sum = std::accumulate(record.Counts.begin(), record.Counts.end(), sum);
    return sum;
}

static uint64_t double_and_write_with_llvm(const MemoryBuffer &file)
{
    llvm::InstrProfWriter writer;
    for (int origin = 0; origin < 2; origin++) {
        auto reader = reader_of(file);
        llvm::cantFail(writer.mergeProfileKind(reader->getProfileKind()));
        for (auto &record : *reader)
            writer.addRecord(std::move(record), [](llvm::Error) { std::abort(); });
        std::vector<llvm::object::BuildID> ids;
        llvm::cantFail(reader->readBinaryIds(ids));
        writer.addBinaryIds(ids);
    }
    output.clear();
    llvm::raw_string_ostream out(output);
    llvm::cantFail(writer.write(out));
    return output.size();
}

static std::unique_ptr<MemoryBuffer> read_file(const char *path)
{
    return llvm::cantFail(llvm::errorOrToExpected(MemoryBuffer::getFile(path)));
}

int main(int argc, char **argv)
{
    auto file = read_file(argv[1]);
    auto reader = llvm::cantFail(
        llvm::IndexedInstrProfReader::create(MemoryBuffer::getMemBuffer(file->getMemBufferRef())));
    std::vector<Key> keys;
    for (const auto &record : *reader) keys.push_back({record.Name.str(), record.Hash});
    std::shuffle(keys.begin(), keys.end(), std::mt19937(1));
    pfc_instr_index index;
    require(pfc_instr_open(&index, bytes_of(file->getBuffer()), &err));

    // Each function is looked up once, in random order, and hashing the names is part of the time.
    const Job get_counts = [&] { return find_with_llvm(*reader, keys); };
    race(
        "`pfc_instr_find` alone", keys.size(), [&] { return find_all(index, keys, false); },
        get_counts);
    race(
        "`pfc_instr_hash_names` and `pfc_instr_find`", keys.size(),
        [&] { return find_all(index, keys, true); }, get_counts);
    if (argc < 3) return 0;

    output.reserve(2 * file->getBufferSize());
    auto raw = read_file(argv[2]);
    race(
        "`pfc_instr_next`", keys.size(), [&] { return walk(index); },
        [&] { return load_with_llvm(*file); });
    race(
        "`pfc_instr_load` of a raw file", keys.size(), [&] { return load(*raw); },
        [&] { return load_with_llvm(*raw); });
    race(
        "load and merge two indexed files, and write", keys.size(),
        [&] { return double_and_write(*file); }, [&] { return double_and_write_with_llvm(*file); });
}
