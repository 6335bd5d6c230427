#include "system.hpp"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pearl/base.hpp>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Older versions of glibc lack the name that sigevent(3type) gives.
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

namespace pearlrt::platform {
namespace {

pthread_t tasksThread;
void (*notifyKernel)();
void (*crashHandler)(int, const void*);
uint32_t caughtSignals;
int64_t firstFatalSignal = never;
timer_t alarmTimer;
bool hasAlarm;

int64_t read(clockid_t clock) {
    timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * second + time.tv_nsec / 1000;
}

timespec toTimespec(int64_t time) { return {time_t(time / second), long(time % second * 1000)}; }

void setAction(int number, void (*handler)(int)) {
    struct sigaction action = {};
    action.sa_handler = handler;
    // On the stack of whichever task runs, the frame of a signal would in time cost each task a page or more.
    action.sa_flags = SA_RESTART | SA_ONSTACK;
    sigaction(number, &action, nullptr);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
}

/// The system hands a signal for the process to any thread that does not block it, such as one of a library.
/// Only on the tasks' thread does it end a sleep, so it is passed on. Tells whether that was needed.
bool passOn(int number) {
    if (pthread_equal(pthread_self(), tasksThread))
        return false;
    pthread_kill(tasksThread, number);
    return true;
}

void onAlarm(int number) {
    if (!passOn(number))
        notifyKernel();
}

void onSignal(int number) {
    if (passOn(number))
        return;
    __atomic_fetch_or(&caughtSignals, 1u << number, __ATOMIC_SEQ_CST);
    notifyKernel();
}

void onFatalSignal(int number) {
    if (passOn(number))
        return;
    const int64_t time = monotonicTime();
    if (firstFatalSignal == never)
        firstFatalSignal = time;
    else if (time - firstFatalSignal > second)
        dieOfSignal(number);
    onSignal(number);
}

void onCrash(int number, siginfo_t* info, void*) {
    crashHandler(number, info->si_addr);
    dieOfSignal(number);
}

bool createTimer(clockid_t clock) {
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_notify_thread_id = pid_t(syscall(SYS_gettid));
    event.sigev_signo = SIGALRM;
    hasAlarm = timer_create(clock, &event, &alarmTimer) == 0;
    return hasAlarm;
}

} // namespace

int64_t monotonicTime() { return read(CLOCK_MONOTONIC); }
int64_t unixTime() { return read(CLOCK_REALTIME); }
int64_t processorTime() { return read(CLOCK_PROCESS_CPUTIME_ID); }
int64_t threadTime() { return read(CLOCK_THREAD_CPUTIME_ID); }

int64_t zoneOffset(int64_t time) {
    const time_t seconds = time / second;
    tm parts;
    return localtime_r(&seconds, &parts) ? parts.tm_gmtoff * second : 0;
}

void formatDate(int64_t reading, char* text) {
    const time_t seconds = reading / second;
    tm parts;
    gmtime_r(&seconds, &parts);
    char formatted[40];
    snprintf(formatted, sizeof formatted, "%04d-%02d-%02d", (parts.tm_year + 1900) % 10000, parts.tm_mon + 1,
             parts.tm_mday);
    memcpy(text, formatted, 10);
}

void initialiseSignals(void (*notify)()) {
    tasksThread = pthread_self();
    notifyKernel = notify;
    // Debuggers pass SIGALRM on without stopping, unlike a real-time signal.
    setAction(SIGALRM, onAlarm);
    // The failing write then reports these.
    setAction(SIGPIPE, SIG_IGN);
    setAction(SIGXFSZ, SIG_IGN);
}

bool createAlarm() { return createTimer(CLOCK_MONOTONIC); }

bool startProcessorTicks(int64_t interval) {
    const itimerspec setting{toTimespec(interval), toTimespec(interval)};
    return createTimer(CLOCK_THREAD_CPUTIME_ID) && timer_settime(alarmTimer, 0, &setting, nullptr) == 0;
}

void setAlarm(int64_t time) {
    const itimerspec setting{{}, toTimespec(time == never ? 0 : time)};
    timer_settime(alarmTimer, TIMER_ABSTIME, &setting, nullptr);
}

void stopAlarm() {
    if (hasAlarm)
        setAlarm(never);
}

void catchSignal(int number, bool fatal) { setAction(number, fatal ? onFatalSignal : onSignal); }

void catchEndingSignals() {
    catchSignal(SIGINT, true);
    catchSignal(SIGTERM, true);
    catchSignal(SIGXCPU, true);
    // Under `nohup` it stays ignored.
    if (struct sigaction action; sigaction(SIGHUP, nullptr, &action) != 0 || action.sa_handler != SIG_IGN)
        catchSignal(SIGHUP, true);
}

const char* nameOfEndingSignal(int number) {
    return number == SIGINT    ? "SIGINT"
           : number == SIGTERM ? "SIGTERM"
           : number == SIGHUP  ? "SIGHUP"
                               : "SIGXCPU";
}
const char* describeSignal(int number) { return strsignal(number); }

uint32_t takeSignals() { return __atomic_exchange_n(&caughtSignals, 0, __ATOMIC_SEQ_CST); }

void dieOfSignal(int number) {
    setAction(number, SIG_DFL);
    raise(number);
    // The first process of a container survives its own signals.
    _exit(128 + number);
}

void catchCrashes(void (*handler)(int, const void*)) {
    static char stack[128 << 10];
    stack_t existing;
    if (sigaltstack(nullptr, &existing) != 0 || !(existing.ss_flags & SS_DISABLE))
        return; // A sanitizer is at work, and its report is the better one.
    crashHandler = handler;
    stack_t own = {};
    own.ss_sp = stack;
    own.ss_size = sizeof stack;
    sigaltstack(&own, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = onCrash;
    action.sa_flags = int(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (int number : crashes)
        sigaction(number, &action, nullptr);
}

bool isAnyReady(pollfd* descriptors, size_t count) { return ::poll(descriptors, count, 0) > 0; }

void sleepUnless(const volatile int& flag, pollfd* descriptors, size_t count, int64_t longest) {
    const timespec limit = toTimespec(longest);
    const timespec* const timeout = longest == never ? nullptr : &limit;
    if (count == 0) {
        // The kernel compares the flag and sleeps in one step, which saves blocking the signals.
        syscall(SYS_futex, &flag, FUTEX_WAIT_PRIVATE, 0, timeout);
        return;
    }
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    if (!flag)
        ppoll(descriptors, count, timeout, &usual);
    sigprocmask(SIG_SETMASK, &usual, nullptr);
}

bool isTerminalOfUser(int descriptor) {
    struct stat own, standard;
    if (!isatty(descriptor) || fstat(descriptor, &own) != 0)
        return false;
    for (int stream = 0; stream <= 2; ++stream)
        if (fstat(stream, &standard) == 0 && standard.st_rdev == own.st_rdev)
            return true;
    // This succeeds only on the controlling terminal.
    return tcgetpgrp(descriptor) >= 0;
}

int requestRealTimeClass() {
    // Below the kernel's interrupt threads (50) and our own, which the devices need.
    sched_param parameters = {};
    parameters.sched_priority = 48;
    // In musl `sched_setscheduler` always fails.
    return pthread_setschedparam(pthread_self(), SCHED_FIFO, &parameters);
}

int lockMemory() {
    // Without MCL_ONFAULT every task would cost its whole stack.
    return mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT) == 0 ? 0 : errno;
}

void reserveStandardDescriptors() {
    for (int descriptor = 0; descriptor <= 2; ++descriptor)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == 0 ? O_WRONLY : O_RDONLY);
}

} // namespace pearlrt::platform
