// TcpIpServer (9.2).

#include "streams.hpp"

#include "../kernel/events.hpp"
#include "../kernel/explorer.hpp"

#include <arpa/inet.h>
#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

namespace pearlrt {
namespace {

/// Passes text on with CR LF for each LF.
class NetworkText final : public Sink {
public:
    explicit NetworkText(Outlet& target) : Sink(target.name), outlet(target) {
        cursor = buffer;
        end = buffer + sizeof buffer;
    }

    void flush(int failure) override {
        drain();
        outlet.flush(failure);
    }

    void drain() override {
        for (const char* next = buffer; next < cursor;) {
            const char* const feed = static_cast<const char*>(memchr(next, '\n', size_t(cursor - next)));
            outlet.append(next, size_t((feed ? feed : cursor) - next));
            if (feed)
                outlet.append("\r\n", 2);
            next = feed ? feed + 1 : cursor;
        }
        cursor = buffer;
    }

private:
    void makeRoom() override { flush(sig::WritingFailedSignal); }

    Outlet& outlet;
    char buffer[4096];
};

/// A socket whose dation has been closed. If input came to a socket that is closed too, the system would
/// reset the connection, and drop the output that is still on its way. So this one stays until the client is
/// done.
class Lingering final : Watch, public Link<Lingering> {
public:
    Lingering(int socket, const Outlet& outlet)
        : descriptor(socket), name(outlet.name), hasFailed(outlet.hasInducedLoss) {
        shutdown(descriptor, SHUT_WR);
        watch(descriptor, POLLIN, Urgency::Background);
    }

    ~Lingering() {
        unwatch();
        Link<Lingering>::unlist();
        ::close(descriptor);
    }

    /// Closes the socket if the client is done. One that has got everything but never closes its end must not
    /// keep a descriptor for ever, nor when they are scarce.
    void expire(bool isSurplus) {
        if (isOver() ||
            (undelivered() == 0 && (isSurplus || platform::monotonicTime() - closedAt > patience)))
            delete this;
    }

    /// Holds up the end of the program for as long as the client goes on taking output, and then while it
    /// answers. Returns false if it stops too early.
    bool deliverRest() {
        int64_t progressAt = platform::monotonicTime();
        for (int before = undelivered(); !isOver();) {
            const int left = undelivered();
            const int64_t time = platform::monotonicTime();
            if (left != before && !isToldToEnd())
                progressAt = heardAt = time;
            before = left;
            const bool isLate = time - progressAt > (isToldToEnd() ? second : patience);
            if (left == 0 && (isLate || isToldToEnd() || time - heardAt > second))
                break;
            if (isLate) {
                report("output to `%s` may be lost: the client has not taken its last %d bytes", name, left);
                return false;
            }
            pollfd input{descriptor, POLLIN, 0};
            ::poll(&input, inputHasEnded ? 0 : 1, 5);
        }
        return true;
    }

private:
    static constexpr Duration patience = 10 * second;

    /// The bytes that the client's system has not acknowledged. Linux counts the end of the stream as one
    /// more.
    int undelivered() const {
        int count = 0;
        return ioctl(descriptor, SIOCOUTQ, &count) == 0 && count > 1 ? count - 1 : 0;
    }

    void discardInput() {
        static char unused[16 << 10];
        long count;
        for (int reads = 0; (count = recv(descriptor, unused, sizeof unused, MSG_TRUNC)) > 0 && reads < 16;
             ++reads)
            heardAt = platform::monotonicTime();
        inputHasEnded = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    }

    /// Whether nothing more can pass either way. Reports output that the client has left behind.
    bool isOver() {
        discardInput();
        tcp_info connection = {};
        socklen_t size = sizeof connection;
        getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &connection, &size);
        if (connection.tcpi_state != TCP_CLOSE)
            return inputHasEnded && undelivered() == 0;
        if (undelivered() != 0 && !hasFailed)
            reportLostOutput(name, ECONNRESET);
        return true;
    }

    void ready() override {
        if (isOver())
            delete this;
        else if (inputHasEnded)
            unwatch();
    }

