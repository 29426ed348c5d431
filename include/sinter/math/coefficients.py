#!/usr/bin/env python3
"""Derives every coefficient of the vector math and prints math/coefficients.hpp.

Run it through `./dev coefficients`. It needs mpmath.
"""

import mpmath as mp

mp.mp.dps = 80


def minimax(f, weight, points, degree, denominator=0, rounds=40):
    """Fits P/Q to f so that max |weight * (P/Q - f)| over the points is nearly least.

    Each round is a linear least-squares fit of P - f Q, divided by the last round's Q
    (Sanathanan and Koerner), with more weight where the error was large (Lawson).
    Q(0) = 1. Returns the coefficients of P and Q, lowest first, and the error.
    """
    values = [f(x) for x in points]
    weights = [weight(x) for x in points]
    columns = [[x**k for x in points] for k in range(degree + 1)]
    columns += [[-y * x**k for x, y in zip(points, values)] for k in range(1, denominator + 1)]
    emphasis = [mp.mpf(1)] * len(points)
    below = [mp.mpf(1)] * len(points)
    best = None
    for step in range(rounds):
        scale = [e * (w / q) ** 2 for e, w, q in zip(emphasis, weights, below)]
        scaled = [[s * c for s, c in zip(scale, column)] for column in columns]
        normal = mp.matrix([[mp.fdot(a, b) for b in columns] for a in scaled])
        solution = list(mp.lu_solve(normal, [mp.fdot(a, values) for a in scaled]))
        p, q = solution[: degree + 1], [mp.mpf(1)] + solution[degree + 1 :]
        below = [mp.polyval(q[::-1], x) for x in points]
        errors = [
            abs(w * (mp.polyval(p[::-1], x) / b - y))
            for x, y, w, b in zip(points, values, weights, below)
        ]
        if best is None or max(errors) < best[2]:
            best = (p, q, max(errors))
        if step >= 4:
            emphasis = [e * error / max(errors) for e, error in zip(emphasis, errors)]
    return best


def chebyshev(low, high, count=160):
    angles = (mp.pi * (k + 0.5) / count for k in range(count))
    return [(low + high) / 2 + (high - low) / 2 * mp.cos(angle) for angle in angles]


def rounded(x, bits):
    with mp.workprec(bits):
        return +x


def parts(x, widths):
    """x as a sum of numbers with these many significant bits."""
    result = []
    for bits in widths:
        result.append(rounded(x - sum(result), bits))
    return result


def atanh_tail(z, first):
    """The series of 2 atanh(s) in z = s^2, from the term s^(2 first + 1) on, over that power."""
    s = mp.sqrt(z)
    head = sum(2 * s ** (2 * k + 1) / (2 * k + 1) for k in range(first))
    return (2 * mp.atanh(s) - head) / s ** (2 * first + 1)


def erfc_excess(x):
    """h in erfc(x) = exp(-x^2) / (sqrt(pi) x + h(x))."""
    return mp.exp(-x * x) / mp.erfc(x) - mp.sqrt(mp.pi) * x


class Format:
    def __init__(self, name, bits, suffix):
        self.name, self.bits, self.suffix = name, bits, suffix

    def literal(self, x):
        mantissa, exponent = float(rounded(x, self.bits)).hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"

    def scalar(self, name, value):
        print(f"  static constexpr {self.name} {name} = {self.literal(value)};")

    def table(self, name, values, comment, error=None):
        if error is not None:
            comment += f"; relative error 2^{float(mp.log(error, 2)):.1f}"
        print(f"  /// {comment}")
        print(f"  static constexpr {self.name} {name}[]{{{', '.join(map(self.literal, values))}}};")

    def polynomial(self, name, comment, f, weight, interval, degree):
        p, _, error = minimax(f, weight, chebyshev(*interval), degree)
        self.table(name, p, comment, error)


def generate(form, exp, log, sin, cos, erf, erfc, erfc_limit, fused_pi, unfused_pi, pow_log=None):
    print(f"template <>\nstruct coefficients<{form.name}> {{")
    form.table("ln2", parts(mp.log(2), [form.bits - 11, form.bits]),
               "ln 2; the first part times an exponent is exact")
    form.table("half_pi_fused", parts(mp.pi / 2, fused_pi), "pi/2, for targets with FMA")
    form.table("half_pi_unfused", parts(mp.pi / 2, unfused_pi),
               "pi/2, in parts whose products with a quadrant count are exact")

    edge = mp.log(2) / 2 * 1.001
    form.polynomial("exp", "exp(r) = 1 + r + r^2 P(r) for |r| <= ln(2)/2",
                    lambda r: (mp.expm1(r) - r) / r**2, lambda r: r * r / abs(mp.expm1(r)),
                    (-edge, edge), exp)

    edge = ((mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)) ** 2 * 1.001
    form.polynomial("log", "2 atanh(s) = 2 s + s^3 P(s^2) for |s| <= 0.1716",
                    lambda z: atanh_tail(z, 1), lambda z: z / 2, (0, edge), log)
    if pow_log:
        form.table("two_thirds", parts(mp.mpf(2) / 3, [form.bits] * 2), "2/3")
        form.polynomial("long_log", "2 atanh(s) = 2 s + 2/3 s^3 + s^5 P(s^2) for |s| <= 0.1716",
                        lambda z: atanh_tail(z, 2), lambda z: z * z / 2, (0, edge), pow_log)

    edge = (mp.pi / 4) ** 2 * 1.002
    form.polynomial("sin", "sin(r) = r + r^3 P(r^2) for |r| <= pi/4",
                    lambda z: (mp.sinc(mp.sqrt(z)) - 1) / z, lambda z: z / mp.sinc(mp.sqrt(z)),
                    (0, edge), sin)
    form.polynomial("cos", "cos(r) = 1 + r^2 P(r^2) for |r| <= pi/4",
                    lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z / mp.cos(mp.sqrt(z)),
                    (0, edge), cos)

    slope = lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z)
    form.polynomial("erf", "erf(x) = x + x P(x^2) for |x| <= 1",
                    lambda z: slope(z) - 1, lambda z: 1 / slope(z), (0, 1), erf)

    # The points crowd towards 0, where h changes fastest. The heavy first one pins erfc(0) to 1.
    points = [0] + [4 * t / (1 - t) for t in chebyshev(0, erfc_limit / (mp.mpf(4) + erfc_limit))]
    p, q, error = minimax(erfc_excess, lambda x: mp.exp(x * x) * mp.erfc(x) * (1 if x else 1e6),
                          points, erfc - 1, erfc)
    form.scalar("sqrt_pi", mp.sqrt(mp.pi))
    form.scalar("erfc_limit", mp.mpf(erfc_limit))
    form.table("erfc_numerator", p,
               "erfc(x) = exp(-x^2) / (sqrt(pi) x + P(x)/Q(x)) for 0 <= x <= erfc_limit", error)
    form.table("erfc_denominator", q, "Q")
    print("};\n")


print("""// The coefficients of the vector math, lowest power first. Generated by `./dev coefficients`.
#pragma once

namespace sinter::detail::math {

template <class T>
struct coefficients;
""")
generate(Format("float", 24, "F"), exp=4, log=2, sin=2, cos=3, erf=6, erfc=5, erfc_limit=10.125,
         fused_pi=[24] * 3, unfused_pi=[12] * 4 + [24])
generate(Format("double", 53, ""), exp=9, log=6, sin=5, cos=6, erf=11, erfc=10, erfc_limit=27.5,
         fused_pi=[53] * 3, unfused_pi=[33] * 3 + [53], pow_log=7)
print("} // namespace sinter::detail::math")
