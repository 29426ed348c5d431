"""JAX on the Asian option and the Lorenz systems, on one core. Prints nanoseconds per element."""

import os
import sys
import time
from collections.abc import Callable
from typing import Any

os.environ["JAX_ENABLE_X64"] = "1"
os.environ["JAX_PLATFORMS"] = "cpu"
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import jax
import jax.numpy as jnp

Array = jax.Array
Point = tuple[Array, ...]

PATHS, DAYS = 16_384, 252
SYSTEMS, STEPS, H = 100_000, 100, 0.01


def asian(key: Array, spot: float, strike: float, rate: float, volatility: float, dt: float) -> Array:
    def step(state: Point, own_key: Array) -> tuple[Point, None]:
        noise = jax.random.normal(own_key, (PATHS,))
        price = state[0] * jnp.exp((rate - volatility**2 / 2) * dt + volatility * jnp.sqrt(dt) * noise)
        return (price, state[1] + price), None

    (_, total), _ = jax.lax.scan(step, (jnp.full(PATHS, spot), jnp.zeros(PATHS)), jax.random.split(key, DAYS))
    return jnp.exp(-rate * DAYS * dt) * jnp.mean(jnp.maximum(total / DAYS - strike, 0))


def lorenz(sigma: Array, rho: Array, beta: Array) -> Array:
    def f(x: Array, y: Array, z: Array) -> Point:
        return sigma * (y - x), x * (rho - z) - y, x * y - beta * z

    def moved(u: Point, by: float, k: Point) -> Point:
        return tuple(a + by * b for a, b in zip(u, k))

    def step(u: Point, _: None) -> tuple[Point, None]:
        k1 = f(*u)
        k2 = f(*moved(u, H / 2, k1))
        k3 = f(*moved(u, H / 2, k2))
        k4 = f(*moved(u, H, k3))
        return moved(u, H / 6, tuple(a + 2 * b + 2 * c + d for a, b, c, d in zip(k1, k2, k3, k4))), None

    (x, y, z), _ = jax.lax.scan(step, (jnp.ones_like(sigma),) * 3, length=STEPS)
    return x * x + y * y + z * z


def forwards(*parameters: Array) -> tuple[Array, Point]:
    return lorenz(*parameters), jax.jacfwd(lorenz, (0, 1, 2))(*parameters)


def least_time(run: Callable[[], Any]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        jax.block_until_ready(run())
        times.append(time.perf_counter() - start)
    return 1e9 * min(times)


def main() -> None:
    compiled = jax.jit(asian)
    price = lambda: compiled(jax.random.key(42), 100.0, 100.0, 0.03, 0.25, 1 / 252)
    # The limit is 6.42, and 0.4 is five standard errors.
    if abs(price() - 6.42) > 0.4:
        sys.exit(f"JAX prices the option at {price()}")
    print("asian/jax", least_time(price) / (PATHS * DAYS))

    parameters = [centre * jnp.linspace(0.9, 1.1, SYSTEMS) for centre in (10, 28, 8 / 3)]
    modes = [jax.jit(jax.vmap(each)) for each in (forwards, jax.value_and_grad(lorenz, (0, 1, 2)))]
    difference = (lorenz(parameters[0] + 1e-5, *parameters[1:]) - lorenz(parameters[0] - 1e-5, *parameters[1:])) / 2e-5
    if not all(jnp.allclose(mode(*parameters)[1][0], difference, 1e-5, 1e-5) for mode in modes):
        sys.exit("JAX has a wrong gradient for the Lorenz systems")
    print("lorenz/jax", min(least_time(lambda: mode(*parameters)) for mode in modes) / (SYSTEMS * STEPS))


if __name__ == "__main__":
    main()
