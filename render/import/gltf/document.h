#pragma once

#include "render/import/common/context.h"
#include "render/import/gltf/json.h"

namespace triptych::gltf {

struct BufferView {
    std::string_view bytes;
    size_t stride = 0;  ///< Zero where elements are packed.
};

/// A glTF or GLB file with its buffers read and decompressed. Immutable once made.
class Document {
public:
    /// `bytes` must outlive it.
    Document(std::string_view bytes, ImportContext& context);

    ImportContext& context() const { return context_; }
    Json root() const { return json_.root(); }

    /// The top-level list `name`, such as "nodes".
    const std::vector<Json>& list(std::string_view name) const;

    /// The entry of that list to which `reference` points.
    Json at(std::string_view name, Json reference) const {
        const std::vector<Json>& entries = list(name);
        return entries[reference.index(entries.size())];
    }

    const BufferView& view(Json reference) const { return views_[reference.index(views_.size())]; }

    /// The sum of the buffers' sizes.
    size_t data_bytes() const { return data_bytes_; }

private:
    struct Chunks {
        std::string_view json;
        std::string_view binary;
    };

    static Chunks split(std::string_view bytes);
    void read_buffers();
    void read_views();

    ImportContext& context_;
    Chunks chunks_;
    JsonDocument json_;
    mutable std::mutex lists_mutex_;
    mutable std::map<std::string_view, std::vector<Json>> lists_;
    std::vector<Bytes> buffer_storage_;
    std::vector<std::string_view> buffers_;
    std::vector<Bytes> view_storage_;
    std::vector<BufferView> views_;
    size_t data_bytes_ = 0;
};

/// An entry's name, else `kind` and its number.
std::string name_of(Json entry, std::string_view kind, size_t index);

/// Runs `work`, and puts "`kind` `index`: " before the message of any Error.
template <class Work>
auto within(std::string_view kind, size_t index, const Work& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw Error(fmt::format("{} {}: {}", kind, index, error.what()));
    }
}

}  // namespace triptych::gltf
