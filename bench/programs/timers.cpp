// Unchecked twin of timers.prl.
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

constexpr int rounds = 300;
static std::atomic<long long> sum;

static void beat(int number) {
    for (int r = 0; r < rounds; r++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1 + number % 3));
        sum += number;
    }
}

int main() {
    std::vector<std::thread> timers;
    for (int number = 1; number <= 24; number++)
        timers.emplace_back(beat, number);
    for (std::thread& timer : timers)
        timer.join();
    const long long checksum = sum;
    std::printf("timers%20lld\n", checksum);
}
