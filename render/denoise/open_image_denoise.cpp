#include "render/denoise/open_image_denoise.h"

#include "kernels/core/error.h"

#if __has_include(<OpenImageDenoise/oidn.h>)
#include <OpenImageDenoise/oidn.h>
#include <dlfcn.h>

#include <memory>
#include <string>

/// The library is opened on first use: it is as large as all the rest, so packages leave it out.
#define OIDN(function) \
    reinterpret_cast<decltype(&oidn##function)>(dlsym(library(), "oidn" #function))

namespace triptych {
namespace {

void* library() {
    static void* const handle = dlopen("libOpenImageDenoise.so.2", RTLD_NOW);
    return handle;
}

void throw_if_failed(OIDNDevice device) {
    const char* message = nullptr;
    const OIDNError error = OIDN(GetDeviceError)(device, &message);
    if (error == OIDN_ERROR_CANCELLED) throw Cancelled();
    if (error != OIDN_ERROR_NONE)
        throw Error(std::string("Open Image Denoise failed: ") +
                    (message ? message : "unknown error"));
}

}  // namespace

bool has_open_image_denoise() {
    return library() != nullptr;
}

FloatImage denoise(FloatImage picture, const DenoiseGuides& guides, const std::stop_token& stop) {
    const std::unique_ptr<OIDNDeviceImpl, void (*)(OIDNDevice)> device(
        OIDN(NewDevice)(OIDN_DEVICE_TYPE_CPU), OIDN(ReleaseDevice));
    throw_if_failed(device.get());
    // Pinning threads to cores would fight the renderer's own, and the window's.
    OIDN(SetDeviceBool)(device.get(), "setAffinity", false);
    OIDN(CommitDevice)(device.get());
    const std::unique_ptr<OIDNFilterImpl, void (*)(OIDNFilter)> filter(
        OIDN(NewFilter)(device.get(), "RT"), OIDN(ReleaseFilter));
    throw_if_failed(device.get());

    const auto attach = [&](const char* name, const FloatImage& image) {
        if (image.pixels.empty()) return;
        // The library's signature is the same for inputs and outputs.
        OIDN(SetSharedFilterImage)(filter.get(), name, const_cast<Vec4*>(image.pixels.data()),
                                   OIDN_FORMAT_FLOAT3, image.width, image.height, 0, sizeof(Vec4),
                                   0);
    };
    attach("color", picture);
    attach("output", picture);
    attach("albedo", guides.albedo);
    attach("normal", guides.normal);
    OIDN(SetFilterBool)(filter.get(), "hdr", true);
    std::stop_token token = stop;
    const auto keep_going = [](void* state, double) {
        return !static_cast<std::stop_token*>(state)->stop_requested();
    };
    OIDN(SetFilterProgressMonitorFunction)(filter.get(), keep_going, &token);
    OIDN(CommitFilter)(filter.get());
    OIDN(ExecuteFilter)(filter.get());
    throw_if_failed(device.get());
    return picture;
}

}  // namespace triptych

#else

namespace triptych {

bool has_open_image_denoise() {
    return false;
}

FloatImage denoise(FloatImage, const DenoiseGuides&, const std::stop_token&) {
    throw Error("this build has no Open Image Denoise");
}

}  // namespace triptych

#endif
