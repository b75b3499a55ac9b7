#include "app/window/present/picture_pass.h"

#include <algorithm>
#include <array>

#include "app/window/platform/embedded.h"
#include "kernels/core/error.h"

namespace triptych::window {
namespace {

void attach_shader(GLuint program, GLenum stage, std::string_view source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

PicturePass::PicturePass() : program_(glCreateProgram()) {
    attach_shader(program_, GL_VERTEX_SHADER, embedded::picture_vertex_shader);
    attach_shader(program_, GL_FRAGMENT_SHADER, embedded::picture_fragment_shader);
    glLinkProgram(program_);
    GLint linked = GL_FALSE;
    glGetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return;
    std::array<char, 512> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    glDeleteProgram(program_);
    throw Error("OpenGL refused the display shader: " + std::string(log.data()));
}

PicturePass::~PicturePass() {
    glDeleteProgram(program_);
}

void PicturePass::clear(glm::ivec2 window_pixels) const {
    glViewport(0, 0, window_pixels.x, window_pixels.y);
    glClearColor(0.07f, 0.075f, 0.085f, 1.0f);
    glClear(GL_COLOR_BUFFER_BIT);
}

void PicturePass::draw(const PictureTexture& texture, glm::ivec2 area, int first_column,
                       float scale) const {
    constexpr float checker_side = 12.0f;
    if (texture.empty()) return;
    glViewport(0, 0, area.x, area.y);
    glEnable(GL_SCISSOR_TEST);
    glScissor(first_column, 0, area.x - first_column, area.y);
    glUseProgram(program_);
    glUniform1f(glGetUniformLocation(program_, "checker_side"), checker_side * scale);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glBindVertexArray(vertex_array_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SCISSOR_TEST);
}

ByteImage read_back(glm::ivec2 window_pixels) {
    ByteImage picture(window_pixels.x, window_pixels.y);
    glReadPixels(0, 0, window_pixels.x, window_pixels.y, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture.pixels.data());
    for (uint32_t y = 0; y < picture.height / 2; ++y) {
        Rgba8* row = &picture.at(0, y);
        std::swap_ranges(row, row + picture.width, &picture.at(0, picture.height - 1 - y));
    }
    for (Rgba8& pixel : picture.pixels) pixel.w = 255;
    return picture;
}

}  // namespace triptych::window
