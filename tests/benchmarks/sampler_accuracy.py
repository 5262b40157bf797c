"""How often the Clue sampler's stated error holds: python tests/benchmarks/sampler_accuracy.py"""

from statistics import median

from tests.hatlib.clue.made_up_logs import classic_log, generalized_log


def logs():
    for seed in range(12):
        yield classic_log(seed, 3 + seed % 4, 15, watch=True)[0]
        yield generalized_log(seed, 5, 5, 5, 30, (4, 12))[0]
        yield generalized_log(seed, 9, 3, 3, 25, (4, 12))[0]
        yield generalized_log(seed, 3, 16, 16, 30, (3, 10), watch=True)[0]
        # Nothing but yeses leaves few deals, far apart: the hardest kind for a random walk.
        yield generalized_log(seed, 4, 4, 4, 60, (3, 6), watch=True, only_yes=True)[0]


def chances(odds):
    return [chance for row in (*odds.held.values(), odds.hidden) for chance in row.values()]


if __name__ == "__main__":
    stated, actual = [], []
    for seed, log in enumerate(logs()):
        exact, sampled = log.odds(), log.odds(budget=0, seed=seed)
        if exact.exact and not sampled.exact:
            pairs = zip(chances(exact), chances(sampled), strict=True)
            actual.append(max(abs(a - b) for a, b in pairs))
            stated.append(sampled.error)
            print(f"log {seed}: stated {stated[-1]:.4f}, actual {actual[-1]:.4f}", flush=True)
    held = sum(a <= s for a, s in zip(actual, stated, strict=True))
    print(f"The stated error held on {held} of {len(stated)} logs.")
    print(f"Largest error in a log: median {median(actual):.3f}, worst {max(actual):.3f}.")
