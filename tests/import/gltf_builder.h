#pragma once

#include <fmt/ranges.h>

#include "tests/import/import_test.h"

namespace triptych::test {

/// Assembles small glTF files. Views and accessors are numbered in the order added.
class GltfBuilder {
public:
    /// Accessor 0 is a right triangle of unit legs in the XY plane.
    GltfBuilder() { floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    size_t view(std::string_view bytes, std::string_view extra = "") {
        views_.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})",
                                     buffer_.size(), bytes.size(), extra));
        buffer_.append(bytes).append(-bytes.size() % 4, '\0');
        return views_.size() - 1;
    }

    size_t accessor(std::string_view fields) {
        accessors_.push_back(fmt::format("{{{}}}", fields));
        return accessors_.size() - 1;
    }

    template <class T>
    size_t values(std::string_view type, int component_type, const std::vector<T>& data,
                  std::string_view extra = "") {
        const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        return accessor(
            fmt::format(R"("bufferView":{},"type":"{}","componentType":{},"count":{}{})",
                        view(raw(data)), type, component_type, data.size() / width, extra));
    }

    size_t floats(std::string_view type, const std::vector<float>& data) {
        return values(type, 5126, data);
    }

    const std::string& buffer() const { return buffer_; }

    /// `members` are further top-level members. Where they lack meshes, nodes or scenes, one mesh
    /// with the triangle, and the first material if any, hangs from one node.
    std::string json(std::string members, std::string_view uri = "") const {
        const auto lacks = [&](const char* key) { return members.find(key) == std::string::npos; };
        const auto add = [&](const std::string& member) {
            members += (members.empty() ? "" : ",") + member;
        };
        if (lacks("\"meshes\"")) {
            add(fmt::format(R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}{}}}]}}])",
                            lacks("\"materials\"") ? "" : R"(,"material":0)"));
        }
        if (lacks("\"nodes\"")) add(R"("nodes":[{"mesh":0}])");
        if (lacks("\"scenes\"")) add(R"("scenes":[{"nodes":[0]}])");
        return fmt::format(
            R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{}{}}}],"bufferViews":[{}],)"
            R"("accessors":[{}],{}}})",
            buffer_.size(), uri.empty() ? "" : fmt::format(R"(,"uri":"{}")", uri),
            fmt::join(views_, ","), fmt::join(accessors_, ","), members);
    }

    std::string glb(const std::string& members = "") const {
        std::string text = json(members);
        text.append(-text.size() % 4, ' ');
        const auto word = [](size_t value) {
            return raw<uint32_t>({static_cast<uint32_t>(value)});
        };
        return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) +
               "JSON" + text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
    }

private:
    std::string buffer_;
    std::vector<std::string> views_;
    std::vector<std::string> accessors_;
};

/// A "meshes" member of one primitive with these fields.
inline std::string one_primitive(std::string_view fields) {
    return fmt::format(R"("meshes":[{{"primitives":[{{{}}}]}}])", fields);
}

}  // namespace triptych::test
