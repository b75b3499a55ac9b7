#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/core/math.h"

namespace triptych::gltf {

/// A value of a JsonDocument, which may be absent; null counts as absent. Reading an absent value
/// gives the fallback. Reading one of another type throws Error naming its key.
class Json {
public:
    Json() = default;

    explicit operator bool() const { return present_; }
    std::string_view key() const { return key_; }

    Json operator[](std::string_view key) const;
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

    bool is_object() const;
    std::vector<Json> members() const;
    std::vector<Json> items() const;

    bool flag(bool fallback = false) const;
    double number(double fallback) const;
    float real(float fallback) const { return static_cast<float>(number(fallback)); }
    std::string_view text(std::string_view fallback = "") const;

    /// A whole number below 2^48, so that it can be scaled and summed without overflow. Without a
    /// fallback, it must be present.
    size_t size(std::optional<size_t> fallback = std::nullopt) const;

    /// A whole number that must be present and below `count`.
    uint32_t index(size_t count) const;

    template <glm::length_t n, class T>
    glm::vec<n, T> vector(glm::vec<n, T> fallback) const {
        if (!present_) return fallback;
        const std::vector<Json> parts = items();
        if (parts.size() < n) reject("too short");
        for (glm::length_t i = 0; i < n; ++i) fallback[i] = static_cast<T>(parts[i].number(0.0));
        return fallback;
    }

    [[noreturn]] void reject(std::string_view fault) const;

private:
    friend struct JsonAccess;

    std::array<uintptr_t, 2> element_{};  ///< Opaque, to keep the parser's header in one file.
    std::string_view key_;
    bool present_ = false;
};

class JsonDocument {
public:
    /// `text` must be followed by Bytes::padding readable bytes. Throws Error.
    explicit JsonDocument(std::string_view text);

    Json root() const { return root_; }

private:
    std::shared_ptr<void> storage_;
    Json root_;
};

}  // namespace triptych::gltf
