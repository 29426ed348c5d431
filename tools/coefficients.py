#!/usr/bin/env python3
"""Derives every coefficient of the vector math and prints math/coefficients.hpp.

Run it through `./dev coefficients`. It needs mpmath.
"""

import mpmath as mp

mp.mp.dps = 100


def rounded(x, bits):
    with mp.workprec(bits):
        return +x


def parts(x, widths):
    """x as a sum of numbers with these many significant bits."""
    result = []
    for bits in widths:
        result.append(rounded(x - sum(result), bits))
    return result


def chebyshev(low, high, count=120):
    angles = (mp.pi * (k + 0.5) / count for k in range(count))
    return [(low + high) / mp.mpf(2) + (high - low) / mp.mpf(2) * mp.cos(a) for a in angles]


def solve(rows, order, finish):
    """Solves the augmented normal equations for the unknowns in this order.

    Each is passed through `finish` before the next is found, so the later ones make up for the
    rounding of the earlier ones.
    """
    rows = [list(row) for row in rows]
    for done, i in reversed(list(enumerate(order))):
        for j in order[:done]:
            ratio = rows[j][i] / rows[i][i]
            rows[j] = [a - ratio * b for a, b in zip(rows[j], rows[i])]
    unknowns = [0] * len(order)
    for i in order:
        unknowns[i] = finish((rows[i][-1] - mp.fdot(rows[i], unknowns)) / rows[i][i])
    return unknowns


def minimax(f, weight, points, bits, degree, denominator=0, lead=1, rounds=30):
    """Fits P/Q to f so that max |weight * (P/Q - f)| over the points is nearly least.

    Each round is a linear least-squares fit of P - f Q, divided by the last round's Q
    (Sanathanan and Koerner), with more weight where the error was large (Lawson).
    Q(0) = lead. Returns the rounded coefficients of P and Q, lowest first, and their error.
    """
    values = [f(x) for x in points]
    weights = [weight(x) for x in points]
    powers = [*range(degree + 1), *range(1, denominator + 1)]
    columns = [[x**k for x in points] for k in powers[: degree + 1]]
    columns += [[-y * x**k for x, y in zip(points, values)] for k in powers[degree + 1 :]]
    target = [lead * y for y in values]
    order = sorted(range(len(powers)), key=powers.__getitem__)

    def measure(solution):
        p, q = solution[: degree + 1], [mp.mpf(lead)] + solution[degree + 1 :]
        below = [mp.polyval(q[::-1], x) for x in points]
        errors = [abs(w * (mp.polyval(p[::-1], x) / b - y))
                  for x, y, w, b in zip(points, values, weights, below)]
        return p, q, below, errors

    emphasis = below = [mp.mpf(1)] * len(points)
    fits = []
    for step in range(rounds):
        scale = [e * (w / q) ** 2 for e, w, q in zip(emphasis, weights, below)]
        scaled = ([s * c for s, c in zip(scale, column)] for column in columns)
        normal = [[mp.fdot(a, b) for b in [*columns, target]] for a in scaled]
        p, q, _, errors = measure(solve(normal, order, lambda c: rounded(c, bits)))
        fits.append((max(errors), p, q))
        _, _, below, errors = measure(solve(normal, order, lambda c: c))
        if step >= 4:
            worst = max(errors)
            emphasis = [e * error / worst for e, error in zip(emphasis, errors)]
    error, p, q = min(fits)
    return p, q, error


class Format:
    """Prints the members of one specialization."""

    def __init__(self, name, bits, suffix):
        self.name, self.bits, self.suffix = name, bits, suffix

    def pick(self, single, double):
        return single if self.name == "float" else double

    def literal(self, x):
        mantissa, exponent = float(rounded(x, self.bits)).hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"

    def scalar(self, name, value):
        print(f"  static constexpr {self.name} {name} = {self.literal(mp.mpf(value))};")

    def table(self, name, values, comment=None, error=None):
        if error is not None:
            comment += f"; error 2^{float(mp.log(error, 2)):.1f}"
        if comment:
            print(f"  /// {comment}")
        print(f"  static constexpr {self.name} {name}[]{{{', '.join(map(self.literal, values))}}};")

    def constant(self, name, comment, value, spare_bits=0):
        self.table(name, parts(value, [self.bits - spare_bits, self.bits]), comment)

    def polynomial(self, name, comment, f, weight, interval, degree):
        p, _, error = minimax(f, weight, chebyshev(*interval), self.bits, degree)
        self.table(name, p, comment, error)

    def rational(self, name, comment, f, weight, points, degrees, lead=1):
        p, q, error = minimax(f, weight, points, self.bits, *degrees, lead)
        self.table(name + "_numerator", p, comment, error)
        self.table(name + "_denominator", q)

    def odd(self, name, comment, f, edge, degree):
        """f(x) = x + x^3 P(x^2) for |x| <= edge."""
        ratio = lambda z: f(mp.sqrt(z)) / mp.sqrt(z)
        self.polynomial(name, comment, lambda z: (ratio(z) - 1) / z, lambda z: z / ratio(z),
                        (0, edge**2), degree)


