#pragma once

#include <string>
#include <vector>

#include "render/core/stopwatch.h"

namespace triptych::window {

struct Notice {
    std::string text;
    bool is_error = false;
    Stopwatch age;
};

/// Short messages over the picture, which go away by themselves.
class Notices {
public:
    void tell(std::string text) { add({std::move(text), false}); }
    void complain(std::string text) { add({std::move(text), true}); }

    /// Returns whether any went.
    bool expire() {
        return std::erase_if(shown_, [](const Notice& notice) {
                   return notice.age.elapsed() > Seconds(notice.is_error ? 12.0 : 5.0);
               }) > 0;
    }

    const std::vector<Notice>& shown() const { return shown_; }

private:
    void add(Notice notice) {
        constexpr size_t most_shown = 4;
        if (shown_.size() == most_shown) shown_.erase(shown_.begin());
        shown_.push_back(std::move(notice));
    }

    std::vector<Notice> shown_;
};

}  // namespace triptych::window
