// Sample profiles in our library and in LLVM's.
//   sample_library TEXT EXTBINARY    One profile in both formats.
#include "profcodec/sample.h"
#include "race.h"

#include "llvm/IR/Module.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::sampleprof;

static pfc_error err;
static LLVMContext context;

static pfc_sample_profile read(const MemoryBuffer &file)
{
    static pfc_arena arena;
    arena = empty_arena(0);
    pfc_arena scratch = empty_arena(1);
    pfc_sample_profile profile;
    pfc_sample_init(&profile, &arena);
    require(!pfc_sample_read(&profile, bytes_of(file.getBuffer()), nullptr, &scratch, &err));
    return profile;
}

static uint64_t look_up(const MemoryBuffer &file, StringRef name)
{
    pfc_arena arena = empty_arena(0), scratch = empty_arena(1);
    pfc_sample_profile profile;
    pfc_sample_init(&profile, &arena);
    uint32_t node;
    require(!pfc_sample_look_up(&profile, bytes_of(file.getBuffer()), bytes_of(name), &node,
                                &scratch, &err));
    return pfc_sample_body_of(&profile, node)->total;
}

// Both sides write to /dev/null, since LLVM's writer of extbinary needs a file to seek in.
static void write(pfc_sample_profile &profile, pfc_format format)
{
    pfc_arena scratch = empty_arena(1);
    static uint8_t buffer[1 << 14];
    static FILE *file = std::fopen("/dev/null", "w");
    auto put = [](void *, const uint8_t *data, size_t size) {
        return std::fwrite(data, 1, size, file) == size;
    };
    pfc_sink out;
    pfc_sink_init(&out, buffer, sizeof buffer, put, nullptr);
    pfc_sample_encoding encoding = {format};
    require(!pfc_sample_write(&profile, &encoding, &scratch, &out, &err));
}

// With a module, LLVM reads only the functions that are in it.
static std::unique_ptr<SampleProfileReader> read_with_llvm(const MemoryBuffer &file,
                                                           const Module *module = nullptr)
{
    auto view = MemoryBuffer::getMemBuffer(file.getMemBufferRef());
    auto reader =
        std::move(SampleProfileReader::create(view, context, *vfs::getRealFileSystem()).get());
    reader->setModule(module);
    require(!reader->read());
    return reader;
}

static void write_with_llvm(SampleProfileReader &reader, SampleProfileFormat format)
{
    require(!SampleProfileWriter::create("/dev/null", format).get()->write(reader.getProfiles()));
}

int main(int, char **argv)
{
    auto text = read_file(argv[1]), extbinary = read_file(argv[2]);
    for (auto [job, file] : {std::pair{"read text", &*text}, {"read extbinary", &*extbinary}})
        race(
            job, 1, [file = file] { return read(*file).has_contexts; },
            [file = file] { return read_with_llvm(*file)->profileIsCS(); });

    auto reader = read_with_llvm(*extbinary);
    pfc_sample_profile profile = read(*extbinary);
    race(
        "write text", 1, [&] { return write(profile, PFC_FORMAT_SAMPLE_TEXT), true; },
        [&] { return write_with_llvm(*reader, SPF_Text), true; });
    race(
        "write extbinary", 1, [&] { return write(profile, PFC_FORMAT_SAMPLE_EXTBINARY), true; },
        [&] { return write_with_llvm(*reader, SPF_Ext_Binary), true; });
    if (profile.has_contexts) return 0;

    StringRef name = reader->getProfiles().begin()->second.getFuncName();
    Module module("module", context);
    module.getOrInsertFunction(name, Type::getVoidTy(context));
    race(
        "open extbinary and read one function", 1, [&] { return look_up(*extbinary, name); },
        [&] {
            return read_with_llvm(*extbinary, &module)->getSamplesFor(name)->getTotalSamples();
        });
}
