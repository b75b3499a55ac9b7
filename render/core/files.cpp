#include "render/core/files.h"

#include <fmt/format.h>
#include <simdjson.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include "render/core/large_vector.h"

namespace triptych {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_system_failure(std::string_view action) {
    throw Error(fmt::format("cannot {}: {}", action, std::generic_category().message(errno)));
}

void write_in_place(const fs::path& file, std::string_view contents) {
    std::ofstream stream(file, std::ios::binary);
    stream.write(contents.data(), static_cast<std::streamsize>(contents.size()));
    stream.close();
    if (!stream) throw_system_failure("write");
}

}  // namespace

Bytes::Bytes(size_t size)
    : data_(std::make_unique_for_overwrite<char[]>(size + padding)), size_(size) {
    prefault(data_.get(), size);
    std::memset(data_.get() + size, 0, padding);
}

Bytes::Bytes(std::string_view contents) : Bytes(contents.size()) {
    std::ranges::copy(contents, data());
}

Bytes read_file(const fs::path& file) {
    std::error_code failure;
    const fs::file_status status = fs::status(file, failure);
    if (status.type() == fs::file_type::not_found) throw Error("no such file");
    if (failure) throw Error(failure.message());
    if (fs::is_directory(status)) throw Error("is a folder, not a file");
    if (!fs::is_regular_file(status)) throw Error("is not a regular file");

    Bytes bytes(fs::file_size(file));
    constexpr size_t piece_bytes = size_t{8} << 20;
    tbb::parallel_for(size_t{0}, bytes.size(), piece_bytes, [&](size_t first) {
        std::ifstream stream(file, std::ios::binary);
        if (!stream) throw_system_failure("read");
        stream.seekg(static_cast<std::streamoff>(first));
        stream.read(bytes.data() + first,
                    static_cast<std::streamsize>(std::min(piece_bytes, bytes.size() - first)));
        if (!stream) throw Error("the file changed while it was being read");
    });
    return bytes;
}

void write_file(const fs::path& file, std::string_view contents) {
    naming_file(file, [&] {
        const fs::file_status status = fs::status(file);
        if (fs::is_directory(status)) throw Error("is a folder, not a file");
        // Renaming would replace a pipe, a device or a link instead of writing through it.
        if (fs::is_other(status)) return write_in_place(file, contents);
        const fs::path target = fs::exists(status) ? fs::canonical(file) : file;

        const fs::path draft =
            target.parent_path() / fmt::format(".triptych-{:08x}.tmp", std::random_device()());
        try {
            write_in_place(draft, contents);
            if (fs::exists(status)) fs::permissions(draft, status.permissions());
            fs::rename(draft, target);
        } catch (...) {
            std::error_code ignored;
            fs::remove(draft, ignored);
            throw;
        }
    });
}

std::string extension_of(const fs::path& file) {
    std::string extension = file.extension().string();
    for (char& letter : extension) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return extension;
}

std::string printable(std::string_view text) {
    const bool is_utf8 = simdjson::validate_utf8(text);
    std::string result(text);
    for (size_t i = 0; i < result.size(); ++i) {
        const auto byte = static_cast<unsigned char>(result[i]);
        if (byte < 0x20 || byte == 0x7f) {
            result[i] = ' ';
        } else if (byte >= 0x80 && !is_utf8) {
            result[i] = '?';
        } else if (byte == 0xc2 && static_cast<unsigned char>(result[i + 1]) < 0xa0) {
            result[i] = result[i + 1] = ' ';  // The second block of control characters.
        }
    }
    return result;
}

}  // namespace triptych
