#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "kernels/core/error.h"

namespace triptych {

/// Bytes that start uninitialised and are followed by zeros, so that a parser may look ahead.
/// Copies share them.
class Bytes {
public:
    static constexpr size_t padding = 64;

    explicit Bytes(size_t size = 0);
    explicit Bytes(std::string_view contents);
    Bytes(std::shared_ptr<char[]> padded, size_t size) : data_(std::move(padded)), size_(size) {}

    char* data() { return data_.get(); }
    size_t size() const { return size_; }
    std::string_view view() const { return {data_.get(), size_}; }

private:
    std::shared_ptr<char[]> data_;
    size_t size_;
};

/// Reads a regular file, a large one in parallel. Throws Error with the cause alone.
Bytes read_file(const std::filesystem::path& file);

/// read_file(), except that a large file is mapped instead of copied, and must not be written to.
/// If it is shortened meanwhile, it reads as zeros: check afterwards that it has not changed.
Bytes map_file(const std::filesystem::path& file);

/// The file appears whole or not at all; a failure throws Error, naming the file, and leaves any
/// old file intact.
void write_file(const std::filesystem::path& file, std::string_view contents);

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& file);

/// `text` as one line of valid UTF-8 without control characters, safe for a terminal or JSON.
std::string printable(std::string_view text);

/// Runs `work`, and turns its failure into an Error of one line that starts with the file's name.
template <class Work>
auto naming_file(const std::filesystem::path& file, const Work& work) {
    const auto failure = [&](std::string_view cause) {
        return Error(printable(file.string() + ": " + std::string(cause)));
    };
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw failure("not enough memory");
    } catch (const std::exception& error) {
        throw failure(error.what());
    }
}

}  // namespace triptych
