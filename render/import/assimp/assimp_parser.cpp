#include "render/import/assimp/assimp_parser.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "render/core/byte_reader.h"
#include "render/import/assimp/child_process.h"
#include "render/import/polygons/normals.h"
#include "render/import/readers.h"

namespace triptych {
namespace {

// Enough for a zipped XML file, which grows most when it is parsed.
constexpr size_t least_memory_bytes = size_t{512} << 20;
constexpr size_t memory_per_file_byte = 1000;

class RegularFiles : public Assimp::IOSystem {
public:
    bool Exists(const char* file) const override {
        std::error_code ignored;
        return std::filesystem::is_regular_file(file, ignored);
    }

    Assimp::IOStream* Open(const char* file, const char* mode) override {
        return mode[0] == 'r' && Exists(file) ? files_.Open(file, mode) : nullptr;
    }

    void Close(Assimp::IOStream* stream) override { files_.Close(stream); }
    char getOsSeparator() const override { return files_.getOsSeparator(); }

private:
    Assimp::DefaultIOSystem files_;
};

/// The binary format drops the names of embedded textures, so materials must use their numbers.
void number_embedded_textures(const aiScene& scene) {
    for (aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        for (unsigned type = 0; type <= AI_TEXTURE_TYPE_MAX; ++type) {
            aiString path;
            if (material->Get(AI_MATKEY_TEXTURE(type, 0), path) != aiReturn_SUCCESS) continue;
            const int number = scene.GetEmbeddedTextureAndIndex(path.C_Str()).second;
            if (number < 0) continue;
            path.Set(fmt::format("*{}", number));
            material->AddProperty(&path, AI_MATKEY_TEXTURE(type, 0));
        }
    }
}

/// The exporter stops at the first set that a mesh lacks, and frees the later ones twice. Each gap
/// gets a copy of the set after it, so that materials still find theirs by number.
template <class T>
void fill_gaps(std::span<T*> sets, unsigned vertex_count) {
    for (size_t i = sets.size() - 1; i > 0; --i) {
        if (!sets[i] || sets[i - 1]) continue;
        sets[i - 1] = new T[vertex_count];
        std::copy_n(sets[i], vertex_count, sets[i - 1]);
    }
}

/// The scene, followed by the number of its morph targets, which the format drops too.
std::string convert_to_binary(const std::string& file) {
    Assimp::Importer importer;
    importer.SetIOHandler(new RegularFiles);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, crease_degrees);
    const aiScene* scene = importer.ReadFile(
        file, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                  aiProcess_GenSmoothNormals | aiProcess_GenUVCoords | aiProcess_TransformUVCoords |
                  aiProcess_JoinIdenticalVertices);
    if (!scene) {
        const std::string_view cause = importer.GetErrorString();
        if (cause.find("std::bad_") != std::string_view::npos) {
            throw Error("it claims more data than a file of its size can hold");
        }
        throw Error(fmt::format("damaged or not supported ({})", cause.substr(0, 200)));
    }
    if (!scene->mRootNode || !scene->HasMeshes()) throw Error("the file has nothing to draw");
    number_embedded_textures(*scene);
    for (aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        fill_gaps<aiVector3D>(mesh->mTextureCoords, mesh->mNumVertices);
        fill_gaps<aiColor4D>(mesh->mColors, mesh->mNumVertices);
    }

    Assimp::Exporter exporter;
    const aiExportDataBlob* blob = exporter.ExportToBlob(scene, "assbin");
    if (!blob) throw Error(exporter.GetErrorString());
    uint32_t targets = 0;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes))
        targets += mesh->mNumAnimMeshes;
    return std::string(static_cast<const char*>(blob->data), blob->size)
        .append(reinterpret_cast<const char*>(&targets), sizeof(targets));
}

}  // namespace

bool assimp_reads(const std::string& extension) {
    return !extension.empty() && Assimp::Importer().IsExtensionSupported(extension);
}

std::shared_ptr<const aiScene> parse_with_assimp(size_t file_bytes, ImportContext& context) {
    context.report("Parsing", 0.1f);
    const std::string binary =
        run_in_child_process([file = context.file().string()] { return convert_to_binary(file); },
                             least_memory_bytes + memory_per_file_byte * file_bytes, context);
    context.report("Parsing", 0.5f);
    const size_t scene_bytes = binary.size() - sizeof(uint32_t);
    context.warn_count("morph targets, ignored",
                       load<uint32_t>(&binary[scene_bytes], std::endian::native));

    const auto importer = std::make_shared<Assimp::Importer>();
    const aiScene* scene = importer->ReadFileFromMemory(binary.data(), scene_bytes, 0, "assbin");
    if (!scene) throw Error(importer->GetErrorString());
    return {importer, scene};
}

}  // namespace triptych
