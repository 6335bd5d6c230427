// Parts that several stream devices share.
#pragma once

#include "../io/channel.hpp"

#include <errno.h>
#include <unistd.h>

namespace pearlrt {

/// A device that can be the provider of `Log`.
class LogTarget {
public:
    virtual Outlet& logOutlet() = 0;

protected:
    ~LogTarget() = default;
};

/// A channel on a descriptor of its own, which has O_NONBLOCK and cannot seek.
class Stream : public Channel {
public:
    Stream(int fileDescriptor, const char* name) : descriptor(fileDescriptor), outlet(name), inlet(name) {
        outlet.attach(descriptor);
        inlet.attach(descriptor);
        sink = &outlet;
        source = &inlet;
        prompt = true;
    }

    virtual ~Stream() = default;

    int release(bool) override {
        const int error = ::close(descriptor) == 0 ? 0 : errno;
        delete this;
        return error;
    }

protected:
    const int descriptor;
    Outlet outlet;
    Inlet inlet;
};

} // namespace pearlrt
