// PCan (9.4), which exists only under `--simulate`.

#include "hardware.hpp"

namespace pearlrt {
namespace {

constexpr size_t lengthOffset = 3;

/// Identifier, remote request, length and data.
constexpr Component frame[] = {
    {&fixedType<11>, 0, 1}, {&bitType<1>, 2, 1}, {&fixedType<4>, lengthOffset, 1}, {&bitType<8>, 4, 8}};

struct PCan final : HardwareDation {
    explicit PCan(const ElementInfo& element)
        : HardwareDation(element, {Kind::Struct, 4, 12, frame}, Role::Messages) {
        requireSimulation();
    }

    void checkOutput(const char* data) const override {
        const int length = int8_t(data[lengthOffset]);
        if (length < 0 || length > 8)
            induceHere(sig::DationParamSignal, "a frame has 0 to 8 bytes, but its length is %d", length);
    }
};

} // namespace

Device* makePCan(const ElementInfo& info) { return new PCan(info); }

} // namespace pearlrt
