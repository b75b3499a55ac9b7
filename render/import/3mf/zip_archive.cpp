#include "render/import/3mf/zip_archive.h"

#include <zlib.h>

#include <climits>

#include "render/core/byte_reader.h"
#include "render/import/common/context.h"
#include "render/import/common/text.h"

namespace triptych {
namespace {

constexpr uint16_t stored = 0;
constexpr uint16_t deflated = 8;
constexpr uint16_t zip64_field = 1;
constexpr uint32_t see_zip64 = 0xffffffff;
constexpr uint64_t best_deflate_ratio = 1032;

ByteReader reader_at(std::string_view bytes, size_t offset) {
    ByteReader reader(bytes);
    reader.take(offset);
    return reader;
}

uint64_t directory_offset(std::string_view bytes) {
    constexpr size_t locator_bytes = 20;
    const size_t end = bytes.rfind("PK\5\6");
    if (end == std::string_view::npos)
        throw Error("the file is cut short, or is not a ZIP archive");
    if (end < locator_bytes || bytes.substr(end - locator_bytes, 4) != "PK\6\7") {
        return reader_at(bytes, end + 16).read<uint32_t>();
    }
    ByteReader record = reader_at(bytes, reader_at(bytes, end - 12).read<uint64_t>());
    record.take(48);
    return record.read<uint64_t>();
}

bool inflate_into(std::string_view packed, Bytes& result) {
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.next_out = reinterpret_cast<Bytef*>(result.data());
    int status = Z_OK;
    while (status == Z_OK) {
        stream.avail_in = std::min<size_t>(packed.size() - stream.total_in, UINT_MAX);
        stream.avail_out = std::min<size_t>(result.size() - stream.total_out, UINT_MAX);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && stream.total_out == result.size();
}

}  // namespace

ZipArchive::ZipArchive(std::string_view bytes) : bytes_(bytes) {
    ByteReader directory = reader_at(bytes, directory_offset(bytes));
    while (directory.rest().starts_with("PK\1\2")) {
        const char* header = directory.take(46).data();
        Entry entry{load<uint16_t>(header + 10), load<uint32_t>(header + 16),
                    load<uint32_t>(header + 24), load<uint32_t>(header + 20),
                    load<uint32_t>(header + 42)};
        const std::string_view name = directory.take(load<uint16_t>(header + 28));
        ByteReader extra(directory.take(load<uint16_t>(header + 30)));
        directory.take(load<uint16_t>(header + 32));
        while (extra.rest().size() >= 4) {
            const auto kind = extra.read<uint16_t>();
            ByteReader field(extra.take(extra.read<uint16_t>()));
            for (uint64_t* value : {&entry.size, &entry.packed_size, &entry.offset}) {
                if (kind == zip64_field && *value == see_zip64) *value = field.read<uint64_t>();
            }
        }
        entries_[lower_case(name.substr(name.starts_with('/') ? 1 : 0))] = entry;
    }
}

Bytes ZipArchive::extract(std::string_view name) const {
    const auto found = entries_.find(lower_case(name.substr(name.starts_with('/') ? 1 : 0)));
    if (found == entries_.end()) throw Error(fmt::format("the archive has no {}", in_quotes(name)));
    const Entry& entry = found->second;
    ByteReader reader = reader_at(bytes_, entry.offset);
    const char* header = reader.take(30).data();
    reader.take(load<uint16_t>(header + 26) + load<uint16_t>(header + 28));
    const std::string_view packed = reader.take(entry.packed_size);

    const bool inflates =
        entry.method == deflated && entry.size <= packed.size() * best_deflate_ratio;
    Bytes result = inflates ? Bytes(entry.size) : Bytes(packed);
    const bool unpacked = inflates ? inflate_into(packed, result) : entry.method == stored;
    if (!unpacked ||
        crc32_z(0, reinterpret_cast<Bytef*>(result.data()), result.size()) != entry.checksum) {
        throw Error(fmt::format("{} in the archive is damaged or encrypted", in_quotes(name)));
    }
    return result;
}

}  // namespace triptych
