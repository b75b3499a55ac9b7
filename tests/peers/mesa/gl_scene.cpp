#include "tests/peers/mesa/gl_scene.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <bit>

#include "kernels/core/error.h"
#include "kernels/texture/texture.h"
#include "tests/peers/mesa/context.h"

/// A GL function, looked up on first use.
#define GL(name)                                                            \
    ([] {                                                                   \
        static const auto function =                                        \
            reinterpret_cast<decltype(&gl##name)>(gl_function("gl" #name)); \
        return function;                                                    \
    }())

namespace triptych::test {
namespace {

constexpr const char* vertex_shader = R"(
    layout(location = 0) uniform mat4 to_clip;
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec2 vertex_uv;
    out vec2 uv;
    void main() { gl_Position = to_clip * vec4(position, 1.0); uv = vertex_uv; })";

std::string fragment_shader(GlShading shading, bool masked) {
    std::string body = "color = vec4(1.0);";
    if (shading == GlShading::triangle_ids)
        body = "color = unpackUnorm4x8(uint(gl_PrimitiveID + 1) | 0xff000000u);";
    if (shading >= GlShading::textured) {
        body = std::string("vec4 base = texture(map, uv) * factor;") +
               (masked ? "if (base.a < cutoff) discard;" : "") + "color = vec4(base.rgb, 1.0);";
    }
    return R"(
        layout(location = 1) uniform vec4 factor;
        layout(location = 2) uniform float cutoff;
        uniform sampler2D map;
        in vec2 uv;
        out vec4 color;
        void main() {)" +
           body + "}";
}

GLuint link(const std::string& fragment) {
    const GLuint program = GL(CreateProgram)();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const std::array source{"#version 450\n",
                                stage == GL_VERTEX_SHADER ? vertex_shader : fragment.c_str()};
        const GLuint shader = GL(CreateShader)(stage);
        GL(ShaderSource)(shader, source.size(), source.data(), nullptr);
        GL(CompileShader)(shader);
        GL(AttachShader)(program, shader);
    }
    GL(LinkProgram)(program);
    GLint linked = 0;
    GL(GetProgramiv)(program, GL_LINK_STATUS, &linked);
    if (!linked) throw Error("Mesa rejected a shader");
    return program;
}

template <class T>
void fill_buffer(GLenum target, const std::vector<T>& values) {
    GLuint buffer = 0;
    GL(GenBuffers)(1, &buffer);
    GL(BindBuffer)(target, buffer);
    GL(BufferData)(target, static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data(),
                   GL_STATIC_DRAW);
}

GLuint upload(const Mesh& mesh, bool with_uvs) {
    GLuint array = 0;
    GL(GenVertexArrays)(1, &array);
    GL(BindVertexArray)(array);
    const auto attribute = [](GLuint location, const auto& values) {
        fill_buffer(GL_ARRAY_BUFFER, values);
        GL(VertexAttribPointer)(location, sizeof(values[0]) / sizeof(float), GL_FLOAT, GL_FALSE, 0,
                                nullptr);
        GL(EnableVertexAttribArray)(location);
    };
    attribute(0, mesh.positions);
    if (with_uvs && !mesh.uvs[0].empty()) attribute(1, mesh.uvs[0]);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.indices);
    return array;
}

GLuint make_texture(GLenum format, uint32_t width, uint32_t height, int levels) {
    GLuint texture = 0;
    GL(CreateTextures)(GL_TEXTURE_2D, 1, &texture);
    GL(TextureStorage2D)(texture, levels, format, width, height);
    return texture;
}

