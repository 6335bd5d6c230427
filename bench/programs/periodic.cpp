// Unchecked twin of periodic.prl.
// Needs no privileges: the busy thread steps back to SCHED_IDLE. Meant to run pinned to one CPU.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <ctime>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>

constexpr int samples = 2000;
constexpr long long second = 1000000000, period = second / 1000;
static long long lateness[samples], origin;
static std::atomic<int> taken;
static volatile int noise = 1;

static long long now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * second + time.tv_nsec;
}

static void* busy(void*) {
    const sched_param none{};
    pthread_setschedparam(pthread_self(), SCHED_IDLE, &none);
    while (taken < samples && now() - origin < 4 * second)
        for (int i = 0; i < 5000000; i++)
            noise = (noise * 1103 + 12345) % 1000003;
    return nullptr;
}

static void measure(const char* title, bool loaded) {
    pthread_t thread;
    taken = 0;
    origin = now() + second / 20;
    if (loaded)
        pthread_create(&thread, nullptr, busy, nullptr);
    for (long long due = origin; taken < samples;) {
        const timespec until{time_t(due / second), long(due % second)};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
        const long long time = now();
        lateness[taken++] = (time - due + 500) / 1000;
        while (due <= time)
            due += period;
    }
    if (loaded)
        pthread_join(thread, nullptr);
    std::sort(lateness, lateness + samples);
    std::printf("%s%10lld%10lld%10lld\n", title, lateness[samples / 2 - 1], lateness[samples * 99 / 100 - 1],
                lateness[samples - 1]);
}

int main() {
    prctl(PR_SET_TIMERSLACK, 1);
    measure("idle", false);
    measure("busy", true);
}
