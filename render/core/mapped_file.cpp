#include "render/core/files.h"

#ifdef __linux__
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace triptych {
namespace {

/// Below this, copying costs less than mapping.
constexpr size_t least_mapped_bytes = size_t{4} << 20;

struct Mapping {
    std::atomic<char*> start = nullptr;
    std::atomic<size_t> bytes = 0;
};

std::array<Mapping, 64> mappings;
struct sigaction earlier_action;

/// Reading a mapped page that its file no longer has raises SIGBUS. Zeros take the file's place.
void on_bus_error(int, siginfo_t* info, void*) {
    for (const Mapping& mapping : mappings) {
        char* start = mapping.start;
        const size_t bytes = mapping.bytes;
        const size_t offset =
            reinterpret_cast<uintptr_t>(info->si_addr) - reinterpret_cast<uintptr_t>(start);
        if (!start || offset >= bytes) continue;
        if (mmap(start, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == start)
            return;
    }
    sigaction(SIGBUS, &earlier_action, nullptr);
    raise(SIGBUS);
}

/// Null if too many files are mapped already.
Mapping* guard(char* start, size_t bytes) {
    static std::once_flag installed;
    std::call_once(installed, [] {
        struct sigaction action{};
        action.sa_sigaction = on_bus_error;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGBUS, &action, &earlier_action);
    });
    for (Mapping& mapping : mappings) {
        char* vacant = nullptr;
        if (!mapping.start.compare_exchange_strong(vacant, start)) continue;
        mapping.bytes = bytes;
        return &mapping;
    }
    return nullptr;
}

}  // namespace

Bytes map_file(const std::filesystem::path& file) {
    std::error_code failure;
    const size_t size = std::filesystem::file_size(file, failure);
    if (failure || size < least_mapped_bytes) return read_file(file);

    // The file is laid over a longer stretch of zeros, which supplies the padding.
    const size_t padded = size + Bytes::padding;
    void* zeros = mmap(nullptr, padded, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (zeros == MAP_FAILED) throw std::bad_alloc();
    Mapping* mapping = guard(static_cast<char*>(zeros), size);
    std::shared_ptr<char[]> memory(static_cast<char*>(zeros), [=](char* start) {
        if (mapping) {
            mapping->bytes = 0;
            mapping->start = nullptr;
        }
        munmap(start, padded);
    });
    const int descriptor = mapping ? open(file.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) return read_file(file);
    const bool mapped =
        mmap(zeros, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == zeros;
    close(descriptor);
    return mapped ? Bytes(std::move(memory), size) : read_file(file);
}

}  // namespace triptych

#else

triptych::Bytes triptych::map_file(const std::filesystem::path& file) {
    return read_file(file);
}

#endif
