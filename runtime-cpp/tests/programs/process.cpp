// Programs whose behaviour shows only against a real pipe, socket, terminal or process signal.

#include "support.hpp"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

namespace {

constexpr unsigned textIn = is::In | is::Alphic, textOut = is::Out | is::Alphic;

Dation in, out;
Task worker, other;
Sema locks[3];
Interrupt* interrupt;
int count;

/// Prints once the task with the higher priority has kept its beat for a while.
void addBeat(Program& program) {
    program.mainTask("beat", 1, [] {
        for (int beat = 0; beat < 5; ++beat)
            pause(4 * millisecond);
        fputs("beat\n", stderr);
    });
}

void echo(Dation& from, Dation& to) {
    const int end = signalOf([&] {
        for (;;)
            putLine(to, "<" + getLine(from) + ">");
    });
    putLine(to, std::to_string(end));
}

Scenario keyboard("keyboard", [](Program& program) {
    program.dation(in, "in", program.element("stdin", makeStdIn), textIn);
    program.dation(out, "out", program.element("stdout", makeStdOut), textOut);
    addBeat(program);
    program.mainTask("main", 10, [] {
        open(in);
        open(out);
        echo(in, out);
    });
});

Scenario flood("flood", [](Program& program) {
    program.dation(out, "out", program.element("stdout", makeStdOut), textOut);
    addBeat(program);
    program.mainTask("main", 10, [] {
        open(out);
        for (int line = 0; line < 30000; ++line)
            putLine(out, std::to_string(line));
    });
});

Scenario brief("brief", [](Program& program) {
    program.dation(out, "out", program.element("stdout", makeStdOut), textOut);
    program.mainTask("main", 10, [] {
        open(out);
        putLine(out, "one");
        printf("two\n");
        putLine(out, "three");
    });
});

Scenario server("server", [](Program& program) {
    Element* const device = program.element("net", makeTcpIpServer, {number(atoi(getenv("PORT")))});
    program.dation(in, "link", device, textIn | textOut);
    addBeat(program);
    program.mainTask("main", 10, [] {
        open(in);
        echo(in, in);
        close(in);
    });
});

/// Sends more than the client takes at once, and closes. The variable AT_ONCE makes the program end there.
Scenario download("download", [](Program& program) {
    Element* const device = program.element("net", makeTcpIpServer, {number(atoi(getenv("PORT")))});
    program.dation(out, "link", device, textIn | textOut);
    program.dation(in, "in", program.element("stdin", makeStdIn), textIn);
    addBeat(program);
    program.mainTask("main", 10, [] {
        open(out);
        for (int line = 0; line < 30000; ++line)
            putLine(out, "12345678");
        close(out);
        fputs("closed\n", stderr);
        open(in);
        if (!getenv("AT_ONCE"))
            getLine(in);
    });
});

/// Writes for ever, in the way that the variable WRITER names.
Scenario ticker("ticker", [](Program& program) {
    program.dation(out, "out", program.element("stdout", makeStdOut), textOut);
    program.task(worker, "worker", 5, false, [] {
        const std::string writer = getenv("WRITER");
        if (writer == "put")
            putLine(out, "tick");
        else if (writer == "printf")
            puts("tick");
        else if (signalOf([] { putLine(out, "tick"); }) == sig::WritingFailedSignal && ++count == 3)
            prevent(worker, here);
    });
    addBeat(program);
    program.mainTask("main", 10, [] {
        open(out);
        activate(worker, Plan().all(millisecond), here);
    });
});

Scenario pipesInFolder("pipes in a folder", [](Program& program) {
    if (mkfifo("from", 0600) != 0 || mkfifo("to", 0600) != 0)
        abort();
    Element* const folder = program.element("folder", makeDisc, {text("."), number(2)});
    program.dation(in, "in", folder, textIn);
    program.dation(out, "out", folder, textOut);
    addBeat(program);
    program.mainTask("main", 10, [] {
        open(in, by::Idf, "from", 4, nullptr, here);
        open(out, by::Idf, "to", 2, nullptr, here);
        echo(in, out);
    });
});

/// Appends lines that are built by two statements, with a wait between them at times.
Scenario appender("appender", [](Program& program) {
    program.dation(out, "out", program.element("folder", makeDisc, {text(getenv("FOLDER")), number(1)}),
                   textOut);
    program.mainTask("main", 10, [] {
        open(out, by::Idf, "log", 3, nullptr, here);
        const Item item{"begun, ", &charType<7>, 1};
        const Entry list[] = {{Op::Eof, 0, {}}, A};
        for (int line = 0; line < 100000; ++line) {
            put(out, &item, 1, list, 2, here);
            if (line < 200 || line % 10000 == 0)
                pause(100);
            putLine(out, "ended");
        }
    });
});

Scenario pipeFromOutside("pipe from outside", [](Program& program) {
    program.dation(in, "in", program.element("fifo", makePipe, {text("fifo"), number(1), text("NEW CAN")}),
                   textIn);
    program.dation(out, "out", program.element("stdout", makeStdOut), textOut);
    addBeat(program);
    program.mainTask("main", 10, [] {
        open(out);
        open(in);
        echo(in, out);
    });
});

Scenario pipeInside("pipe inside", [](Program& program) {
    Element* const fifo = program.element("fifo", makePipe, {text("fifo"), number(2), text("ANY CAN")});
    program.dation(in, "in", fifo, textIn);
    program.dation(out, "out", fifo, textOut);
    program.mainTask("reader", 20, [] {
        pause(1000 * millisecond);
        open(in);
        signalOf([] {
            while (getLine(in) == std::to_string(count))
                ++count;
        });
        printf("%d lines at %lld\n", count, (long long)now());
    });
    program.mainTask("writer", 10, [] {
        open(out);
        pause(1000 * millisecond);
        for (int line = 0; line < 20000; ++line)
            putLine(out, std::to_string(line));
        close(out);
    });
});

Scenario stuckWriter("stuck writer", [](Program& program) {
    program.dation(out, "out", program.element("fifo", makePipe, {text("fifo"), number(1), text("OPEN1")}),
                   textOut);
    program.task(worker, "worker", 5, false, [] {
        // TERMINATE runs no destructor.
        static const std::string line = "nobody reads this";
        for (;;)
            putLine(out, line);
    });
    program.mainTask("main", 10, [] {
        open(out);
        activate(worker, here);
        pause(2000 * millisecond * !getenv("AT_ONCE"));
        terminate(worker, here);
        close(out);
        puts("closed");
    });
});

void answer(const char* name) {
    open(in);
    const int end = signalOf([name] {
        for (;;)
            putLine(in, name + getLine(in));
    });
    putLine(in, name + std::to_string(end));
}

void describeConsole(Program& program) {
    program.dation(in, "con", program.element("console", makeConsole),
                   textIn | textOut | is::Tfu | is::NoStream);
    program.mainTask("a", 10, [] { answer("a got "); });
    program.mainTask("b", 20, [] { answer("b got "); });
}

Scenario console("console", describeConsole);

/// Has a pseudo-terminal as its standard input, and types on it.
Scenario terminal("terminal", [](Program& program) {
    static const int keys = posix_openpt(O_RDWR | O_NOCTTY);
    if (keys < 0 || unlockpt(keys) != 0 || dup2(::open(ptsname(keys), O_RDWR | O_NOCTTY), STDIN_FILENO) < 0)
        abort();
    describeConsole(program);
    program.mainTask("typist", 30, [] {
        const std::string typed = ":b:hellp\x7Fo\n/prli\n\x04";
        if (::write(keys, typed.data(), typed.size()) < 0)
            abort();
    });
});

Scenario interrupted("interrupted", [](Program& program) {
    static const int64_t bounds[] = {4, 6};
    program.names.push_back({locks, "locks", 1, bounds});
    program.mainTask("stuck", 5, [] { request(locks[1], "test.prl:7"); });
    program.mainTask("busy", 10, [] {
        printf("kept\n");
        kill(getpid(), SIGINT);
        for (;;)
            poll("test.prl:9");
    });
});

Scenario endless("endless", [](Program& program) {
    program.mainTask("busy", 10, [] {
        printf("kept\n");
        for (;;)
            poll(here);
    });
});

/// Leaves continuation schedules behind that nothing is left to profit from.
Scenario leftOver("left over", [](Program& program) {
    interrupt = program.element("usr1", makeUnixSignal, {number(16)});
    program.task(worker, "worker", 5, false, [] {});
    program.mainTask("main", 10, [] {
        enable(*interrupt, here);
        continueTask(worker, Plan().after(hour), here);
        continueTask(currentTask(), Plan().when(*interrupt), here);
    });
});

Scenario claimed("claimed", [](Program& program) {
    interrupt = program.element("usr1", makeUnixSignal, {number(16)});
    program.mainTask("main", 5, [] {
        enable(*interrupt, here);
        resume(Plan().when(*interrupt), here);
        puts("interrupt");
    });
    program.mainTask("sender", 10, [] { kill(getpid(), SIGUSR1); });
});

/// Tasks wait, and are terminated, inside `catch` blocks of inserted C++.
Scenario exceptions("exceptions", [](Program& program) {
    static const auto waitInCatch = [](SignalNumber number) {
        printf("%d\n", signalOf([number] {
                   try {
                       induce(number, here);
                   } catch (Signal&) {
                       suspend(currentTask(), here);
                       throw;
                   }
               }));
    };
    program.task(worker, "worker", 5, false, [] { waitInCatch(sig::FixedRangeSignal); });
    program.task(other, "other", 5, false, [] { waitInCatch(sig::TaskRunningSignal); });
    program.mainTask("main", 10, [] {
        activate(worker, here);
        activate(other, here);
        terminate(worker, here);
        activate(worker, here);
        continueTask(other, Plan(), here);
        continueTask(worker, Plan(), here);
    });
});

} // namespace