def exponentials(form):
    form.constant("ln2", "ln 2; the first part times an exponent is exact", mp.log(2), 11)
    edge = mp.log(2) / 2 * 1.001
    form.polynomial("exp", "exp(r) = 1 + r + r^2 P(r) for |r| <= ln(2)/2",
                    lambda r: (mp.expm1(r) - r) / r**2, lambda r: r * r / abs(mp.expm1(r)),
                    (-edge, edge), form.pick(4, 9))
    form.polynomial("exp2", "2^r = 1 + r P(r) for |r| <= 1/2",
                    lambda r: (2**r - 1) / r, lambda r: r / 2**r, (-0.5, 0.5), form.pick(5, 10))
    form.polynomial("coth", "r coth(r) = 1 + r^2 P(r^2) for |r| <= ln(2)/4",
                    lambda z: (mp.sqrt(z) * mp.coth(mp.sqrt(z)) - 1) / z, lambda z: z,
                    (0, (edge / 2) ** 2), form.pick(1, 4))


def atanh_tail(z, first):
    """The series of 2 atanh(s) in z = s^2, from the term s^(2 first + 1) on, over that power."""
    s = mp.sqrt(z)
    head = sum(2 * s ** (2 * k + 1) / (2 * k + 1) for k in range(first))
    return (2 * mp.atanh(s) - head) / s ** (2 * first + 1)


def logarithms(form):
    edge = ((mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)) ** 2 * 1.001
    if form.name == "float":
        for name, span, interval in (
                ("log", "1/2 <= (1 + f)^2 <= 2", (mp.sqrt(0.5) * 0.9999 - 1, mp.sqrt(2) * 1.0001 - 1)),
                ("log_of_fraction", "0 <= f <= 1", (0, 1))):
            form.polynomial(name, f"log(1 + f) = f + f^2 P(f) for {span}",
                            lambda f: (mp.log1p(f) - f) / f**2, lambda f: f * f / abs(mp.log1p(f)),
                            interval, 8)
    else:
        for name, span, top, degree in (("log", "0.1716", edge, 6),
                                        ("log_of_fraction", "1/3", mp.mpf(1) / 9, 9)):
            form.polynomial(name, f"2 atanh(s) = 2 s + s^3 P(s^2) for |s| <= {span}",
                            lambda z: atanh_tail(z, 1), lambda z: z / 2, (0, top), degree)
    form.constant("log2_e", "1 / ln 2", 1 / mp.log(2))
    form.constant("log10_e", "1 / ln 10", 1 / mp.log(10))
    form.constant("log10_2", "log10(2); the first part times an exponent is exact", mp.log10(2), 11)
    form.polynomial("cbrt", "cbrt(1 + f) = P(f) to half the digits, for 1/2 <= (1 + f)^2 <= 2",
                    lambda f: mp.cbrt(1 + f), lambda f: 1 / mp.cbrt(1 + f),
                    (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1), form.pick(4, 9))
    form.scalar("cbrt2", mp.cbrt(2))
    if form.name == "double":
        form.constant("two_thirds", "2/3", mp.mpf(2) / 3)
        form.polynomial("long_log", "2 atanh(s) = 2 s + 2/3 s^3 + s^5 P(s^2) for |s| <= 0.1716",
                        lambda z: atanh_tail(z, 2), lambda z: z * z / 2, (0, edge), 7)
        form.polynomial("short_log2", "log2((1 + s) / (1 - s)) = s P(s^2) for |s| <= 0.1716",
                        lambda z: atanh_tail(z, 0) / mp.log(2), lambda z: mp.log(2) / 2,
                        (0, edge), 4)
        form.polynomial("short_exp2", "2^r = 1 + r P(r) for |r| <= 1/2",
                        lambda r: (2**r - 1) / r, lambda r: r / 2**r, (-0.5, 0.5), 5)


