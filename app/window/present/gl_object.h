#pragma once

#include <glad/glad.h>

namespace triptych::window {

/// Owns a buffer, texture or vertex array. The context must be current for all of its life.
class GlObject {
public:
    static GlObject buffer() { return {glGenBuffers, glDeleteBuffers}; }
    static GlObject texture() { return {glGenTextures, glDeleteTextures}; }
    static GlObject vertex_array() { return {glGenVertexArrays, glDeleteVertexArrays}; }

    ~GlObject() { destroy_(1, &name_); }
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;

    operator GLuint() const { return name_; }

private:
    GlObject(PFNGLGENBUFFERSPROC create, PFNGLDELETEBUFFERSPROC destroy) : destroy_(destroy) {
        create(1, &name_);
    }

    GLuint name_ = 0;
    PFNGLDELETEBUFFERSPROC destroy_;
};

}  // namespace triptych::window
