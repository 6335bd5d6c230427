#include "channel.hpp"

namespace pearlrt {

void DationDevice::requireSize(size_t size, size_t expected) const {
    if (size != expected)
        induceHere(sig::DationParamSignal, "`%s` transfers %zu bytes, but the item has %zu", name(), expected,
                   size);
}

void Channel::seek(int64_t) { induceHere(sig::PositioningFailedSignal, "the device cannot seek"); }
int64_t Channel::size() {
    induceHere(sig::NoEOFDationSignal, "only a file on a `Disc` has the position `EOF`");
}
void Channel::send(const char*, size_t) {
    induceHere(sig::DationNotSupportedSignal, "the device has no `SEND`");
}
void Channel::take(char*, size_t) { induceHere(sig::DationNotSupportedSignal, "the device has no `TAKE`"); }

} // namespace pearlrt
