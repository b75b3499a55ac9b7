#include "render/import/common/context.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace triptych {
namespace {

auto stamp_of(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::pair(std::filesystem::file_size(file, ignored),
                     std::filesystem::last_write_time(file, ignored));
}

}  // namespace

ImportContext::ImportContext(const std::filesystem::path& file, const LoadOptions& options)
    : file_(file), options_(options), assets_(*this) {}

Bytes ImportContext::read(const std::filesystem::path& file) {
    const auto stamp = stamp_of(file);
    Bytes bytes = map_file(file);
    const std::scoped_lock lock(mutex_);
    if (stamps_.emplace(file, stamp).second) report_.file_bytes += bytes.size();
    return bytes;
}

void ImportContext::check_files_unchanged() const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [file, stamp] : stamps_) {
        if (stamp_of(file) == stamp) continue;
        throw Error(
            fmt::format("{} changed while it was being read", in_quotes(file.filename().string())));
    }
}

void ImportContext::report(const char* stage, float fraction) {
    if (!options_.progress) return;
    const std::scoped_lock lock(mutex_);
    fraction_ = std::max(fraction_, fraction);
    options_.progress->report(stage, fraction_);
}

void ImportContext::throw_if_cancelled() const {
    if (options_.progress) options_.progress->throw_if_cancelled();
}

void ImportContext::warn(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    warnings_.lines.insert(printable(message));
}

void ImportContext::note(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    notes_.lines.insert(printable(message));
}

void ImportContext::warn_count(const std::string& what, uint64_t count) {
    if (count == 0) return;
    const std::scoped_lock lock(mutex_);
    warnings_.totals[printable(what)] += count;
}

void ImportContext::note_count(const std::string& what, uint64_t count) {
    if (count == 0) return;
    const std::scoped_lock lock(mutex_);
    notes_.totals[printable(what)] += count;
}

void ImportContext::set_format(std::string format) {
    const std::scoped_lock lock(mutex_);
    report_.format = std::move(format);
}

void ImportContext::set_scenes(std::vector<std::string> names) {
    const std::scoped_lock lock(mutex_);
    report_.scenes = std::move(names);
}

LoadReport ImportContext::findings() const {
    const std::scoped_lock lock(mutex_);
    LoadReport report = report_;
    report.warnings = warnings_.list();
    report.notes = notes_.list();
    return report;
}

std::vector<std::string> ImportContext::Messages::list() const {
    constexpr size_t most_lines = 500;
    std::vector<std::string> result;
    result.reserve(totals.size() + lines.size());
    for (const auto& [what, total] : totals) result.push_back(fmt::format("{}: {}", what, total));
    result.insert(result.end(), lines.begin(), lines.end());
    if (const size_t count = result.size(); count > most_lines) {
        result.resize(most_lines);
        result.push_back(fmt::format("and {} more", count - most_lines));
    }
    return result;
}

uint32_t choose(std::span<const std::string> names, std::string_view wanted,
                std::string_view kind) {
    size_t index = std::ranges::find(names, wanted) - names.begin();
    if (index < names.size()) return index;
    const char* end = wanted.data() + wanted.size();
    if (std::from_chars(wanted.data(), wanted.data() + wanted.size(), index).ptr == end &&
        index < names.size())
        return index;
    throw Error(fmt::format("no {} {}; the file has {}", kind, in_quotes(wanted),
                            names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
}

std::string in_quotes(std::string_view text) {
    constexpr size_t longest = 160;
    if (text.size() <= longest) return fmt::format("'{}'", printable(text));
    return fmt::format("'{}...'", printable(text.substr(0, longest)));
}

}  // namespace triptych