def trigonometry(form):
    form.table("half_pi_fused", parts(mp.pi / 2, [form.bits] * 3), "pi/2, for targets with FMA")
    form.table("half_pi_unfused", parts(mp.pi / 2, form.pick([12] * 4, [33] * 3) + [form.bits]),
               "pi/2, in parts whose products with a quadrant count are exact")
    form.constant("quarter_pi", "pi/4; the first part times 3 is exact", mp.pi / 4, 2)
    form.odd("sin", "sin(r) = r + r^3 P(r^2) for |r| <= pi/2", mp.sin, mp.pi / 2 * 1.001,
             form.pick(3, 7))
    form.polynomial("cot", "r cot(r) = 1 + r^2 P(r^2) for |r| <= pi/4",
                    lambda z: (mp.sqrt(z) * mp.cot(mp.sqrt(z)) - 1) / z, lambda z: z,
                    (0, (mp.pi / 4 * 1.001) ** 2), form.pick(3, 8))
    form.odd("asin", "asin(x) = x + x^3 P(x^2) for |x| <= 1/2", mp.asin, 0.5, form.pick(4, 11))
    form.odd("atan", "atan(x) = x + x^3 P(x^2) for |x| <= 1/2", mp.atan, 0.5, form.pick(4, 11))


def erfcx(x):
    return mp.exp(x * x) * mp.erfc(x)


def crowded(limit):
    """Points from 0 to the limit, most of them small."""
    return [mp.mpf(0)] + [4 * t / (1 - t) for t in chebyshev(0, limit / (mp.mpf(4) + limit))]


def pinned(weight):
    """The weight, made heavy enough at 0 to leave no error there."""
    return lambda x: weight(x) * (1 if x else 1e6)


def error_functions(form):
    limit, slope = form.pick((4, 13 / 64), (6, 11 / 64))
    ratio = lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z)
    form.scalar("erf_limit", limit)
    form.scalar("erf_slope", slope)
    form.rational("erf", "erf(x) = x / (1 + erf_slope z + P(z)/Q(z)) for z = x^2, |x| <= erf_limit",
                  lambda z: 1 / ratio(z) - 1 - slope * z, ratio,
                  [x * x for x in chebyshev(0, limit)], form.pick((6, 5), (13, 12)))

    # Near 0, where erfc has no ULP to spare, P and Q would be just above 1, and round at their worst.
    lead = 1.5
    limit = form.pick(10.125, 27.5)
    form.scalar("erfc_limit", limit)
    form.rational("erfc", "erfc(x) = exp(-x^2) / (2 x + P(x)/Q(x)) for 0 <= x <= erfc_limit",
                  lambda x: 1 / erfcx(x) - 2 * x, pinned(erfcx), crowded(limit),
                  form.pick((5, 4), (10, 10)), lead)

    limit = form.pick(2**13, 2**28)
    excess = lambda x: 1 / erfcx(x) - mp.sqrt(mp.pi) * x
    form.scalar("erfcx_limit", limit)
    form.constant("sqrt_pi", "sqrt(pi)", mp.sqrt(mp.pi))
    form.rational("erfcx", "erfcx(x) = 1 / (sqrt(pi) x + P(x)/Q(x)) for 0 <= x <= erfcx_limit",
                  excess, pinned(lambda x: 1 / excess(x)), crowded(limit),
                  form.pick((5, 6), (11, 12)), lead)

    ratio = lambda x: -mp.log(mp.erfc(x)) / x
    form.polynomial("log_erfc", "log(erfc(x)) = -x - x P(x) for |x| <= 1",
                    lambda x: ratio(x) - 1, lambda x: 1 / ratio(x), (-1, 1), form.pick(11, 23))


def normal_quantile(form):
    def upper(log_tail):
        """The x that a standard normal variable exceeds with a probability of exp(log_tail)."""
        miss = lambda x: mp.log(mp.erfc(x / mp.sqrt(2)) / 2) - log_tail
        return mp.findroot(miss, mp.sqrt(-2 * log_tail - 1))

    def ratio(v):
        w = v + mp.mpf(25) / 8
        return mp.sqrt(8) * mp.erfinv(mp.sqrt(-mp.expm1(-w))) / mp.sqrt(-mp.expm1(-w))

    form.polynomial("ndtri", "ndtri(p) = (p - 1/2) P(w - 25/8) for w = -log(4 p (1 - p)) <= 25/4",
                    ratio, lambda v: 1 / ratio(v), (-3.125, 3.125), form.pick(10, 23))
    size = lambda v: upper(-((v + mp.mpf(31) / 8) ** 2) / 2)
    form.rational("ndtri_tail", "ndtri(p) = P(v)/Q(v) - t for t = sqrt(-2 log p) and v = t - 31/8 >= 0",
                  lambda v: v + mp.mpf(31) / 8 - size(v), lambda v: 1 / size(v),
                  crowded(form.pick(11, 35)), form.pick((3, 3), (9, 10)))


