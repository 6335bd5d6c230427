// The statements on tasks and interrupts, and the schedules that they set (7.3, 7.4, 7.7).

#include "device.hpp"
#include "trace.hpp"

namespace pearlrt {
namespace {

constexpr unsigned timed = Plan::At | Plan::After | Plan::When | Plan::All;

InterruptSource& sourceOf(Interrupt& interrupt) { return static_cast<InterruptSource&>(*interrupt.device); }

void checkDuration(const char* keyword, Duration value, Duration least, Site site) {
    if (value < least)
        induce(sig::IllegalSchedulingSignal, site, "`%s` needs a duration %s, but got %.6f SEC", keyword,
               least ? "above zero" : "of zero or more", double(value) / second);
}

void check(const Plan& plan, Site site) {
    if (plan.parts & Plan::After)
        checkDuration("AFTER", plan.start, 0, site);
    if (plan.parts & Plan::All)
        checkDuration("ALL", plan.period, 1, site);
    if (plan.parts & Plan::During)
        checkDuration("DURING", plan.end, 1, site);
    if (plan.parts & Plan::Priority && (plan.urgency < 1 || plan.urgency > 255))
        induce(sig::PrioOutOfRangeSignal, site, "priority %lld is outside 1..255", (long long)plan.urgency);
}

int priorityIn(const Plan& plan, int otherwise) {
    return plan.parts & Plan::Priority ? int(plan.urgency) : otherwise;
}

void requireActive(const TaskState& task, Site site) {
    if (task.state == State::Dormant)
        induce(sig::TaskTerminatedSignal, site, "task `%s` is not active", task.info.name);
}

void continueNow(TaskState& task, int priority) {
    setPriority(task, priority);
    if (task.state == State::Suspended)
        setState(task, State::Ready);
    else if (task.state == State::SuspendedAndBlocked)
        setState(task, task.wait->join(task) ? State::Ready : State::Blocked);
}

void startOrRemember(TaskState& task, int priority) {
    if (task.state == State::Dormant)
        return startTask(task, priority);
    if (task.pendingStart && logLevels != 0)
        log(Level::Warning, "task %s is still active, so a start is lost", task.info.name);
    task.pendingStart = true;
    task.pendingPriority = priority;
}

void noteStatement(const char* verb, const TaskState& task, Site site) {
    if (PEARL_UNLIKELY(trace::isOn))
        trace::note(*current, "tasking", site, "%s %s", verb, &task == current ? "itself" : task.info.name);
}

void finishStatement(Site site) {
    current->site = site;
    dispatch();
}

} // namespace

void Schedule::set(const Plan& newPlan, Purpose use) {
    clear();
    plan = newPlan;
    purpose = use;
    renewOrder();
    if (!(plan.parts & Plan::When))
        return begin(currentTime());
    InterruptSource& source = sourceOf(*plan.interrupt);
    (purpose == Start ? source.starts : source.continuations).add(*this);
}

void Schedule::clear() {
    stop();
    unlist();
}

void Schedule::interrupted(Time time) {
    stop();
    if (purpose != Start)
        unlist();
    begin(time);
}

void Schedule::begin(Time time) {
    due = time;
    if (plan.parts & Plan::At)
        due = nextShowing(time, plan.start);
    else if (plan.parts & Plan::After)
        due = later(time, plan.start);
    lastFiring = never;
    if (plan.parts & Plan::During)
        lastFiring = later(due, plan.end);
    else if (plan.parts & Plan::Until)
        lastFiring = windowEnd(due, plan.parts & Plan::At ? plan.start : timeOfDayAt(due), plan.end);
    if (due == time)
        fire(time);
    else
        start(due);
}

void Schedule::fire(Time time) {
    if (purpose != Start) {
        if (task.state != State::Dormant)
            continueNow(task, priorityIn(plan, purpose == Resume ? task.ownPriority : task.declaredPriority));
        return;
    }
    if (PEARL_UNLIKELY(trace::isOn))
        trace::startIsDue(task, due);
    startOrRemember(task, priorityIn(plan, task.declaredPriority));
    if (!(plan.parts & Plan::All))
        return;
    // Of the firings that are overdue as well, one has the same effect as all.
    const int64_t overdue = ((time < lastFiring ? time : lastFiring) - due) / plan.period;
    if (overdue > 1)
        log(Level::Warning, "task %s loses %lld starts", task.info.name, (long long)overdue - 1);
    if (overdue > 1 && trace::isOn)
        trace::startsAreLost(task, overdue - 1);
    const Time next = later(due, overdue > 1 ? overdue * plan.period : plan.period);
    if (next <= lastFiring && next > due)
        start(next);
}

bool Schedule::canFire() const {
    return isRunning() ||
           (isListed() && sourceOf(*plan.interrupt).external && sourceOf(*plan.interrupt).enabled);
}

void Schedule::describe(Text& text) const {
    if (isEmpty())
        return;
    text.add("; %s", purpose == Start ? "starts" : "continues");
    if (isRunning())
        text.add(" in %.6f s%s", double(due - currentTime()) / second, isListed() ? " and" : "");
    if (isListed()) {
        const InterruptSource& source = sourceOf(*plan.interrupt);
        text.add(" on interrupt `%s`%s", source.name(), source.enabled ? "" : ", which is disabled");
    }
    if (plan.parts & Plan::All)
        text.add(", every %.6f s", double(plan.period) / second);
}

Task& currentTask() { return *current->info.task; }
int16_t priorityOf(const Task& task) { return int16_t(task.state->ownPriority); }

void activate(Task& task, Site site) { activate(task, Plan(), site); }

void activate(Task& handle, const Plan& plan, Site site) {
    TaskState& task = *handle.state;
    check(plan, site);
    noteStatement(plan.parts & timed ? "schedules the start of" : "activates", task, site);
    if (plan.parts & timed) {
        task.start.set(plan, Schedule::Start);
    } else {
        if (task.state != State::Dormant)
            induce(sig::TaskRunningSignal, site, "task `%s` is still active", task.info.name);
        task.start.clear();
        startTask(task, priorityIn(plan, task.declaredPriority));
    }
    finishStatement(site);
}

void continueTask(Task& handle, const Plan& plan, Site site) {
    TaskState& task = *handle.state;
    check(plan, site);
    noteStatement(plan.parts & timed ? "schedules the continuation of" : "continues", task, site);
    if (plan.parts & timed) {
        task.continuation.set(plan, Schedule::Continue);
    } else {
        requireActive(task, site);
        task.continuation.clear();
        continueNow(task, priorityIn(plan, task.ownPriority));
    }
    finishStatement(site);
}

void resume(const Plan& plan, Site site) {
    TaskState& task = *current;
    check(plan, site);
    requireActive(task, site);
    task.site = site;
    task.continuation.set(plan, Schedule::Resume);
    if (!task.continuation.isEmpty())
        setState(task, State::Suspended);
    finishStatement(site);
}

void suspend(Task& handle, Site site) {
    TaskState& task = *handle.state;
    current->site = site;
    if (&task != current)
        noteStatement("suspends", task, site);
    requireActive(task, site);
    if (task.state == State::Ready) {
        setState(task, State::Suspended);
    } else if (task.state == State::Blocked) {
        task.wait->leave(task);
        setState(task, State::SuspendedAndBlocked);
    } else {
        induce(sig::TaskSuspendedSignal, site, "task `%s` is suspended already", task.info.name);
    }
    finishStatement(site);
}

void prevent(Task& task, Site site) {
    noteStatement("prevents", *task.state, site);
    task.state->start.clear();
    task.state->continuation.clear();
}

void terminate(Task& task, Site site) {
    noteStatement("terminates", *task.state, site);
    requireActive(*task.state, site);
    endTask(*task.state);
    finishStatement(site);
}

void terminateSelf(Site site) {
    terminate(currentTask(), site);
    __builtin_unreachable();
}

void enable(Interrupt& interrupt, Site) { sourceOf(interrupt).enabled = true; }
void disable(Interrupt& interrupt, Site) { sourceOf(interrupt).enabled = false; }

void trigger(Interrupt& interrupt, Site site) {
    if (trace::isOn)
        trace::note(*current, "tasking", site, "triggers `%s`", sourceOf(interrupt).name());
    sourceOf(interrupt).occur();
    finishStatement(site);
}

} // namespace pearlrt