    const int descriptor;
    const char* const name;
    /// Whether a statement has learnt that the client is gone.
    const bool hasFailed;
    const int64_t closedAt = platform::monotonicTime();
    int64_t heardAt = closedAt;
    bool inputHasEnded = false;
};

class Connection final : public Stream {
public:
    Connection(int socket, const DationInfo& dation, List<Lingering>& closedSockets)
        : Stream(socket, dation), lingering(closedSockets) {
        setOption(IPPROTO_TCP, TCP_NODELAY, 1);
        // A client whose cable has been pulled is given up after two minutes.
        setOption(SOL_SOCKET, SO_KEEPALIVE, 1);
        setOption(IPPROTO_TCP, TCP_KEEPIDLE, 60);
        setOption(IPPROTO_TCP, TCP_KEEPINTVL, 10);
        setOption(IPPROTO_TCP, TCP_KEEPCNT, 6);
        if (dation.attributes & is::Alphic) {
            sink = &networkText;
            inlet.dropsReturns = true;
        }
    }

    int release(bool, Caller) override {
        lingering.add(*new Lingering(descriptor, outlet));
        delete this;
        return 0;
    }

private:
    void setOption(int level, int option, int value) const {
        setsockopt(descriptor, level, option, &value, sizeof value);
    }

    List<Lingering>& lingering;
    NetworkText networkText{outlet};
};

/// The failures that concern one would-be client, and that accept(2) says to treat like EAGAIN.
bool isPassing(int error) {
    const int passing[] = {EAGAIN,    EINTR,  ECONNABORTED, ENETDOWN,   EPROTO,     ENOPROTOOPT,
                           EHOSTDOWN, ENONET, EHOSTUNREACH, EOPNOTSUPP, ENETUNREACH};
    for (const int known : passing)
        if (error == known)
            return true;
    return false;
}

class TcpIpServer final : public DationDevice {
public:
    explicit TcpIpServer(const ElementInfo& element) : DationDevice(element) {
        const char* const host = info.argumentCount > 1 ? text(1) : "127.0.0.1";
        sockaddr_in four = {};
        sockaddr_in6 six = {};
        four.sin_family = AF_INET;
        six.sin6_family = AF_INET6;
        four.sin_port = six.sin6_port = htons(uint16_t(number(0)));
        if (inet_pton(AF_INET, host, &four.sin_addr) == 1)
            listenAt(host, reinterpret_cast<sockaddr*>(&four), sizeof four);
        else if (inet_pton(AF_INET6, host, &six.sin6_addr) == 1)
            listenAt(host, reinterpret_cast<sockaddr*>(&six), sizeof six);
        else
            refuse("`%s` is no numeric address", host);
    }

    Channel& open(const OpenRequest& request) override {
        for (;;) {
            size_t newer = 0;
            for (Lingering& socket : lingering)
                socket.expire(newer++ >= mostLingering);
            const int client = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
            if (client >= 0)
                return *new Connection(client, request.dation, lingering);
            if (!explorer && !isPassing(errno))
                induceHere(sig::OpenFailedSignal, "`%s` cannot accept a client: %s", name(), strerror(errno));
            awaitDescriptor(listener, POLLIN, Urgency::External, "a client of", name());
        }
    }

    void finish(int& exitStatus) override {
        DationDevice::finish(exitStatus);
        for (Lingering& socket : lingering)
            if (!socket.deliverRest() && exitStatus == 0)
                exitStatus = status::Failure;
    }

private:
    static constexpr size_t mostLingering = 16;

    void listenAt(const char* host, const sockaddr* address, socklen_t size) {
        // No client ever comes to a program that is being explored.
        if (explorer)
            return;
        const int on = 1;
        listener = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
            bind(listener, address, size) != 0 || listen(listener, SOMAXCONN) != 0)
            refuse("cannot listen on port %d of %s: %s", int(number(0)), host, strerror(errno));
    }

    int listener = -1;
    List<Lingering> lingering;
};

} // namespace

Device* makeTcpIpServer(const ElementInfo& info) { return new TcpIpServer(info); }

} // namespace pearlrt