def bessel_functions(form):
    limit = 7.75
    form.scalar("bessel_limit", limit)
    for order, name, lead in (0, "i0", ""), (1, "i1", "x/2 "):
        ratio = lambda z: mp.hyp0f1(order + 1, z)
        form.polynomial(name, f"{name}(x) = {lead}(1 + z P(z)) for z = x^2/4, |x| <= bessel_limit",
                        lambda z: (ratio(z) - 1) / z, lambda z: z / ratio(z), (0, limit**2 / 4),
                        form.pick(8, 13))
    scaled = lambda order, t: mp.besseli(order, 1 / t) * mp.exp(-1 / t) / mp.sqrt(t)
    for name, claim, f in (("i0e", "i0e(x)", lambda t: scaled(0, t)),
                           ("i1e", "i1e(x)", lambda t: scaled(1, t)),
                           ("bessel_gap", "x (i0e(x) - i1e(x))",
                            lambda t: (scaled(0, t) - scaled(1, t)) / t)):
        form.polynomial(name, f"{claim} = P(1/x - 1/16) / sqrt(x) for x >= bessel_limit",
                        lambda v: f(v + mp.mpf(1) / 16), lambda v: 1 / f(v + mp.mpf(1) / 16),
                        (-mp.mpf(1) / 16, 1 / mp.mpf(limit) - mp.mpf(1) / 16), form.pick(6, 22))


def gamma_functions(form):
    """Only in double, in which floats are computed too."""
    ratio = lambda w: mp.loggamma(w + 0.5) / ((w - 0.5) * (w - 1.5))
    form.rational("lgamma", "lgamma(x) = (x - 1) (x - 2) (1/2 + P(w)/Q(w)) for w = x - 1/2 <= 2",
                  lambda w: ratio(w) - 0.5, lambda w: 1 / ratio(w), chebyshev(0, 2), (8, 8))

    at_root = lambda f: lambda z: f(1 / mp.sqrt(z))
    constant = (mp.log(2 * mp.pi) - 1) / 2
    form.scalar("stirling_constant", constant)
    form.polynomial("stirling",
                    "lgamma(x) = (x - 1/2) (log x - 1) + stirling_constant + P(1/x^2) / x for x >= 5/2",
                    at_root(lambda x: x * (mp.loggamma(x) - (x - 0.5) * (mp.log(x) - 1) - constant)),
                    at_root(lambda x: 1 / (x * mp.loggamma(x))), (0, 0.16), 12)

    form.table("bernoulli", [mp.bernoulli(2 * k) / mp.factorial(2 * k) for k in range(1, 11)],
               "B(2k) / (2k)! for k from 1")
    form.table("stirling_series", [mp.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, 11)],
               "Stirling's own series in place of that P. From 8 on, its derivative is accurate too")
    form.constant("long_stirling_constant", "(log(2 pi) - 1) / 2", constant)

    root = mp.findroot(mp.digamma, 1.46)
    slope = lambda x: (mp.digamma(x + 1) - 1 / root) / (x - root)
    form.constant("digamma_root", "the positive zero of digamma", root)
    form.constant("inverse_root", "its reciprocal", 1 / root)
    form.rational("digamma", "digamma(x) = 1/root - 1/x + (x - root) (1/2 + P(x)/Q(x)) for x <= 5/2",
                  lambda x: slope(x) - 0.5, lambda x: (x - root) / mp.digamma(x),
                  chebyshev(0, 2.5), (7, 7))
    form.polynomial("far_digamma", "digamma(x) = log x - 1/(2 x) - P(1/x^2) / x^2 for x >= 5/2",
                    at_root(lambda x: x * x * (mp.log(x) - 1 / (2 * x) - mp.digamma(x))),
                    lambda z: z, (0, 0.16), 13)
    form.rational("trigamma", "trigamma(1/t) = t + t^2 / 2 + t^3 P(t)/Q(t) for 0 < t <= 1",
                  lambda t: (mp.psi(1, 1 / t) - t - t * t / 2) / t**3,
                  lambda t: t**3 / mp.psi(1, 1 / t), chebyshev(0, 1), (8, 8))
    form.polynomial("pi_cot", "pi cot(pi r) = 1/r - 4 r + r P(r^2) for |r| <= 1/2",
                    lambda z: mp.pi * mp.cot(mp.pi * mp.sqrt(z)) / mp.sqrt(z) - 1 / z + 4,
                    mp.sqrt, (0, 0.25), 14)


def main():
    print("""// The coefficients of the vector math, lowest power first. Generated by `./dev coefficients`.
// An error is that of the fit with its rounded coefficients, relative to the function it serves.
#pragma once

#include <sinter/core/isa.hpp>

namespace sinter::detail::inline SINTER_ISA::math {

template <class T>
struct coefficients;
""")
    for form in Format("float", 24, "F"), Format("double", 53, ""):
        print(f"template <>\nstruct coefficients<{form.name}> {{")
        for family in (exponentials, logarithms, trigonometry, error_functions, normal_quantile,
                       bessel_functions):
            family(form)
        if form.name == "double":
            gamma_functions(form)
        print("};\n")
    print("} // namespace sinter::detail::inline SINTER_ISA::math")


if __name__ == "__main__":
    main()
