// Runs tasks whose statements come from stdin, and prints a line after each statement. The model in
// `runtime/model.rs` writes the input, and predicts the output.

#include "support.hpp"

namespace {

constexpr int taskCount = 5, mostSteps = 400;

struct Statement {
    std::string verb;
    int task, interrupt, at, after, all, until, during, priority;
    std::vector<int> objects;
};

Task tasks[taskCount];
Sema semas[3];
Bolt bolts[3];
Interrupt* interrupts[2];
std::vector<Statement> bodies[taskCount];
int steps;

int readNumber() {
    int value;
    if (scanf("%d", &value) != 1)
        abort();
    return value;
}

Statement readStatement() {
    char verb[16];
    if (scanf("%15s", verb) != 1)
        abort();
    Statement statement{verb,         readNumber(), readNumber(), readNumber(), readNumber(),
                        readNumber(), readNumber(), readNumber(), readNumber(), {}};
    for (int count = readNumber(); count; --count)
        statement.objects.push_back(readNumber());
    return statement;
}

/// A part that is absent is -1.
Plan planOf(const Statement& statement) {
    Plan plan;
    if (statement.interrupt >= 0)
        plan.when(*interrupts[statement.interrupt]);
    const std::pair<int, Plan& (Plan::*)(int64_t)> times[] = {{statement.at, &Plan::at},
                                                              {statement.after, &Plan::after},
                                                              {statement.all, &Plan::all},
                                                              {statement.until, &Plan::until},
                                                              {statement.during, &Plan::during}};
    for (const auto& [seconds, set] : times)
        if (seconds >= 0)
            (plan.*set)(seconds * second);
    return statement.priority >= 0 ? plan.priority(statement.priority) : plan;
}

/// Returns the value of TRY, or 0.
int execute(const Statement& statement) {
    const std::string& verb = statement.verb;
    Task& task = tasks[statement.task];
    Sema* semaList[3];
    Bolt* boltList[3];
    const size_t count = statement.objects.size();
    for (size_t index = 0; index < count; ++index) {
        semaList[index] = &semas[statement.objects[index]];
        boltList[index] = &bolts[statement.objects[index]];
    }
    if (verb == "Try")
        return count == 1 ? tryRequest(**semaList, here) : tryRequest(semaList, count, here);
    if (verb == "Activate")
        activate(task, planOf(statement), here);
    else if (verb == "Continue")
        continueTask(task, planOf(statement), here);
    else if (verb == "Resume")
        resume(planOf(statement), here);
    else if (verb == "Terminate" || verb == "Suspend" || verb == "Prevent")
        (verb == "Terminate" ? terminate : verb == "Suspend" ? suspend : prevent)(task, here);
    else if (verb == "Enable" || verb == "Disable" || verb == "Trigger")
        (verb == "Enable"    ? enable
         : verb == "Disable" ? disable
                             : trigger)(*interrupts[statement.interrupt], here);
    else if (verb == "Request")
        count == 1 ? request(**semaList, here) : request(semaList, count, here);
    else if (verb == "Release")
        count == 1 ? release(**semaList, here) : release(semaList, count, here);
    else if (verb == "Enter")
        count == 1 ? enterBolts(**boltList, here) : enterBolts(boltList, count, here);
    else if (verb == "Leave")
        count == 1 ? leaveBolts(**boltList, here) : leaveBolts(boltList, count, here);
    else if (verb == "Reserve")
        count == 1 ? reserveBolts(**boltList, here) : reserveBolts(boltList, count, here);
    else
        count == 1 ? freeBolts(**boltList, here) : freeBolts(boltList, count, here);
    return 0;
}

void body() {
    const int self = int(&currentTask() - tasks);
    for (size_t index = 0; index < bodies[self].size(); ++index) {
        if (++steps > mostSteps)
            exit(0);
        int result = 0;
        const int failure = signalOf([&] { result = execute(bodies[self][index]); });
        printf("task %d step %zu result %d time %d priority %d\n", self, index, failure + result,
               int(now() / second), priorityOf(tasks[self]));
    }
}

Scenario scripted("scripted", [](Program& program) {
    for (Interrupt*& interrupt : interrupts)
        interrupt = program.element("interrupt", makeSoftInt, {number(1)});
    for (int task = 0; task < taskCount; ++task) {
        const int priority = readNumber(), isMain = readNumber();
        program.task(tasks[task], "task", priority, isMain, body);
        for (int count = readNumber(); count; --count)
            bodies[task].push_back(readStatement());
    }
});

} // namespace
