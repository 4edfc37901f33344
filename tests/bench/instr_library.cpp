// Counters in our library and in LLVM's. Times are for one function.
//   instr_library INDEXED [RAW]
#include "profcodec/instr.h"
#include "race.h"

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"

#include <numeric>
#include <random>

using llvm::MemoryBuffer;

struct Key {
    std::string name;
    uint64_t hash;
};

// Each job returns a sum of what it read, or the size of what it wrote.

// Both sides write here, so that neither is timed on growing it.
static std::string output;

static pfc_sink empty_output()
{
    static uint8_t buffer[1 << 14];
    auto append = [](void *, const uint8_t *data, size_t size) {
        output.append(reinterpret_cast<const char *>(data), size);
        return true;
    };
    pfc_sink out;
    pfc_sink_init(&out, buffer, sizeof buffer, append, nullptr);
    output.clear();
    return out;
}

// ---- Ours ----

static pfc_error err;

static uint64_t sum_of(const pfc_instr_record &record)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < record.counter_count; i++) sum += pfc_instr_counter(&record, i);
    return sum;
}

static uint64_t find_all(pfc_instr_index index, const std::vector<Key> &keys, bool hashes_names)
{
    pfc_arena arena = empty_arena();
    if (hashes_names) require(!pfc_instr_hash_names(&index, &arena, &err));
    uint64_t sum = 0;
    for (const Key &key : keys) {
        pfc_instr_record record;
        require(!pfc_instr_find(&index, bytes_of(key.name), key.hash, &record, &err));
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
    require(!pfc_instr_load(&profile, bytes_of(file.getBuffer()), nullptr, &arena, &err));
    uint64_t sum = 0;
    for (uint32_t i = 0; i < profile.record_count; i++) sum += sum_of(profile.records[i]);
    return sum;
}

static uint64_t double_and_write(const MemoryBuffer &file)
{
    pfc_arena arena = empty_arena();
    pfc_instr_profile profile;
    pfc_instr_merger *merger = pfc_instr_merger_new(&arena, {100, 10000});
    for (uint32_t origin = 0; origin < 2; origin++) {
        require(!pfc_instr_load(&profile, bytes_of(file.getBuffer()), nullptr, &arena, &err));
        require(!pfc_instr_merge(merger, &profile, 1, origin, &err));
    }
    require(!pfc_instr_merger_finish(merger, &profile, &arena));
    uint32_t version = pfc_llvm_release_of(PFC_LLVM_DEFAULT)->indexed_version;
    pfc_sink out = empty_output();
    require(!pfc_instr_write(&profile, version, &arena, &out));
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

int main(int argc, char **argv)
{
    auto file = read_file(argv[1]);
    auto reader = llvm::cantFail(
        llvm::IndexedInstrProfReader::create(MemoryBuffer::getMemBuffer(file->getMemBufferRef())));
    std::vector<Key> keys;
    for (const auto &record : *reader) keys.push_back({record.Name.str(), record.Hash});
    std::shuffle(keys.begin(), keys.end(), std::mt19937(1));
    pfc_instr_index index;
    require(!pfc_instr_open(&index, bytes_of(file->getBuffer()), &err));

    // Each function is looked up once, in random order, and hashing the names is part of the time.
    auto get_counts = [&] { return find_with_llvm(*reader, keys); };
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
