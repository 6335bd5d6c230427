// Unchecked twin of pid.prl.
#include <cmath>
#include <cstdio>

constexpr int rounds = 120;
constexpr int steps = 100000;
constexpr long long second = 1000000, minute = 60 * second;

static double simulate(double gain) {
    double level = 0.0, integral = 0.0, lastError = 0.0, effort = 0.0, setpoint = 40.0;
    long long stamp = 6 * 60 * minute, change = stamp + minute, saturated = 0;
    for (int i = 1; i <= steps; i++) {
        const long long period = second / 8 * (1 + i % 3);
        const long long lastStamp = stamp;
        stamp += period;
        if (stamp >= change) {
            change += minute;
            setpoint = 100.0 - setpoint;
        }
        const double dt = double(stamp - lastStamp) / second;
        const double error = setpoint - level;
        integral += error * dt;
        double drive = gain * error + 0.125 * integral + 0.0625 * (error - lastError) / dt;
        lastError = error;
        if (drive > 75.0) {
            drive = 75.0;
            saturated += period;
        }
        level += (drive - level) * dt * 0.25;
        effort += std::fabs(error) * dt;
    }
    return effort + double(saturated) / second;
}

int main() {
    double checksum = 0.0;
    for (int r = 1; r <= rounds; r++)
        checksum += simulate(1.0 + (r % 64) * 0.03125);
    std::printf("pid%20lld\n", static_cast<long long>(checksum));
}
