// A call on a disc lasts until a less urgent task ends it, so a runtime that waits in the call hangs.

#include "faulty_disc.hpp"
#include "support.hpp"

#include <sys/stat.h>

namespace {

constexpr unsigned textIn = is::In | is::Alphic, textOut = is::Out | is::Alphic;

Dation in, out, other;
Task user;
int lines;

bool says(const char* word) { return strstr(getenv("CASE"), word); }

void openFile(Dation& dation, const char* name, unsigned arguments = 0) {
    open(dation, by::Idf | arguments, name, strlen(name), nullptr, here);
}

/// Starts `user`, and returns once that has run into a call of the kind that the variable CASE names.
void stallUser() {
    sem_init(&disc::goesOn, 0, 0);
    disc::stalling = says("open")    ? disc::Open
                     : says("read")  ? disc::Read
                     : says("write") ? disc::Write
                     : says("close") ? disc::Close
                                     : disc::Remove;
    activate(user, here);
    while (!disc::hasStalled)
        pause(100);
}

void endStall() { sem_post(&disc::goesOn); }

/// Makes each kind of call once.
void useFile() {
    // TERMINATE runs no destructor.
    static const std::string written = "kept";
    static char line[4];
    openFile(out, "data");
    putLine(out, written);
    close(out);
    openFile(in, "data");
    const Item item{line, &charType<4>, 1};
    get(in, &item, 1, nullptr, 0, here);
    close(in, by::Can, nullptr, here);
    printf("%.4s\n", line);
}

void describeFiles(Program& program) {
    Element* const folder = program.element("folder", makeDisc, {text("."), number(2)});
    program.dation(in, "in", folder, textIn);
    program.dation(out, "out", folder, textOut);
    program.dation(other, "other", folder, textOut);
}

Scenario calls("calls", [](Program& program) {
    describeFiles(program);
    program.task(user, "user", 5, false, useFile);
    program.mainTask("main", 10, [] {
        stallUser();
        openFile(other, "other");
        putLine(other, "another file goes on");
        close(other);
        puts("going on");
        if (says("terminate")) {
            terminate(user, here);
            endStall();
            signalOf([] { close(in); });
            useFile();
        } else {
            endStall();
        }
    });
});

Scenario backlog("backlog", [](Program& program) {
    describeFiles(program);
    program.task(user, "user", 5, false, [] {
        openFile(out, "data");
        for (const std::string line(999, 'x'); lines < 20000; ++lines) {
            says("printf") ? void(puts(line.c_str())) : putLine(out, line);
            poll(here);
        }
    });
    program.mainTask("main", 10, [] {
        stallUser();
        fputs(lines > 1000 && lines < 10000 ? "blocked\n" : "not blocked in time\n", stderr);
        endStall();
    });
});

Scenario streams("streams", [](Program& program) {
    if (says("console"))
        program.dation(in, "in", program.element("console", makeConsole), textIn | is::Tfu | is::NoStream);
    else
        program.dation(in, "in", program.element("stdin", makeStdIn), textIn);
    program.dation(out, "out", program.element("stdout", makeStdOut), textOut);
    program.dation(other, "other", program.element("stderr", makeStdError), textOut);
    program.task(user, "user", 5, false, [] {
        for (Dation* dation : {&in, &out, &other})
            open(*dation);
        putLine(out, getLine(in));
        putLine(other, "two");
        putLine(out, "three");
        close(out);
    });
    program.mainTask("main", 10, [] {
        stallUser();
        endStall();
    });
});

Scenario serialLine("serial line", [](Program& program) {
    static const int farEnd = posix_openpt(O_RDWR | O_NOCTTY);
    if (farEnd < 0 || unlockpt(farEnd) != 0 || symlink(ptsname(farEnd), "line") != 0)
        abort();
    describeFiles(program);
    program.task(user, "user", 5, false, [] {
        openFile(out, "line");
        close(out);
        puts("drained");
    });
    program.mainTask("main", 10, [] {
        stallUser();
        puts("going on");
        endStall();
    });
});

} // namespace
