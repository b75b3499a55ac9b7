#pragma once

#include <fmt/format.h>

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "render/core/files.h"
#include "render/import/common/asset_finder.h"
#include "render/import/import.h"

namespace triptych {

/// What the readers share while one scene loads. Any thread may call any member.
class ImportContext {
public:
    ImportContext(const std::filesystem::path& file, const LoadOptions& options);

    const std::filesystem::path& file() const { return file_; }
    const LoadOptions& options() const { return options_; }
    AssetFinder& assets() { return assets_; }

    /// map_file(), counted in the report.
    Bytes read(const std::filesystem::path& file);

    /// Throws Error if a file has been saved again since it was read.
    void check_files_unchanged() const;

    /// Progress never runs backwards. Throws Cancelled if the user has asked for that.
    void report(const char* stage, float fraction);
    void throw_if_cancelled() const;

    /// A message that is repeated appears once.
    void warn(std::string_view message);
    void note(std::string_view message);

    /// Adds to a total that is reported as "`what`: total" unless it is zero.
    void warn_count(const std::string& what, uint64_t count);
    void note_count(const std::string& what, uint64_t count);

    void set_format(std::string format);
    void set_scenes(std::vector<std::string> names);

    /// The parts of the report collected here. Messages are sorted, so threads do not reorder them.
    LoadReport findings() const;

private:
    struct Messages {
        std::set<std::string> lines;
        std::map<std::string, uint64_t> totals;

        std::vector<std::string> list() const;
    };

    std::filesystem::path file_;
    LoadOptions options_;
    AssetFinder assets_;
    mutable std::mutex mutex_;
    LoadReport report_;
    std::map<std::filesystem::path, std::pair<uintmax_t, std::filesystem::file_time_type>> stamps_;
    Messages warnings_;
    Messages notes_;
    float fraction_ = 0.0f;
};

/// Reports progress from `from` to `to` as `steps` pieces of work finish, on any threads.
class Stage {
public:
    Stage(ImportContext& context, const char* name, float from, float to, size_t steps)
        : context_(context), name_(name), from_(from), to_(to), steps_(steps) {
        context.report(name, from);
    }

    void advance() {
        context_.report(name_, std::lerp(from_, to_, static_cast<float>(++done_) / steps_));
    }

private:
    ImportContext& context_;
    const char* name_;
    float from_;
    float to_;
    size_t steps_;
    std::atomic<size_t> done_ = 0;
};

/// The index of the name `wanted`, else `wanted` as an index. Throws Error listing the choices.
uint32_t choose(std::span<const std::string> names, std::string_view wanted, std::string_view kind);

/// A name or value from a file, shortened and in quotes, for a message.
std::string in_quotes(std::string_view text);

}  // namespace triptych
