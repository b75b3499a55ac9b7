#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "tests/support/process.h"

namespace triptych::test {

/// Runs the real program in an empty folder, without a display.
class CliTest : public testing::Test {
protected:
    /// `words` are separated by spaces.
    Process start(const std::string& words) const {
        std::vector<std::string> line{triptych_program()};
        std::istringstream stream(words);
        for (std::string word; stream >> word;) line.push_back(word);
        return {line, folder.path(), {"DISPLAY=", "WAYLAND_DISPLAY="}};
    }

    Outcome run(const std::string& words) const { return start(words).wait(); }

    /// Returns what it printed to stdout.
    std::string succeed(const std::string& words) const {
        const Outcome outcome = run(words);
        EXPECT_EQ(outcome.status, 0) << words << '\n' << outcome.err;
        return outcome.out;
    }

    /// The failure must be reported in one line that contains `cause`, and nothing else.
    void fail(const std::string& words, int status, const std::string& cause) const {
        const Outcome outcome = run(words);
        EXPECT_EQ(outcome.status, status) << words;
        EXPECT_EQ(outcome.out, "") << words;
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << words << '\n' << outcome.err;
        EXPECT_THAT(outcome.err, testing::HasSubstr(cause)) << words;
    }

    std::filesystem::path file(const std::string& name) const { return folder.path() / name; }

    TemporaryFolder folder;
    const std::filesystem::path square =
        folder.write("square.obj", "v -1 -1 -5\nv 1 -1 -5\nv 1 1 -5\nv -1 1 -5\nf 1 2 3 4\n");
};

}  // namespace triptych::test
