// TcpIpServer (9.2).

#include "streams.hpp"

#include "../kernel/explorer.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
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

class Connection final : public Stream {
public:
    Connection(int socket, const DationInfo& dation) : Stream(socket, dation.name) {
        const int on = 1;
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        if (dation.attributes & is::Alphic) {
            sink = &networkText;
            inlet.dropsReturns = true;
        }
    }

    int release(bool removes) override {
        // Closing with unread input resets the connection, and the client would lose our last output.
        shutdown(descriptor, SHUT_WR);
        recv(descriptor, nullptr, INT32_MAX, MSG_DONTWAIT | MSG_TRUNC);
        return Stream::release(removes);
    }

private:
    NetworkText networkText{outlet};
};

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
            const int client = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
            if (client >= 0)
                return *new Connection(client, request.dation);
            if (!explorer && errno != EAGAIN && errno != ECONNABORTED)
                induceHere(sig::OpenFailedSignal, "`%s` cannot accept a client: %s", name(), strerror(errno));
            awaitDescriptor(listener, POLLIN, Urgency::External, "a client of", name());
        }
    }

private:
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
};

} // namespace

Device* makeTcpIpServer(const ElementInfo& info) { return new TcpIpServer(info); }

} // namespace pearlrt
