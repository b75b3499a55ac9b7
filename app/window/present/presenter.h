#pragma once

#include <string>

#include "app/window/present/staging.h"

namespace triptych::window {

/// Brings a backend's frames into a texture by the best transfer that really works here.
class Presenter {
public:
    explicit Presenter(bool allow_interop);

    /// Whether the memory that map() last returned is still the right kind and size.
    bool suits(Path path, size_t pixels) const;

    /// Memory for the next frame. Whoever had the last must have let go of it.
    PixelTarget map(Path path, size_t pixels);

    /// Loads the texture from that memory.
    void show(uint32_t width, uint32_t height);

    const PictureTexture& texture() const { return texture_; }
    Transfer transfer() const { return transfer_; }

    /// Why the GPU path's frames go through the host; empty if they do not.
    const std::string& copy_reason() const { return copy_reason_; }

private:
    Transfer transfer_for(Path path) const;
    void give_up(Transfer transfer, const std::string& reason);

    PictureTexture texture_;
    std::unique_ptr<Staging> staging_;
    size_t capacity_ = 0;
    Transfer transfer_ = Transfer::mapped;
    Transfer gpu_transfer_ = Transfer::interop;
    std::string copy_reason_;
};

}  // namespace triptych::window
