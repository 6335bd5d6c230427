// Parts that several stream devices share.
#pragma once

#include "../io/inlet.hpp"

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

/// A channel on a descriptor of its own, which has O_NONBLOCK and cannot seek. A subclass closes the
/// descriptor and deletes the channel when that is released.
class Stream : public Channel {
public:
    Stream(int fileDescriptor, const DationInfo& dation)
        : descriptor(fileDescriptor), outlet(dation.name), inlet(dation.name) {
        outlet.attach(descriptor);
        inlet.attach(descriptor);
        if (isLineText(dation))
            inlet.expectText();
        sink = &outlet;
        source = &inlet;
        prompt = true;
    }

protected:
    ~Stream() = default;

    const int descriptor;
    Outlet outlet;
    Inlet inlet;
};

} // namespace pearlrt
