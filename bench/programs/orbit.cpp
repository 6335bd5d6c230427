// Unchecked twin of orbit.prl.
#include <cmath>
#include <cstdio>

struct Body {
    double x, y, vx, vy, mass;
};
static Body bodies[5] = {
    {0, 0, 0, 0, 100}, {10, 0, 0, 3, 1}, {0, 20, -2, 0, 2}, {-30, 0, 0, -1.75, 1}, {0, -45, 1.5, 0, 0.5}};

static void advance(double dt) {
    for (int i = 0; i < 5; i++) {
        for (int j = i + 1; j < 5; j++) {
            Body &a = bodies[i], &b = bodies[j];
            const double dx = a.x - b.x, dy = a.y - b.y, square = dx * dx + dy * dy + 0.5;
            const double pull = dt / (square * std::sqrt(square));
            a.vx -= dx * b.mass * pull;
            a.vy -= dy * b.mass * pull;
            b.vx += dx * a.mass * pull;
            b.vy += dy * a.mass * pull;
        }
    }
    for (Body& body : bodies) {
        body.x += dt * body.vx;
        body.y += dt * body.vy;
    }
}

int main() {
    for (int r = 0; r < 3000000; r++)
        advance(0.001);
    const long long checksum = static_cast<long long>(std::floor(bodies[1].x * 1000));
    std::printf("orbit%20lld\n", checksum);
}
