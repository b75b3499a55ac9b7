#pragma once

#include <functional>

#include "render/import/common/context.h"
#include "render/scene/model.h"

namespace triptych {

using SharedImage = std::shared_ptr<const ByteImage>;

/// Runs `decode`. A texture is no reason to refuse a scene, so a failure gives null and a warning.
SharedImage image_or_warning(std::string_view label, ImportContext& context,
                             const std::function<ByteImage()>& decode);

/// Throws Error with the cause alone.
ByteImage decode_texture(std::string_view bytes, ImportContext& context);

/// Finds, reads and decodes a texture file. Throws Error with the cause alone.
ByteImage read_texture_file(const AssetName& name, ImportContext& context);

/// Adds textures to a model, each pair of image and sampler once.
class TextureTable {
public:
    explicit TextureTable(std::vector<Texture>& textures) : textures_(textures) {}

    /// The index for a TextureBinding; negative for a null image.
    int32_t add(const SharedImage& image, const TextureSampler& sampler);

private:
    std::vector<Texture>& textures_;
    std::multimap<const ByteImage*, int32_t> indices_;
};

/// Adds a material, with any value that is not finite or out of range clamped and reported.
void add_checked_material(Model& model, std::string_view name, Material material,
                          ImportContext& context);

}  // namespace triptych
