#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "kernels/core/error.h"

namespace triptych {

/// A value from memory that need not be aligned.
template <class T>
T load(const char* bytes, std::endian order = std::endian::little) {
    std::array<char, sizeof(T)> raw;
    std::memcpy(raw.data(), bytes, sizeof(T));
    if (order != std::endian::native) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
}

/// Walks through binary data, and throws Error instead of leaving it.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes, std::endian order = std::endian::little)
        : rest_(bytes), order_(order) {}

    std::string_view take(size_t count) {
        if (count > rest_.size()) throw Error("the file is cut short");
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    /// What lies before the next `terminator`, which is consumed too.
    std::string_view take_until(char terminator) {
        const std::string_view taken = take(rest_.find(terminator));
        take(1);
        return taken;
    }

    template <class T>
    T read() {
        return load<T>(&take(sizeof(T)).front(), order_);
    }

    std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    std::endian order_;
};

}  // namespace triptych
