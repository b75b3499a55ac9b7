// Times load_scene() beside Assimp on the same files.
//
//     load_benchmark [--runs N] [--normals] TRIANGLES|FILE...
//
// For a number, a mesh of about that size is written in each format. Assimp only parses, or with
// --normals also triangulates and generates normals; Triptych always does those, validates, and
// decodes textures. Every load runs in a new process, whose peak memory is reported.

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <assimp/Importer.hpp>
#include <span>

#include "render/core/stopwatch.h"
#include "render/import/import.h"
#include "tests/peers/load_samples.h"
#include "tests/support/test_files.h"

namespace triptych::test {
namespace {

struct Measurement {
    uint64_t triangles = 0;
    double seconds = infinity;
    double cpu_seconds = 0.0;
    double peak_megabytes = 0.0;
};

template <class Work>
Measurement in_new_process(const Work& work) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw Error("cannot open a pipe");
    Measurement result;
    const pid_t child = fork();
    if (child == 0) {
        try {
            result = work();
        } catch (const std::exception& error) {
            fmt::println(stderr, "{}", error.what());
            _exit(1);
        }
        _exit(write(ends[1], &result, sizeof(result)) == sizeof(result) ? 0 : 1);
    }
    close(ends[1]);
    const bool complete = read(ends[0], &result, sizeof(result)) == sizeof(result);
    close(ends[0]);
    rusage usage{};
    wait4(child, nullptr, 0, &usage);
    if (!complete) throw Error("a measurement failed");
    for (const timeval time : {usage.ru_utime, usage.ru_stime}) {
        result.cpu_seconds += time.tv_sec + 1e-6 * time.tv_usec;
    }
    result.peak_megabytes = usage.ru_maxrss * 1024e-6;
    return result;
}

Measurement load_with_triptych(const std::filesystem::path& file) {
    const LoadReport report = load_scene(file).report;
    return {report.triangles, report.seconds};
}

uint64_t triangles_below(const aiScene& scene, const aiNode& node) {
    uint64_t count = 0;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        const aiMesh& mesh = *scene.mMeshes[index];
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            count += std::max(face.mNumIndices, 2u) - 2;
        }
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
        count += triangles_below(scene, *child);
    }
    return count;
}

Measurement load_with_assimp(const std::filesystem::path& file, unsigned steps) {
    static Assimp::Importer importer;  // Never destroyed: freeing the scene is not its load's cost.
    const Stopwatch stopwatch;
    const aiScene* scene = importer.ReadFile(file.string(), steps);
    const double seconds = stopwatch.elapsed().count();
    if (!scene) throw Error(importer.GetErrorString());
    return {triangles_below(*scene, *scene->mRootNode), seconds};
}

/// The fastest of `runs`, or of as many as fit in a few seconds.
template <class Load>
Measurement best_of(int runs, const Load& load, const std::filesystem::path& file) {
    constexpr Seconds patience{3.0};
    const Stopwatch stopwatch;
    Measurement best;
    for (int run = 0; run < runs && stopwatch.elapsed() < patience; ++run) {
        const Measurement next = in_new_process([&] { return load(file); });
        if (next.seconds < best.seconds) best = next;
    }
    return best;
}

void compare(const std::string& name, const std::filesystem::path& file, int runs, unsigned steps) {
    const Measurement ours = best_of(runs, load_with_triptych, file);
    const Measurement peer =
        best_of(runs, [&](const auto& path) { return load_with_assimp(path, steps); }, file);
    if (ours.triangles != peer.triangles) {
        throw Error(fmt::format("{}: {} triangles, but Assimp has {}", name, ours.triangles,
                                peer.triangles));
    }
    fmt::println(
        "{:<28}{:>10}{:>8.0f} |{:>8.1f}{:>8.0f}{:>8.0f} |{:>8.1f}{:>8.0f}{:>8.0f} |{:>6.1f}x", name,
        ours.triangles, std::filesystem::file_size(file) * 1e-6, ours.seconds * 1e3,
        ours.cpu_seconds * 1e3, ours.peak_megabytes, peer.seconds * 1e3, peer.cpu_seconds * 1e3,
        peer.peak_megabytes, peer.seconds / ours.seconds);
    std::fflush(stdout);
}

void run(std::span<char*> arguments) {
    int runs = 5;
    if (arguments.size() >= 2 && arguments[0] == std::string_view("--runs")) {
        runs = std::stoi(arguments[1]);
        arguments = arguments.subspan(2);
    }
    unsigned steps = 0;
    if (!arguments.empty() && arguments[0] == std::string_view("--normals")) {
        steps = aiProcess_Triangulate | aiProcess_GenSmoothNormals;
        arguments = arguments.subspan(1);
    }
    if (arguments.empty())
        throw Error("usage: load_benchmark [--runs N] [--normals] TRIANGLES|FILE...");
    fmt::println("{:<28}{:>10}{:>8} |{:>8}{:>8}{:>8} |{:>8}{:>8}{:>8} |", "", "triangles",
                 "file MB", "ours ms", "CPU ms", "MB", "Assimp", "CPU ms", "MB");
    for (const std::filesystem::path argument : arguments) {
        if (std::filesystem::exists(argument)) {
            compare(argument.filename(), argument, runs, steps);
            continue;
        }
        for (const SampleFormat& format : sample_formats()) {
            const TemporaryFolder folder;
            // This process stays small and has no threads, so that it can be forked fairly.
            in_new_process([&] {
                folder.write(format.file_name, format.encode(std::stoul(argument)));
                return Measurement();
            });
            compare(format.name, folder.path() / format.file_name, runs, steps);
        }
    }
}

}  // namespace
}  // namespace triptych::test

int main(int count, char** arguments) {
    try {
        triptych::test::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
