#include "render/import/gltf/json.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <bit>

#include "render/core/files.h"

namespace triptych::gltf {

namespace dom = simdjson::dom;

static_assert(Bytes::padding >= simdjson::SIMDJSON_PADDING);

struct JsonAccess {
    static Json wrap(std::string_view key, std::optional<dom::element> element) {
        Json json;
        json.key_ = key;
        json.present_ = element && !element->is_null();
        if (element) json.element_ = std::bit_cast<decltype(json.element_)>(*element);
        return json;
    }

    static dom::element element_of(const Json& json) {
        return std::bit_cast<dom::element>(json.element_);
    }

    template <class T>
    static T as(const Json& json, std::string_view fault) {
        T value{};
        if (element_of(json).get(value) != simdjson::SUCCESS) json.reject(fault);
        return value;
    }
};

Json Json::operator[](std::string_view key) const {
    dom::element member;
    const bool found = present_ && JsonAccess::as<dom::object>(*this, "not an object")[key].get(
                                       member) == simdjson::SUCCESS;
    return JsonAccess::wrap(key, found ? std::optional(member) : std::nullopt);
}

bool Json::is_object() const {
    return present_ && JsonAccess::element_of(*this).is_object();
}

std::vector<Json> Json::members() const {
    std::vector<Json> result;
    if (!present_) return result;
    for (const auto [key, value] : JsonAccess::as<dom::object>(*this, "not an object")) {
        result.push_back(JsonAccess::wrap(key, value));
    }
    return result;
}

std::vector<Json> Json::items() const {
    std::vector<Json> result;
    if (!present_) return result;
    for (const dom::element item : JsonAccess::as<dom::array>(*this, "not a list")) {
        result.push_back(JsonAccess::wrap(key_, item));
    }
    return result;
}

bool Json::flag(bool fallback) const {
    return present_ ? JsonAccess::as<bool>(*this, "not true or false") : fallback;
}

double Json::number(double fallback) const {
    return present_ ? JsonAccess::as<double>(*this, "not a number") : fallback;
}

std::string_view Json::text(std::string_view fallback) const {
    return present_ ? JsonAccess::as<std::string_view>(*this, "not text") : fallback;
}

size_t Json::size(std::optional<size_t> fallback) const {
    if (!present_) {
        if (!fallback) reject("missing");
        return *fallback;
    }
    const double value = number(0.0);
    if (value < 0.0 || value >= 0x1p48 || value != std::floor(value)) {
        reject(fmt::format("{}, which is not a valid count or index", value));
    }
    return static_cast<size_t>(value);
}

uint32_t Json::index(size_t count) const {
    const size_t value = size();
    if (value >= count)
        reject(fmt::format("{}, which is out of range: there are {}", value, count));
    return static_cast<uint32_t>(value);
}

void Json::reject(std::string_view fault) const {
    throw Error(fmt::format("\"{}\" is {}", key_, fault));
}

JsonDocument::JsonDocument(std::string_view text) {
    auto document = std::make_shared<dom::document>();
    dom::parser parser;
    dom::element root;
    const simdjson::error_code failure =
        parser.parse_into_document(*document, text.data(), text.size(), false).get(root);
    if (failure != simdjson::SUCCESS) {
        throw Error(
            fmt::format("the JSON is damaged or cut short ({})", simdjson::error_message(failure)));
    }
    storage_ = std::move(document);
    root_ = JsonAccess::wrap("the top level", root);
}

}  // namespace triptych::gltf
