#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <tbb/task_arena.h>

#include <mutex>

#include "render/image/codecs/codecs.h"

namespace triptych {
namespace {

int thread_count() {
    static std::once_flag started;
    std::call_once(started,
                   [] { Imf::setGlobalThreadCount(tbb::this_task_arena::max_concurrency()); });
    return Imf::globalThreadCount();
}

int64_t size_of_memory(exr_const_context_t, void* memory) {
    return std::ssize(*static_cast<std::string_view*>(memory));
}

int64_t read_memory(exr_const_context_t, void* memory, void* to, uint64_t count, uint64_t offset,
                    exr_stream_error_func_ptr_t) {
    const std::string_view bytes = *static_cast<std::string_view*>(memory);
    return offset > bytes.size()
               ? -1
               : static_cast<int64_t>(bytes.copy(static_cast<char*>(to), count, offset));
}

/// Calls `use` with the opened file. The library would print its complaints; they are thrown only.
template <class Use>
auto with_input(std::string_view bytes, const Use& use) {
    Imf::ContextInitializer setup;
    setup.setCustomInputIO(&bytes, read_memory, size_of_memory, nullptr);
    setup.setErrorHandler([](exr_const_context_t, exr_result_t, const char*) {});
    try {
        Imf::InputFile file("EXR", setup, thread_count());
        return use(file);
    } catch (const Iex::BaseExc& error) {
        throw Error(fmt::format("damaged EXR ({})", error.what()));
    }
}

Imf::Slice slice_of(const FloatImage& image, int component, const Imath::Box2i& window) {
    return Imf::Slice::Make(Imf::FLOAT, &image.pixels.at(0)[component], window, sizeof(Vec4),
                            sizeof(Vec4) * image.width);
}

FloatImage read_channels(Imf::InputFile& file, const std::vector<std::string>& names, Vec4 fill) {
    const Imath::Box2i window = file.header().dataWindow();
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    check_image_size(width, height, max_image_pixels);
    if (!file.isComplete()) throw Error("the file is cut short");

    FloatImage image(width, height, fill);
    Imf::FrameBuffer frame;
    for (size_t c = 0; c < names.size(); ++c) {
        if (!file.header().channels().findChannel(names[c])) {
            throw Error(fmt::format("the EXR has no channel {}", names[c]));
        }
        frame.insert(names[c], slice_of(image, static_cast<int>(c), window));
    }
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    return image;
}

/// The unnamed layer, else the first with colour, else the first channel as grey.
std::vector<std::string> color_channels(const Imf::ChannelList& channels) {
    if (channels.findChannel("RY")) throw Error("luminance-chroma EXR is not supported");
    if (channels.begin() == channels.end()) throw Error("the EXR has no channels");
    std::set<std::string> layers;
    channels.layers(layers);
    layers.insert("");
    for (const std::string& layer : layers) {
        const std::string prefix = layer.empty() ? "" : layer + ".";
        if (!channels.findChannel(prefix + "R")) continue;
        std::vector<std::string> names{prefix + "R", prefix + "G", prefix + "B"};
        if (channels.findChannel(prefix + "A")) names.push_back(prefix + "A");
        return names;
    }
    return {channels.findChannel("Y") ? "Y" : channels.begin().name()};
}

std::vector<std::string> layer_channels(const std::string& name, const std::string& letters) {
    std::vector<std::string> names;
    for (const char letter : letters.substr(0, 4)) {
        names.push_back(name.empty() ? std::string(1, letter) : name + '.' + letter);
    }
    return names;
}

}  // namespace

FloatImage decode_exr(std::string_view bytes) {
    return with_input(bytes, [](Imf::InputFile& file) {
        const std::vector<std::string> names = color_channels(file.header().channels());
        FloatImage image = read_channels(file, names, Vec4(1.0f));
        if (names.size() == 1) {
            for (Vec4& pixel : image.pixels) pixel.y = pixel.z = pixel.x;
        }
        return image;
    });
}

FloatImage decode_exr_layer(std::string_view bytes, const std::string& name,
                            const std::string& channels) {
    return with_input(bytes, [&](Imf::InputFile& file) {
        return read_channels(file, layer_channels(name, channels), Vec4(0.0f));
    });
}

ImageMetadata exr_metadata(std::string_view bytes) {
    return with_input(bytes, [](Imf::InputFile& file) {
        ImageMetadata metadata;
        for (auto entry = file.header().begin(); entry != file.header().end(); ++entry) {
            const auto* text = dynamic_cast<const Imf::StringAttribute*>(&entry.attribute());
            if (text && std::string_view(entry.name()) != "type") {
                metadata[entry.name()] = text->value();
            }
        }
        return metadata;
    });
}

std::string encode_exr(const FloatImage& image, const ImageExtras& extras) {
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
    for (const auto& [key, text] : extras.metadata) header.insert(key, Imf::StringAttribute(text));

    std::vector<ImageLayer> layers = extras.layers;
    layers.push_back({"", "RGBA", &image});
    Imf::FrameBuffer frame;
    for (const ImageLayer& layer : layers) {
        if (layer.image->width != image.width || layer.image->height != image.height) {
            throw Error(fmt::format("layer {} differs from the picture in size", layer.name));
        }
        int component = 0;
        for (const std::string& name : layer_channels(layer.name, layer.channels)) {
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            frame.insert(name, slice_of(*layer.image, component++, header.dataWindow()));
        }
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header, thread_count());
        file.setFrameBuffer(frame);
        file.writePixels(static_cast<int>(image.height));
    }
    return stream.str();
}

}  // namespace triptych
