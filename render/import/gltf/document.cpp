#include "render/import/gltf/document.h"

#include <meshoptimizer.h>

#include "render/core/byte_reader.h"
#include "render/core/parallel.h"
#include "render/import/common/text.h"
#include "render/import/gltf/sections.h"
#include "render/import/gltf/uri.h"

namespace triptych::gltf {
namespace {

using namespace std::string_view_literals;

constexpr size_t largest_stride = 256;
constexpr size_t best_meshopt_ratio = 1024;

Json meshopt_extension(Json entry) {
    const Json ratified = entry.extension("KHR_meshopt_compression");
    return ratified ? ratified : entry.extension("EXT_meshopt_compression");
}

std::string_view slice(Json range, const std::vector<std::string_view>& buffers) {
    const std::string_view buffer = buffers[range["buffer"].index(buffers.size())];
    const size_t offset = range["byteOffset"].size(0);
    const size_t length = range["byteLength"].size();
    if (offset + length > buffer.size()) {
        throw Error(fmt::format("it ends at byte {}, but its buffer has only {}", offset + length,
                                buffer.size()));
    }
    return buffer.substr(offset, length);
}

void undo_filter(Json filter, char* data, size_t count, size_t stride) {
    const std::string_view name = filter.text("NONE");
    const bool is_vector = stride == 4 || stride == 8;
    if (name == "OCTAHEDRAL" && is_vector) return meshopt_decodeFilterOct(data, count, stride);
    if (name == "COLOR" && is_vector) return meshopt_decodeFilterColor(data, count, stride);
    if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat(data, count, stride);
    if (name == "EXPONENTIAL") return meshopt_decodeFilterExp(data, count, stride);
    if (name != "NONE") filter.reject("unknown, or wrong for the stride");
}

Bytes decompress(Json meshopt, std::string_view packed) {
    const size_t count = meshopt["count"].size();
    const size_t stride = meshopt["byteStride"].index(largest_stride + 1);
    const std::string_view mode = meshopt["mode"].text();
    const bool vertices = mode == "ATTRIBUTES";
    const bool triangles = mode == "TRIANGLES";
    if (!vertices && !triangles && mode != "INDICES") meshopt["mode"].reject("unknown");
    if (vertices ? stride == 0 || stride % 4 != 0 : stride != 2 && stride != 4) {
        meshopt["byteStride"].reject("wrong for the mode");
    }
    if (count * stride > packed.size() * best_meshopt_ratio || (triangles && count % 3 != 0)) {
        meshopt["count"].reject("not what the compressed data can hold");
    }
    Bytes bytes(count * stride);
    char* to = bytes.data();
    const auto* from = reinterpret_cast<const unsigned char*>(packed.data());
    const size_t size = packed.size();
    const int status = vertices    ? meshopt_decodeVertexBuffer(to, count, stride, from, size)
                       : triangles ? meshopt_decodeIndexBuffer(to, count, stride, from, size)
                                   : meshopt_decodeIndexSequence(to, count, stride, from, size);
    if (status != 0) throw Error("its meshopt data is damaged");
    if (vertices) undo_filter(meshopt["filter"], bytes.data(), count, stride);
    return bytes;
}

}  // namespace

Document::Document(std::string_view bytes, ImportContext& context)
    : context_(context), chunks_(split(bytes)), json_(trimmed(utf8_text(chunks_.json))) {
    const Json version = root()["asset"]["version"];
    if (!version) throw Error("not glTF: the JSON has no asset version");
    if (!version.text().starts_with('2')) {
        throw Error(fmt::format("glTF {} is not supported, only 2.0", in_quotes(version.text())));
    }
    check_extensions(root(), context);
    read_buffers();
    read_views();
}

Document::Chunks Document::split(std::string_view bytes) {
    if (!bytes.starts_with("glTF")) return {bytes, {}};
    ByteReader header(bytes);
    header.take(4);
    if (const auto version = header.read<uint32_t>(); version != 2) {
        throw Error(fmt::format("GLB version {} is not supported, only 2", version));
    }
    const size_t length = header.read<uint32_t>();
    if (length > bytes.size()) {
        throw Error(fmt::format("the file is cut short: {} of {} bytes", bytes.size(), length));
    }
    Chunks chunks;
    while (header.rest().size() >= 8 && (chunks.json.empty() || chunks.binary.empty())) {
        const size_t size = header.read<uint32_t>();
        const std::string_view type = header.take(4);
        const std::string_view data = header.take(size);
        if (type == "JSON") chunks.json = data;
        if (type == "BIN\0"sv) chunks.binary = data;
        if (bytes.size() - header.rest().size() >= length) break;
    }
    if (chunks.json.empty()) throw Error("the GLB has no JSON chunk");
    return chunks;
}

const std::vector<Json>& Document::list(std::string_view name) const {
    const std::scoped_lock lock(lists_mutex_);
    const auto found = lists_.find(name);
    if (found != lists_.end()) return found->second;
    return lists_.emplace(name, root()[name].items()).first->second;
}

void Document::read_buffers() {
    const std::vector<Json>& entries = list("buffers");
    buffer_storage_.resize(entries.size());
    buffers_.resize(entries.size());
    Stage stage(context_, "Reading", 0.05f, 0.15f, entries.size());
    for_each_index(entries.size(), [&](size_t i) {
        within("buffer", i, [&] {
            if (meshopt_extension(entries[i])["fallback"].flag()) return;
            const std::string_view uri = entries[i]["uri"].text();
            if (is_data_uri(uri)) {
                buffer_storage_[i] = decode_data_uri(uri);
            } else if (!uri.empty()) {
                const AssetName name = asset_named_by(uri, context_);
                const auto file = context_.assets().find(name);
                if (!file) {
                    throw Error(fmt::format("{} not found; {}", in_quotes(uri),
                                            AssetFinder::what_was_tried(name)));
                }
                buffer_storage_[i] = context_.read(*file);
            }
            buffers_[i] = uri.empty() && i == 0 ? chunks_.binary : buffer_storage_[i].view();
        });
        stage.advance();
    });
    for (const std::string_view buffer : buffers_) data_bytes_ += buffer.size();
}

void Document::read_views() {
    const std::vector<Json>& entries = list("bufferViews");
    view_storage_.resize(entries.size());
    views_.resize(entries.size());
    for_each_index(entries.size(), [&](size_t i) {
        within("buffer view", i, [&] {
            const Json stride = entries[i]["byteStride"];
            if (stride) views_[i].stride = stride.index(largest_stride + 1);
            if (const Json meshopt = meshopt_extension(entries[i])) {
                context_.throw_if_cancelled();
                view_storage_[i] = decompress(meshopt, slice(meshopt, buffers_));
                views_[i].bytes = view_storage_[i].view();
            } else {
                views_[i].bytes = slice(entries[i], buffers_);
            }
        });
    });
}

std::string name_of(Json entry, std::string_view kind, size_t index) {
    const std::string_view name = entry["name"].text();
    return name.empty() ? fmt::format("{} {}", kind, index) : printable(name);
}

}  // namespace triptych::gltf
