// SQRT to LN (4.4). They are a unit of their own, so that other programs need not load the maths library.
#include "pearl/signals.hpp"
#include "pearl/values.hpp"

extern "C" {
float sqrtf(float), sinf(float), cosf(float), tanf(float), atanf(float), tanhf(float), expf(float),
    logf(float);
double sqrt(double), sin(double), cos(double), tan(double), atan(double), tanh(double), exp(double),
    log(double);
}

namespace pearlrt {

template <class Float>
static Float applyOneOf(Float (*const functions[])(Float), Function function, Float x, Site site) {
    if ((function == Function::Sqrt && x < 0) || (function == Function::Ln && x <= 0))
        induce(sig::FunctionParameterOutOfRangeException, site, "the operand is %g", x);
    return finite(functions[int(function)](x), site);
}

float apply(Function function, float x, Site site) {
    static float (*const functions[])(float) = {sqrtf, sinf, cosf, tanf, atanf, tanhf, expf, logf};
    return applyOneOf(functions, function, x, site);
}

double apply(Function function, double x, Site site) {
    static double (*const functions[])(double) = {sqrt, sin, cos, tan, atan, tanh, exp, log};
    return applyOneOf(functions, function, x, site);
}

} // namespace pearlrt