GLuint upload(const ByteImage& image, int anisotropy) {
    const GLuint texture = make_texture(GL_SRGB8_ALPHA8, image.width, image.height,
                                        std::bit_width(std::max(image.width, image.height)));
    GL(TextureSubImage2D)(texture, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                          image.pixels.data());
    GL(GenerateTextureMipmap)(texture);
    GL(TextureParameteri)(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    GL(TextureParameteri)(texture, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
    return texture;
}

/// Reversed depth with no far plane, and the top row first in memory.
glm::mat4 world_to_clip(const CameraView& camera, float near) {
    const auto row = [&](Vec3 axis) { return Vec4(axis, -glm::dot(axis, camera.eye)); };
    return glm::transpose(glm::mat4(row(camera.right / camera.half_extent.x),
                                    row(-camera.up / camera.half_extent.y),
                                    Vec4(0.0f, 0.0f, 0.0f, near), row(camera.forward)));
}

}  // namespace

GlScene::GlScene(std::shared_ptr<const Scene> scene, GlShading shading, uint32_t width,
                 uint32_t height)
    : scene_(std::move(scene)),
      shading_(shading),
      width_(width),
      height_(height),
      solid_program_(link(fragment_shader(shading, false))),
      masked_program_(link(fragment_shader(shading, true))) {
    const bool textured = shading >= GlShading::textured;
    GL(CreateFramebuffers)(1, &framebuffer_);
    GL(NamedFramebufferTexture)(
        framebuffer_, GL_COLOR_ATTACHMENT0,
        make_texture(textured ? GL_SRGB8_ALPHA8 : GL_RGBA8, width, height, 1), 0);
    GL(NamedFramebufferTexture)(framebuffer_, GL_DEPTH_ATTACHMENT,
                                make_texture(GL_DEPTH_COMPONENT32F, width, height, 1), 0);
    for (const auto& mesh : scene_->meshes) vertex_arrays_.push_back(upload(*mesh, textured));
    if (!textured) return;
    for (const Texture& texture : scene_->textures)
        textures_.push_back(
            texture.sampler.srgb
                ? upload(*texture.image, shading == GlShading::anisotropic ? max_anisotropy : 1)
                : 0);
    textures_.push_back(upload(ByteImage(1, 1, Rgba8(255)), 1));
}

void GlScene::draw(const CameraView& camera) const {
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer_);
    GL(Viewport)(0, 0, width_, height_);
    GL(ClipControl)(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    GL(Enable)(GL_FRAMEBUFFER_SRGB);
    GL(Enable)(GL_DEPTH_TEST);
    GL(Disable)(GL_CULL_FACE);
    GL(DepthFunc)(GL_GREATER);
    GL(ClearDepth)(0.0);
    GL(Clear)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    const glm::mat4 to_clip = world_to_clip(camera, 1e-4f * scene_->bounds.diagonal());
    for (const Instance& instance : scene_->instances) {
        const Mesh& mesh = scene_->mesh_of(instance);
        if (mesh.topology != Topology::triangles) continue;
        const Material& material = scene_->materials[instance.material];
        const bool textured = shading_ >= GlShading::textured;
        const bool masked = textured && material.alpha_mode == AlphaMode::mask;
        GL(UseProgram)(masked ? masked_program_ : solid_program_);
        const glm::mat4 transform = to_clip * glm::mat4(instance.to_world);
        GL(UniformMatrix4fv)(0, 1, GL_FALSE, &transform[0].x);
        if (textured) {
            const TextureBinding& map = material.map(TextureSlot::base_color);
            GL(BindTextureUnit)(0, map.bound() ? textures_[map.texture] : textures_.back());
            GL(Uniform4fv)(1, 1, &material.base_color.x);
            if (masked) GL(Uniform1f)(2, material.alpha_cutoff);
            (material.culls_back_faces ? GL(Enable) : GL(Disable))(GL_CULL_FACE);
            GL(FrontFace)(glm::determinant(glm::mat3(instance.to_world)) < 0.0f ? GL_CCW : GL_CW);
        }
        GL(BindVertexArray)(vertex_arrays_[instance.mesh]);
        GL(DrawElements)(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_INT,
                         nullptr);
    }
    GL(Finish)();
}

ByteImage GlScene::read() const {
    ByteImage image(width_, height_);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer_);
    GL(ReadPixels)(0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    return image;
}

}  // namespace triptych::test
