// The offsets are those of the System V ABI's ELF-64 header and of Microsoft's PE format.
#include "plugins/binary.h"

#include "platform/fail.h"
#include "platform/input_file.h"

#include <array>

namespace sinew::plugins {
namespace {

struct Processor {
    const char* name;
    std::uint64_t elf_machine;
    std::uint64_t pe_machine;
};

constexpr std::array<Processor, 4> processors{
    {{"x86-64", 62, 0x8664}, {"64-bit Arm", 183, 0xAA64}, {"32-bit x86", 3, 0x14C}, {"32-bit Arm", 40, 0x1C4}}};

// On any other processor, the headers are left to the loader.
#if defined(__x86_64__) || defined(_M_X64)
constexpr std::size_t own_processor = 0;
#elif defined(__aarch64__) || defined(_M_ARM64)
constexpr std::size_t own_processor = 1;
#else
constexpr std::size_t own_processor = processors.size();
#endif

#ifdef _WIN32
constexpr bool on_windows = true;
#else
constexpr bool on_windows = false;
#endif

void require_bytes(const InputFile& file, std::uint64_t offset, std::uint64_t count) {
    if (count > 0 && (offset > file.size() || count > file.size() - offset)) {
        fail(ErrorKind::bad_input, "is cut short");
    }
}

std::uint64_t little_endian(const InputFile& file, std::uint64_t offset, std::size_t count) {
    require_bytes(file, offset, count);
    std::array<char, 8> bytes{};
    std::uint64_t number = 0;
    for (std::size_t i = file.read(offset, std::span(bytes).first(count)); i-- > 0;) {
        number = number << 8U | static_cast<std::uint8_t>(bytes[i]);
    }
    return number;
}

void check_processor(std::uint64_t machine, std::uint64_t Processor::*code) {
    const Processor& own = processors.at(own_processor);
    const char* other = "unknown";
    for (const Processor& processor : processors) {
        other = processor.*code == machine ? processor.name : other;
    }
    if (machine != own.*code) {
        fail(ErrorKind::unsupported, "is built for another architecture: {}, where Sinew is {}", other, own.name);
    }
}

void check_elf(const InputFile& file) {
    check_processor(little_endian(file, 18, 2), &Processor::elf_machine);
    const std::uint64_t segments = little_endian(file, 32, 8);
    const std::uint64_t stride = little_endian(file, 54, 2);
    for (std::uint64_t i = little_endian(file, 56, 2); i-- > 0;) {
        const std::uint64_t segment = segments + i * stride;
        require_bytes(file, little_endian(file, segment + 8, 8), little_endian(file, segment + 32, 8));
    }
}

struct Section {
    std::uint64_t address;
    std::uint64_t size;
    std::uint64_t offset;
};

std::uint64_t pe_header(const InputFile& file) {
    return little_endian(file, 60, 4);
}

std::vector<Section> pe_sections(const InputFile& file) {
    const std::uint64_t header = pe_header(file);
    std::vector<Section> sections(little_endian(file, header + 6, 2));
    std::uint64_t at = header + 24 + little_endian(file, header + 20, 2);
    for (Section& section : sections) {
        section = {little_endian(file, at + 12, 4), little_endian(file, at + 16, 4), little_endian(file, at + 20, 4)};
        at += 40;
    }
    return sections;
}

void check_pe(const InputFile& file) {
    check_processor(little_endian(file, pe_header(file) + 4, 2), &Processor::pe_machine);
    for (const Section& section : pe_sections(file)) {
        require_bytes(file, section.offset, section.size);
    }
}

} // namespace

void check_binary(const std::filesystem::path& path) {
    const InputFile file(path);
    const std::uint64_t start = file.size() < 4 ? 0 : little_endian(file, 0, 4);
    const bool is_elf = start == 0x464C457F;
    const bool is_pe = (start & 0xFFFFU) == 0x5A4D;
    if (!is_elf && !is_pe) {
        fail(ErrorKind::bad_input, "is not a library");
    }
    if (is_pe != on_windows) {
        fail(ErrorKind::unsupported, "is built for another system: {}", is_pe ? "Windows" : "Linux");
    }
    if (own_processor < processors.size()) {
        (is_pe ? check_pe : check_elf)(file);
    }
}

std::vector<std::string> imported_dlls(const std::filesystem::path& path) {
    const InputFile file(path);
    const auto offset_of = [sections = pe_sections(file)](std::uint64_t address) -> std::uint64_t {
        for (const Section& section : sections) {
            if (address - section.address < section.size) {
                return section.offset + address - section.address;
            }
        }
        return 0;
    };
    constexpr std::uint64_t import_directory = 144;
    constexpr std::uint64_t descriptor_size = 20;
    std::vector<std::string> names;
    for (std::uint64_t at = offset_of(little_endian(file, pe_header(file) + import_directory, 4)); at != 0;
         at += descriptor_size) {
        const std::uint64_t name = offset_of(little_endian(file, at + 12, 4));
        std::array<char, 261> text{};
        if (name == 0 || file.read(name, std::span(text).first(text.size() - 1)) == 0) {
            break;
        }
        names.emplace_back(text.data());
    }
    return names;
}

} // namespace sinew::plugins
