// The start of every program: from the modules' tables to the first task.

#include "../devices/simulation.hpp"
#include "../io/channel.hpp"
#include "../kernel/events.hpp"
#include "../kernel/explorer.hpp"
#include "../kernel/rests.hpp"
#include "../kernel/synchronisation.hpp"
#include "../kernel/trace.hpp"
#include "../kernel/watchdog.hpp"
#include "options.hpp"

#include <errno.h>

namespace pearlrt {
namespace {

Module* firstModule;
Module** behindLastModule = &firstModule;

/// Calls `visit` for each entry of one table of all modules.
template <class Info, class Visit>
void forEach(const Info* Module::*table, size_t Module::*count, Visit visit) {
    for (const Module* module = firstModule; module; module = module->next)
        for (size_t index = 0; index < module->*count; ++index)
            visit((module->*table)[index]);
}

void createTasks() {
    forEach(&Module::tasks, &Module::taskCount, [](const TaskInfo& task) {
        if (!createTask(task))
            fail(status::SetUpFailed, "%s: no room for the stack of task %s: %s", task.site, task.name,
                 strerror(errno));
    });
}

void setUpDevices() {
    forEach(&Module::elements, &Module::elementCount,
            [](const ElementInfo& info) { info.element->info = &info; });
    forEach(&Module::elements, &Module::elementCount, [](const ElementInfo& info) { setUp(*info.element); });
    forEach(&Module::dations, &Module::dationCount, createDation);
}

void setDeclaredPriority(TaskState& task) {
    const int64_t priority = task.info.computePriority ? task.info.computePriority() : task.info.priority;
    if (priority < 1 || priority > 255)
        fail(status::SetUpFailed, "%s: the priority of task %s is %lld, which is outside 1..255",
             task.info.site, task.info.name, (long long)priority);
    task.priority = task.ownPriority = task.declaredPriority = int(priority);
}

/// A reference may be copied from one that is itself still to be copied. Each round settles one more link
/// of such a chain, so the order of the modules does not matter.
void bindBorrowedReferences() {
    size_t links = 0;
    for (const Module* module = firstModule; module; module = module->next)
        links += module->borrowed;
    for (size_t round = 0; round <= links; ++round)
        for (const Module* module = firstModule; module; module = module->next)
            try {
                if (module->bind)
                    module->bind();
            } catch (const Signal&) {
                if (round == links)
                    throw;
            }
}

void initialiseModules() {
    try {
        for (const Module* module = firstModule; module; module = module->next)
            if (module->initialise)
                module->initialise();
        bindBorrowedReferences();
        for (TaskState* task : allTasks())
            setDeclaredPriority(*task);
    } catch (const Signal& signal) {
        Text text;
        describeSignal(text, signal);
        fail(status::SetUpFailed, "%s: the program cannot start because of %s", signal.site, text.data());
    }
}

void requestRealTime() {
    if (const int error = platform::requestRealTimeClass())
        report(
            "`--realtime`: the system refuses real-time scheduling (%s); tasks keep their order, but other "
            "programs can delay them; grant `CAP_SYS_NICE` or raise `ulimit -r` to 49",
            strerror(error));
    else
        rests::enable();
    if (const int error = platform::lockMemory())
        report("`--realtime`: the system refuses to lock memory (%s); paging can delay tasks; grant "
               "`CAP_IPC_LOCK` or raise `ulimit -l`",
               strerror(error));
}

void startMainTasks() {
    for (TaskState** task = allTasks().end(); task != allTasks().begin();)
        if ((*--task)->info.main && (*task)->state == State::Dormant)
            startTask(**task, (*task)->declaredPriority);
}

[[noreturn]] void runProgram(char** arguments) {
    platform::reserveStandardDescriptors();
    prepareEnding();
    captureStdout();
    const Options options = parseOptions(arguments);
    startClock();
    if (firstModule)
        learnObjectNames(*firstModule);
    createTasks();
    readSettings();
    if (explorer)
        explorer->beginRuns();
    if (options.script || explorer)
        simulation::enable();
    setUpDevices();
    if (options.script)
        simulation::load(options.script, options.record);
    initialiseModules();
    watchdog::start(firstModule);
    if (options.realtime)
        requestRealTime();
    if (options.trace) {
        trace::open(options.trace);
        traceSynchronisation();
    }
    startMainTasks();
    if (explorer)
        explorer->start(options.script);
    else
        startEvents();
    runTasks();
}

} // namespace

Registration::Registration(Module& module) {
    *behindLastModule = &module;
    behindLastModule = &module.next;
}

} // namespace pearlrt

int main(int, char** arguments) { pearlrt::runProgram(arguments); }
