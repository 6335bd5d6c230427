// Unchecked twin of filter.prl.
#include <cstdio>
constexpr int size = 4096;
static float signal[size + 1], smooth[size + 1], taps[32];
struct Biquad {
    float b0, b1, b2, a1, a2, z1, z2;
};
static Biquad stage{0.25f, 0.5f, 0.25f, -0.5f, 0.25f, 0, 0};

static void convolve(const float* source, float* target, int last) {
    for (int n = 32; n <= last; n++) {
        float sum = 0;
        for (int k = 0; k <= 31; k++)
            sum += taps[k] * source[n - k];
        target[n] = sum;
    }
}

static float step(Biquad& f, float x) {
    const float y = f.b0 * x + f.z1;
    f.z1 = f.b1 * x - f.a1 * y + f.z2;
    f.z2 = f.b2 * x - f.a2 * y;
    return y;
}

int main() {
    double area = 0;
    for (int k = 0; k <= 31; k++)
        taps[k] = float(k % 5) * 0.0125f;
    for (int r = 1; r <= 1200; r++) {
        for (int n = 1; n <= size; n++)
            signal[n] = float((n * 37 + r) % 101) * 0.25f;
        convolve(signal, smooth, size);
        for (int n = 32; n <= size; n++)
            area += step(stage, smooth[n]) * 0.5f;
    }
    const long long checksum = static_cast<long long>(area);
    std::printf("filter%20lld\n", checksum);
}
