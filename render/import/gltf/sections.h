#pragma once

#include "render/import/gltf/document.h"
#include "render/scene/model.h"

// The steps that turn a Document into a Model.
namespace triptych::gltf {

/// Reports the extensions that are not supported. Throws Error if the geometry depends on one.
void check_extensions(Json root, ImportContext& context);

/// Which TEXCOORD_n fills each of a mesh's two sets, so that the material finds those it uses.
using UvSources = std::array<size_t, 2>;
UvSources uv_sources_of(Json material);

/// Fills the materials and textures. One more material, glTF's default, follows the file's.
void read_materials(const Document& document, Model& model);

/// Fills the shapes that the model's nodes draw, and their geometries.
void read_meshes(const Document& document, Model& model);

/// Fills the nodes and skins, and returns where each of the file's nodes went. Nodes outside the
/// chosen scene stay, since they may be joints, but carry nothing.
std::vector<uint32_t> read_nodes(const Document& document, Model& model);

std::vector<Clip> read_clips(const Document& document, std::span<const uint32_t> node_places);

}  // namespace triptych::gltf
