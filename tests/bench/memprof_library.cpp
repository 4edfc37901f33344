// MemProf profiles in our library and in LLVM's.
//   look-up FILE               Prints the seconds that each takes to find and read one record.
//   write FILE VERSION         Prints the seconds that each takes to build and write its records.
//   merge OUT VERSION FILE...  Sums indexed files with LLVM's library, which its tool cannot do.
#include "profcodec/memprof_build.h"
#include "race.h"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <random>

using namespace llvm;
using namespace llvm::memprof;

struct Input {
    std::unique_ptr<IndexedInstrProfReader> reader;
    pfc_memprof profile;

    explicit Input(const char *path)
    {
        auto file = std::move(*MemoryBuffer::getFile(path));
        pfc_bytes bytes = {reinterpret_cast<const uint8_t *>(file->getBufferStart()),
                           file->getBufferSize()};
        pfc_error err = {};
        require(pfc_memprof_open(&profile, bytes, &err) == PFC_OK);
        reader = cantFail(IndexedInstrProfReader::create(std::move(file)));
    }
};

// ---- Look-ups. LLVM's decodes the whole record, so ours reads every site and frame too. ----

// With `sums_frames` false, each side still decodes every frame into memory.
template <bool sums_frames> static uint64_t sum_of(const pfc_memprof &profile, uint64_t function)
{
    pfc_error err = {};
    pfc_memprof_record record;
    uint64_t sum = 0;
    require(pfc_memprof_find(&profile, function, &record, &err) == PFC_OK);
    for (pfc_memprof_site site; pfc_memprof_next_site(&record, &site, &err);) {
        if (!site.is_call) {
            pfc_memprof_info info;
            pfc_memprof_site_info(&site, &info);
            sum += info.values[PFC_MEMPROF_TOTAL_SIZE];
        }
        pfc_memprof_frame frames[128];
        while (site.depth && err.status == PFC_OK) {
            size_t count = pfc_memprof_next_frames(&site, frames, 128, &err);
            sum += count;
            for (size_t i = 0; sums_frames && i < count; i++)
                sum += frames[i].function + frames[i].column;
        }
    }
    return sum;
}

template <bool sums_frames>
static uint64_t sum_of(IndexedInstrProfReader &reader, uint64_t function)
{
    MemProfRecord record = cantFail(reader.getMemProfRecord(function));
    uint64_t sum = 0;
    auto add = [&](const std::vector<Frame> &frames) {
        sum += frames.size();
        for (size_t i = 0; sums_frames && i < frames.size(); i++)
            sum += frames[i].Function + frames[i].Column;
    };
    for (const auto &site : record.AllocSites) {
        sum += site.Info.getTotalSize();
        add(site.CallStack);
    }
    for (const auto &site : record.CallSites) add(site.Frames);
    return sum;
}

static void race_look_ups(const Input &input)
{
    pfc_error err = {};
    pfc_memprof_record record;
    std::vector<uint64_t> functions;
    for (pfc_table_walk walk = {}; pfc_memprof_next_record(&input.profile, &walk, &record, &err);)
        functions.push_back(record.function);
    std::shuffle(functions.begin(), functions.end(), std::mt19937(1));
    for (uint64_t function : functions)
        require(sum_of<true>(input.profile, function) == sum_of<true>(*input.reader, function));
    auto sum_all = [&](auto &library) {
        uint64_t sum = 0;
        for (uint64_t function : functions) sum += sum_of<false>(library, function);
        return sum;
    };
    race(
        "", functions.size(), [&] { return sum_all(input.profile); },
        [&] { return sum_all(*input.reader); });
}

// ---- Writers ----

static CallStackId add_stack(IndexedMemProfData &data, const std::vector<Frame> &frames)
{
    SmallVector<FrameId> ids;
    for (const Frame &frame : frames) ids.push_back(data.addFrame(frame));
    return data.addCallStack(std::move(ids));
}

static std::string serialize(IndexedMemProfData data, int version)
{
    InstrProfWriter writer(false, 0, 0, false, IndexedVersion(version));
    cantFail(writer.mergeProfileKind(InstrProfKind::MemProf));
    require(
        writer.addMemProfData(std::move(data), [](Error error) { cantFail(std::move(error)); }));
    std::string file;
    raw_string_ostream out(file);
    cantFail(writer.write(out));
    return file;
}

static std::string write_theirs(const AllMemProfData &all, int version)
{
    IndexedMemProfData data;
    for (const auto &[function, record] : all.HeapProfileRecords) {
        IndexedMemProfRecord &added = data.Records[function];
        for (const auto &site : record.AllocSites)
            added.AllocSites.emplace_back(add_stack(data, site.CallStack), site.Info);
        for (const auto &site : record.CallSites)
            added.CallSites.emplace_back(add_stack(data, site.Frames));
    }
    return serialize(std::move(data), version);
}

