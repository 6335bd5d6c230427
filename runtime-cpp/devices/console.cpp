// Console: standard input and output, shared by tasks (9.2).

#include "streams.hpp"

#include <strings.h>
#include <sys/eventfd.h>

namespace pearlrt {
namespace {

/// Longer than any record, so that a line that is cut to this is still too long.
constexpr size_t longestLine = 128;

/// How long a redirected line is kept for a task that may yet come to wait, while tasks compute.
constexpr Duration patience = 100 * millisecond;

/// The line that a task has been given, as the source of its GET.
struct Line final : Source {
    bool extend() override { return false; }

    void set(const char* data, size_t size) {
        memcpy(text, data, size);
        cursor = text;
        end = text + size;
        ended = false;
    }

    char text[longestLine + 1];
};

class Console final : public DationDevice, Channel, Watch, Inlet::Listener {
public:
    explicit Console(const ElementInfo& element) : DationDevice(element) {
        sink = &standardOutput();
        source = &line;
        prompt = true;
        input.listener = this;
        if (alwaysReady < 0)
            refuse("%s", strerror(errno));
    }

    Channel& open(const OpenRequest& request) override {
        sink->name = request.dation.name;
        listens = terminal;
        updateWatch();
        return *this;
    }

private:
    struct Reader final : Wait, Link<Reader> {
        explicit Reader(Console& owner) : console(owner) {}

        bool join(TaskState&) override {
            console.readers.add(*this);
            console.listens = console.terminal;
            console.updateWatch();
            return false;
        }

        void leave(TaskState&) override {
            unlist();
            console.updateWatch();
        }

        void describe(Text& message) const override {
            message.add("a line `:%s:text` from `%s`", task.info.name, console.name());
        }

        Console& console;
        TaskState& task = *current;
        /// With its LF; empty at the end of the input.
        char text[longestLine + 1];
        size_t size = 0;
    };

    void awaitRecord(Hold& hold) override {
        Reader reader(*this);
        Lock& lock = *hold.lock;
        hold.abandon();
        block(reader, current->site);
        hold.acquire(lock);
        line.set(reader.text, reader.size);
    }

    const char* lineEnd() const {
        return static_cast<const char*>(memchr(input.cursor, '\n', input.available()));
    }
    bool hasLine() const { return lineEnd() || input.isFull() || inputEnded; }

    void fileHasAnswered() override { updateWatch(); }
    const TaskState* waitingTask() const override {
        return readers.isEmpty() ? nullptr : &readers.newest().task;
    }

    void updateWatch() {
        if ((readers.isEmpty() && !listens) || input.awaitsFile())
            return unwatch();
        watch(hasLine() ? alwaysReady : STDIN_FILENO, POLLIN,
              readers.isEmpty() ? Urgency::Background : Urgency::External);
    }

    /// Deals with one line at most, so that its task can come back for the next.
    void ready() override {
        if (!hasLine()) {
            const Inlet::Outcome outcome = input.fetch();
            inputEnded = outcome == Inlet::Outcome::End || outcome == Inlet::Outcome::Failure;
            if (outcome == Inlet::Outcome::Failure)
                report("console: cannot read: %s", strerror(input.error));
        }
        if (inputEnded && input.available() == 0) {
            if (!holdsBack())
                endInput();
        } else if (hasLine()) {
            const char* const feed = lineEnd();
            if (inLongLine || interpret(input.cursor, feed ? feed : input.end)) {
                input.cursor = feed ? feed + 1 : input.end;
                inLongLine = !feed && !inputEnded;
                heldSince = never;
            }
        }
        updateWatch();
    }

    /// Whether redirected input is still kept for a task that is ready, and so may yet come to wait.
    bool holdsBack() {
        const int64_t time = platform::monotonicTime();
        heldSince = heldSince < time ? heldSince : time;
        return !terminal && anyTaskReady() && time - heldSince < patience;
    }

    void endInput() {
        inputEnded = listens = false;
        heldSince = never;
        for (Reader& reader : readers)
            satisfy(reader);
    }

    void satisfy(Reader& reader) {
        reader.unlist();
        wake(reader.task);
    }

    /// Returns false if the line is to be kept for later.
    bool interpret(const char* first, const char* last) {
        while (last != first && (last[-1] == ' ' || last[-1] == '\r'))
            --last;
        const int length = int(last - first);
        if (length > 0 && *first == '/') {
            runCommand(first, size_t(length));
            return true;
        }
        const char* const colon = length > 0 && *first == ':'
                                      ? static_cast<const char*>(memchr(first + 1, ':', size_t(length - 1)))
                                      : nullptr;
        if (colon && !chooseTask(first + 1, size_t(colon - first - 1)))
            return true;
        return deliver(colon ? colon + 1 : first, last);
    }

    bool chooseTask(const char* taskName, size_t length) {
        TaskState* chosen = nullptr;
        // Of tasks with the same name in different modules, one that waits is meant.
        for (TaskState* task : allTasks())
            if (strlen(task->info.name) == length && memcmp(task->info.name, taskName, length) == 0 &&
                !readerOf(chosen))
                chosen = task;
        if (chosen)
            defaultTask = chosen;
        else
            report("console: there is no task `%.*s`, so the line is dropped; `/PRLI` lists the tasks",
                   int(length), taskName);
        return chosen;
    }

    Reader* readerOf(const TaskState* task) const {
        for (Reader& reader : readers)
            if (&reader.task == task)
                return &reader;
        return nullptr;
    }

    bool deliver(const char* first, const char* last) {
        if (Reader* const reader = readerOf(defaultTask)) {
            const size_t size = size_t(last - first) < longestLine ? size_t(last - first) : longestLine;
            memcpy(reader->text, first, size);
            if (size == longestLine)
                reader->text[size - 1] = last[-1];
            reader->text[size] = '\n';
            reader->size = size + 1;
            satisfy(*reader);
            return true;
        }
        if (!defaultTask) {
            report("console: the line is dropped, as no task has been named; write `:name:text`");
            return true;
        }
        if (holdsBack())
            return false;
        report("console: task %s does not wait for input, so the line is dropped", defaultTask->info.name);
        return true;
    }

    static void runCommand(const char* command, size_t length) {
        const auto is = [=](const char* known) {
            return strlen(known) == length && strncasecmp(command, known, length) == 0;
        };
        if (is("/HELP") || is("/?")) {
            report(":name:text  gives the text to the task `name`, which becomes the default\n"
                   "text        gives the text to the default task\n"
                   "/PRLI       lists the tasks\n"
                   "/HELP, /?   shows this help");
        } else if (is("/PRLI")) {
            for (const TaskState* task : allTasks())
                reportTask(*task);
        } else {
            report("console: unknown command `%.*s`; `/HELP` lists the commands", int(length), command);
        }
    }

    Inlet& input = standardInput();
    const bool terminal = isatty(STDIN_FILENO);
    /// Watched in place of the input while a line is at hand.
    const int alwaysReady = eventfd(1, EFD_CLOEXEC);
    Line line;
    List<Reader> readers;
    TaskState* defaultTask = nullptr;
    /// Whether input is read even while no task waits.
    bool listens = false;
    bool inputEnded = false;
    /// Whether the start of the current line, too long for the buffer, has been dealt with.
    bool inLongLine = false;
    int64_t heldSince = never;
};

} // namespace

Device* makeConsole(const ElementInfo& info) { return new Console(info); }

} // namespace pearlrt
