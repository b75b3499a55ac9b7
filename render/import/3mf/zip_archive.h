#pragma once

#include <map>

#include "render/core/files.h"

namespace triptych {

/// The files of a ZIP or ZIP64 archive in memory, stored or deflated. Failures throw Error.
class ZipArchive {
public:
    /// `bytes` must outlive it.
    explicit ZipArchive(std::string_view bytes);

    /// Letter case and a leading slash do not matter.
    Bytes extract(std::string_view name) const;

private:
    struct Entry {
        uint16_t method = 0;
        uint32_t checksum = 0;
        uint64_t size = 0;
        uint64_t packed_size = 0;
        uint64_t offset = 0;
    };

    std::string_view bytes_;
    std::map<std::string, Entry> entries_;
};

}  // namespace triptych