static void convert(const std::vector<Frame> &theirs, std::vector<pfc_memprof_frame> &ours)
{
    ours.clear();
    for (const Frame &frame : theirs)
        ours.push_back({frame.Function, frame.LineOffset, frame.Column, frame.IsInlineFrame});
}

static bool append(void *file, const uint8_t *data, size_t size)
{
    static_cast<std::string *>(file)->append(reinterpret_cast<const char *>(data), size);
    return true;
}

static std::string write_ours(const AllMemProfData &all, int version)
{
    const pfc_memprof_writer *const writers[] = {&pfc_memprof_v2_exact, &pfc_memprof_v3_exact,
                                                 &pfc_memprof_v4_exact};
    static uint64_t memory[1 << 27];
    static uint8_t buffer[1 << 16];
    pfc_arena arena;
    pfc_memprof_builder builder;
    pfc_memprof_info info = {PFC_MEMPROF_DEFAULT_SCHEMA, {}};
    std::vector<pfc_memprof_frame> frames;
    pfc_arena_init(&arena, memory, sizeof memory);
    pfc_memprof_init(&builder, &arena);
    for (const auto &[function, record] : all.HeapProfileRecords) {
        for (const auto &site : record.AllocSites) {
            convert(site.CallStack, frames);
            info.values[PFC_MEMPROF_ALLOC_COUNT] = site.Info.getAllocCount();
            info.values[PFC_MEMPROF_TOTAL_SIZE] = site.Info.getTotalSize();
            info.values[PFC_MEMPROF_TOTAL_LIFETIME] = site.Info.getTotalLifetime();
            info.values[PFC_MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY] =
                site.Info.getTotalLifetimeAccessDensity();
            require(!pfc_memprof_add_allocation(&builder, function, frames.data(), frames.size(),
                                                &info));
        }
        for (const auto &site : record.CallSites) {
            convert(site.Frames, frames);
            require(!pfc_memprof_add_call(&builder, function, frames.data(), frames.size(), nullptr,
                                          0));
        }
    }
    std::string file;
    pfc_sink out;
    pfc_sink_init(&out, buffer, sizeof buffer, append, &file);
    require(!pfc_memprof_write(&builder, writers[version - 2], builder.schema, &out));
    return file;
}

static void race_writers(const Input &input, int version)
{
    const AllMemProfData all = input.reader->getAllMemProfData();
    race(
        "", 1, [&] { return write_ours(all, version); },
        [&] { return write_theirs(all, version); });
}

// ---- Merging ----

static void add_totals(PortableMemInfoBlock &sum, const PortableMemInfoBlock &more)
{
    sum.setAllocCount(sum.getAllocCount() + more.getAllocCount());
    sum.setTotalSize(sum.getTotalSize() + more.getTotalSize());
    sum.setTotalLifetime(sum.getTotalLifetime() + more.getTotalLifetime());
    sum.setTotalLifetimeAccessDensity(sum.getTotalLifetimeAccessDensity() +
                                      more.getTotalLifetimeAccessDensity());
}

static void merge(const char *output, int version, ArrayRef<char *> paths)
{
    IndexedMemProfData data;
    DenseMap<std::pair<uint64_t, CallStackId>, size_t> allocations;
    DenseSet<std::pair<uint64_t, CallStackId>> calls;
    for (const char *path : paths) {
        const AllMemProfData all = Input(path).reader->getAllMemProfData();
        for (const auto &[function, record] : all.HeapProfileRecords) {
            IndexedMemProfRecord &sum = data.Records[function];
            for (const auto &site : record.AllocSites) {
                CallStackId stack = add_stack(data, site.CallStack);
                auto [at, is_new] = allocations.insert({{function, stack}, sum.AllocSites.size()});
                if (is_new)
                    sum.AllocSites.emplace_back(stack, site.Info);
                else
                    add_totals(sum.AllocSites[at->second].Info, site.Info);
            }
            for (const auto &site : record.CallSites) {
                CallStackId stack = add_stack(data, site.Frames);
                if (calls.insert({function, stack}).second) sum.CallSites.emplace_back(stack);
            }
        }
    }
    std::error_code error;
    raw_fd_ostream(output, error) << serialize(std::move(data), version);
    require(!error);
}

int main(int argc, char **argv)
{
    StringRef job = argc > 2 ? argv[1] : "";
    if (job == "look-up")
        race_look_ups(Input(argv[2]));
    else if (job == "write" && argc == 4)
        race_writers(Input(argv[2]), atoi(argv[3]));
    else if (job == "merge" && argc > 4)
        merge(argv[2], atoi(argv[3]), ArrayRef(argv + 4, argv + argc));
    else
        return 2;
}
