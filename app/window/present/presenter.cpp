#include "app/window/present/presenter.h"

#include "kernels/core/error.h"

namespace triptych::window {

Presenter::Presenter(bool allow_interop) {
    if (!allow_interop) give_up(Transfer::interop, "--no-interop was given");
}

Transfer Presenter::transfer_for(Path path) const {
    return path == Path::gpu ? gpu_transfer_ : Transfer::mapped;
}

void Presenter::give_up(Transfer transfer, const std::string& reason) {
    staging_.reset();
    gpu_transfer_ = transfer == Transfer::interop ? Transfer::copy : Transfer::mapped;
    if (copy_reason_.empty()) copy_reason_ = reason;
}

bool Presenter::suits(Path path, size_t pixels) const {
    return staging_ && transfer_ == transfer_for(path) && pixels <= capacity_ &&
           pixels >= capacity_ / 4;
}

PixelTarget Presenter::map(Path path, size_t pixels) {
    while (true) {
        try {
            if (!suits(path, pixels)) {
                staging_.reset();
                transfer_ = transfer_for(path);
                capacity_ = pixels;
                staging_ = make_staging(transfer_, pixels);
            }
            return staging_->map();
        } catch (const DeviceError& error) {
            give_up(transfer_, error.what());
        }
    }
}

void Presenter::show(uint32_t width, uint32_t height) {
    try {
        staging_->upload(texture_, width, height);
    } catch (const DeviceError& error) {
        give_up(transfer_, error.what());
    }
}

}  // namespace triptych::window
