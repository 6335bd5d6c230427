#include "named_pipes.hpp"

#include <poll.h>
#include <sys/timerfd.h>

namespace pearlrt::named_pipes {
namespace {

/// The system tells nobody when the other end of a pipe is opened, so OPEN looks again this often.
constexpr long retryNanoseconds = 20000000;
int retryTimer = -1;

} // namespace

bool prepare() { return retryTimer >= 0 || (retryTimer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) >= 0; }

void awaitOtherEnd(Urgency urgency, const char* name) {
    const itimerspec retry{{}, {0, retryNanoseconds}};
    timerfd_settime(retryTimer, 0, &retry, nullptr);
    awaitDescriptor(retryTimer, POLLIN, urgency, "the other end of the pipe", name);
}

void announceEnd() { Watch::serveAll(retryTimer); }

bool hasWriter(Inlet& inlet, int descriptor) {
    // Without a writer a read meets the end. POLLHUP shows that one has come and gone.
    pollfd state{descriptor, POLLIN, 0};
    return inlet.available() != 0 || ::poll(&state, 1, 0) > 0 || inlet.fetch() != Inlet::Outcome::End;
}

} // namespace pearlrt::named_pipes
