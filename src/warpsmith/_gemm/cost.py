"""How long a variant of a matrix product will take. Only the order matters: the planner takes the lowest."""


def fp8_microseconds(engine: str, splits: int, tile_m: int, tile_n: int, M: int) -> float:
    return (engine != "wgmma") * 100 + splits + abs(min(M, 128) - tile_m) / 64 - tile_n / 1000


tf32_microseconds = fp8_microseconds
