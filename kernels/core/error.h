#pragma once

#include <stdexcept>

namespace triptych {

/// A failure to report to the user: one line that names the file, if any, and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The GPU is missing, full or has faulted. The CPU path can take over.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// The user stopped the work.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

}  // namespace triptych
