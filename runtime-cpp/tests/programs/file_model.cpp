// Random statements on several dations of one file, beside another process and on an erratic disc. A string
// that follows chapter 8 says what each must read, and what the file must hold.

#include "../../kernel/output.hpp"
#include "faulty_disc.hpp"
#include "support.hpp"

#include <chrono>
#include <fstream>
#include <random>
#include <sstream>

namespace {

using std::string;

constexpr size_t columns = 80;
constexpr Entry EOF_{Op::Eof, 0, {}};

struct User {
    const char* name;
    unsigned attributes;
    Dation dation = {};
    bool isOpen = false, appends = false, cuts = false;
    size_t position = 0;
    /// Whether it has read a part of a line, but not its end.
    bool isInLine = false;
    /// The start of an appended line.
    string keptBack = {};

    bool has(unsigned attribute) const { return attributes & attribute; }
};

User users[] = {{"report", is::Out | is::Alphic},
                {"log", is::Out | is::Alphic},
                {"lines", is::In | is::Alphic},
                {"more lines", is::In | is::Alphic},
                {"text", is::In | is::Out | is::Alphic},
                {"stream", is::Out},
                {"table", is::In | is::Out | is::Direct},
                {"other table", is::In | is::Out | is::Direct},
                {"view", is::In | is::Direct}};

Task clockwork;
std::mt19937_64 generator;
string story;

string file;

size_t below(size_t limit) { return size_t(generator() % limit); }

void expect(const string& found, const string& wanted) {
    if (found == wanted)
        return;
    size_t same = 0;
    while (same < found.size() && same < wanted.size() && found[same] == wanted[same])
        ++same;
    fprintf(stderr, "%sfrom byte %zu on: found '%.60s' of %zu, wanted '%.60s' of %zu\n", story.c_str(), same,
            found.c_str() + same, found.size(), wanted.c_str() + same, wanted.size());
    _exit(1);
}

void expect(int found, int wanted) { expect(std::to_string(found), std::to_string(wanted)); }

void tell(const User& user, const char* deed, size_t size = 0) {
    story += string(user.name) + " " + deed + " " + std::to_string(size) + " at " +
             std::to_string(user.position) + "\n";
}

/// Mostly short, but at times longer than the runtime's buffers.
string randomText() {
    string text(1 + below(below(12) ? 30 : below(4) ? 3000 : 150000), char('a' + below(26)));
    for (size_t index = 0; index < text.size(); index += 1 + below(40))
        text[index] = char('A' + below(26));
    return text;
}

string realFile() {
    std::stringstream text;
    text << std::ifstream("data").rdbuf();
    return text.str();
}

/// Output reaches the file once all tasks wait, though perhaps slowly. A jump of virtual time is no such
/// wait.
void awaitFile() {
    isVirtualTime() ? Sink::drainAll() : pause(1);
    for (int tries = 0; tries < 5000 && realFile() != file; ++tries)
        pause(millisecond);
    expect(realFile(), file);
}

void overwrite(size_t position, const string& text) {
    file.resize(std::max(file.size(), position + text.size()));
    file.replace(position, text.size(), text);
}

void append(User& user, const string& text) {
    file += text;
    user.position = text.empty() ? user.position : file.size();
}

void releaseKeptLine(User& user) {
    append(user, user.keptBack);
    user.keptBack.clear();
}

void modelOutput(User& user, const string& text) {
    user.isInLine = false;
    if (user.appends && user.has(is::Alphic)) {
        user.keptBack += text;
        const size_t whole = user.keptBack.rfind('\n') + 1;
        append(user, user.keptBack.substr(0, whole));
        user.keptBack.erase(0, whole);
    } else if (user.appends) {
        append(user, text);
    } else {
        if (user.cuts)
            file.resize(std::min(file.size(), user.position));
        overwrite(user.cuts && user.has(is::Alphic) ? file.size() : user.position, text);
        user.position += text.size();
    }
}

void modelEnd(User& user) {
    if (user.appends && !user.has(is::Direct))
        return;
    releaseKeptLine(user);
    user.position = file.size();
    user.appends = true;
    user.cuts = user.isInLine = false;
}

Entry moveTo(User& user, size_t position) {
    user.position = position;
    user.appends = false;
    return {Op::Pos, 2, {int64_t(position / columns + 1), int64_t(position % columns + 1)}};
}

void open(User& user) {
    tell(user, "opens");
    open(user.dation, by::Idf, "data", 4, nullptr, here);
    user = {user.name, user.attributes, user.dation, true, false, !user.has(is::In) && !user.has(is::Direct)};
}

void close(User& user) {
    tell(user, "closes");
    releaseKeptLine(user);
    user.isOpen = false;
    close(user.dation, 0, nullptr, here);
}

void output(User& user) {
    const string text = randomText();
    const bool endsLine = user.has(is::Alphic) && below(3);
    Entries list;
    if (below(4) == 0) {
        tell(user, "goes to the end");
        list.push_back(EOF_);
        modelEnd(user);
    } else if (user.has(is::Direct) && (user.appends || below(2))) {
        list.push_back(moveTo(user, below(file.size() + 100)));
    }
    tell(user, endsLine ? "writes a line of" : "writes", text.size());
    modelOutput(user, endsLine ? text + "\n" : text);
    const Item item{text.data(), &stringType, int64_t(text.size())};
    if (user.has(is::Alphic))
        list.insert(list.end(), {A, endsLine ? SKIP : Entry{Op::X, 1, {int64_t(0)}}});
    if (list.empty())
        writeValue(user.dation, text.data(), text.size(), here);
    else
        (user.has(is::Alphic) ? put : pearlrt::write)(user.dation, &item, 1, list.data(), list.size(), here);
}

void inputLine(User& user) {
    string found(1 + below(40), '?');
    const bool skips = below(4);
    tell(user, skips ? "reads a line of" : "reads", found.size());
    releaseKeptLine(user);
    const string rest = file.substr(std::min(user.position, file.size()));
    const size_t length = std::min(rest.find('\n'), rest.size());
    string wanted = rest.substr(0, std::min(length, found.size()));
    const bool isAtEnd = rest.empty() && !user.isInLine;
    user.position += skips ? std::min(length + 1, rest.size()) : wanted.size();
    user.isInLine = !skips && (user.isInLine || !wanted.empty());
    user.appends = user.appends && rest.empty();
    wanted.resize(found.size(), ' ');
    const Item item{found.data(), &stringType, int64_t(found.size())};
    const Entry list[] = {A, SKIP};
    expect(signalOf([&] { get(user.dation, &item, 1, list, skips ? 2 : 1, here); }),
           skips && isAtEnd ? sig::NoMoreCharactersSignal : 0);
    expect(found, wanted);
}

void inputBytes(User& user, bool positions) {
    string found = randomText();
    releaseKeptLine(user);
    const Entry position = positions ? moveTo(user, below(file.size() + 20)) : Entry{};
    tell(user, positions ? "seeks and reads" : "reads", found.size());
    const Item item{found.data(), &stringType, int64_t(found.size())};
    const int failure = signalOf([&] {
        positions ? pearlrt::read(user.dation, &item, 1, &position, 1, here)
                  : readValue(user.dation, found.data(), found.size(), here);
    });
    const bool isThere = user.position + found.size() <= file.size();
    expect(failure, isThere ? 0 : sig::DationEOFSignal);
    if (isThere) {
        expect(found, file.substr(user.position, found.size()));
        user.position += found.size();
    }
}

/// Another process appends a line, or changes bytes. Only a statement that positions itself must see the
/// latter.
void writeFromOutside() {
    awaitFile();
    const string text = randomText() + "\n";
    const size_t position = below(2) ? file.size() : below(file.size() + 1);
    story +=
        "another process writes " + std::to_string(text.size()) + " at " + std::to_string(position) + "\n";
    const bool changes = position != file.size();
    std::fstream("data").seekp(std::streamoff(position)) << text;
    overwrite(position, text);
    for (const auto start = std::chrono::steady_clock::now();
         changes && std::chrono::steady_clock::now() - start < std::chrono::milliseconds(2);) {
    }
    for (User& user : users) {
        if (changes && user.isOpen && user.has(is::In))
            user.has(is::Direct) ? inputBytes(user, true) : close(user);
    }
}

/// A call that fails induces its signal, and leaves the file and the dation usable.
void fail(User& user) {
    awaitFile();
    tell(user, "meets a failure");
    if (!user.isOpen) {
        disc::failing = disc::Open;
        expect(signalOf([&] { open(user); }), sig::OpenFailedSignal);
    } else if (!user.has(is::Out)) {
        close(user);
        open(user);
        disc::failing = disc::Read;
        char byte;
        const Item item{&byte, &charType<1>, 1};
        expect(signalOf([&] {
                   (user.has(is::Alphic) ? get : pearlrt::read)(user.dation, &item, 1, nullptr, 0, here);
               }),
               sig::ReadingFailedSignal);
    } else if (user.has(is::Direct)) {
        disc::failing = disc::Write;
        writeValue(user.dation, "lost", 4, here);
        expect(signalOf([&] { close(user); }), sig::CloseFailedSignal);
    }
    disc::failing = disc::None;
}

void step() {
    User& user = users[below(sizeof users / sizeof users[0])];
    const size_t choice = below(40);
    if (choice == 0)
        writeFromOutside();
    else if (choice == 1)
        fail(user);
    else if (choice == 2)
        pause(1);
    else if (!user.isOpen)
        open(user);
    else if (choice < 6)
        close(user);
    else if (!user.has(is::In) || (user.has(is::Out) && choice % 2))
        output(user);
    else if (user.has(is::Alphic))
        inputLine(user);
    else
        inputBytes(user, user.appends || below(2));
}

void run() {
    for (int seed = atoi(getenv("FIRST")); seed < atoi(getenv("END")); ++seed) {
        generator.seed(uint64_t(seed));
        disc::dice = uint64_t(seed);
        disc::isErratic = seed % 4 != 0;
        story = "seed " + std::to_string(seed) + "\n";
        std::ofstream("data") << (file = below(2) ? randomText() + "\n" + randomText() : "");
        // While another task can become ready, workers make the calls.
        if (seed % 3 != 0)
            activate(clockwork, Plan().all(300), here);
        for (int steps = 0; steps < 200; ++steps)
            step();
        for (User& user : users)
            if (user.isOpen)
                close(user);
        expect(realFile(), file);
        prevent(clockwork, here);
    }
    disc::isErratic = false;
    puts("agreed");
}

Scenario model("model", [](Program& program) {
    Element* const folder = program.element("folder", makeDisc, {text("."), number(9)});
    for (User& user : users)
        program.dation(user.dation, user.name, folder, user.attributes, columns);
    program.task(clockwork, "clockwork", 1, false, [] {});
    program.mainTask("main", 10, run);
});

} // namespace
