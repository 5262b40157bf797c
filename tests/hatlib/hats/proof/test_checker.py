"""The checker accepts the stored proofs, and refuses each way of spoiling one with the reason."""

import ast
import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib.hats.proof import checker, layers, nine_players, stored, ties
from hatlib.hats.proof.checker import Refused, Unreadable, check

WINS = {
    2: [(0, 1, 0)],
    3: [(1, -1, 1, 0)],
    4: [(1, -1, 1, 0, 0)],
    5: [(1, -2, 4, 0, -4, 1), (1, -2, 6, -8, 5, -1)],
    6: [(1, -1, 2, -2, 1, 0, 0), (0, 3, -3, -1, 3, -1, 0)],
    7: [(1, -1, 3, -4, 2, 0, 0, 0)],
    8: [(1, -1, 3, -4, 2, 0, 0, 0, 0)],
    15: [(1, -1, 7, -28, 70, -112, 112, -64, 16, 0, 0, 0, 0, 0, 0, 0)],
}


def certificate(players):
    return checker.read(stored.certificate_path(players))


def nodes(proof, key):
    """Every node with something under this key, in the order of checking."""
    stack = [tree for interval in proof["intervals"] for tree in interval["trees"]][::-1]
    while stack:
        node = stack.pop()
        if node.get(key, []) != []:
            yield node
        stack += [node[side] for side in ("out", "in") if side in node]


def first(proof, key):
    return next(nodes(proof, key))


def wide_branch(proof):
    return next(node for node in nodes(proof, "orbit") if len(node["orbit"]) > 2)


@pytest.mark.parametrize("players", WINS)
def test_stored_certificates_prove_the_known_formulas(players):
    theorem = stored.theorem(players)
    assert (theorem.players, list(theorem.wins)) == (players, WINS[players])
    assert stored.certified_sets(players) == theorem.sets


def test_what_is_stored():
    assert stored.certified_players() == tuple(WINS)
    assert stored.certified_sets(9) is None
    assert sum(path.stat().st_size for path in checker.STORED.iterdir()) < 4_000_000


def test_a_damaged_stored_certificate_is_not_used(monkeypatch):
    monkeypatch.setattr(stored, "certificate_path", lambda _: checker.STORED / "psi-03.json")
    with pytest.raises(ValueError, match="damaged .it is for 3 players"):
        stored.theorem.__wrapped__(7)


def swap_sides(node):
    node["in"], node["out"] = node["out"], node["in"]


def close_early(proof):
    node = first(proof, "orbit")
    node["in"] = {"contains": 1}


def branch_twice(proof):
    node = first(proof, "orbit")
    node["out"] = dict(node)


def claim_a_worse_set(proof):
    """A true win for a real strategy, but not the best: one player guesses alone."""
    half = 2 ** (proof["players"] - 1)
    win = [0, 1] + [0] * (proof["players"] - 1)
    proof["claims"][0] = {"set": list(range(half, 2 * half)), "win": win}


def drop_the_second_set(proof):
    proof["claims"][1] = proof["claims"][0]


def stretch_the_first_interval(proof):
    proof["intervals"][0]["to"] = "1"
    del proof["intervals"][1:]


CORRUPTIONS = {
    "a dual lowered": (lambda c: first(c, "cover").update(cover=[], near=[]), "duals bound"),
    "a dual raised": (lambda c: first(c, "cover")["cover"][0].__setitem__(1, 10**9), "duals bound"),
    "a negative dual": (lambda c: first(c, "cover")["cover"][0].__setitem__(1, -1), "negative"),
    "another scale": (lambda c: first(c, "cover").update(scale=10**12), "duals bound"),
    "no in branch": (lambda c: first(c, "orbit").pop("in"), "branch is missing"),
    "no out branch": (lambda c: first(c, "orbit").pop("out"), "branch is missing"),
    "a null branch": (lambda c: first(c, "orbit").update(out=None), "branch is missing"),
    "swapped branches": (lambda c: swap_sides(wide_branch(c)), "false orbit|duals bound|twice"),
    "too large an orbit": (lambda c: wide_branch(c)["orbit"].append(31), "false orbit"),
    "too small an orbit": (lambda c: wide_branch(c)["orbit"].pop(), "false orbit"),
    "an empty orbit": (lambda c: wide_branch(c)["orbit"].clear(), "false orbit"),
    "a branch repeated": (branch_twice, "decided twice"),
    "counts not reached": (close_early, "lacks the counts"),
    "a tree missing": (lambda c: c["intervals"][0]["trees"].pop(), "needs . trees"),
    "a gap at the start": (lambda c: c["intervals"].pop(0), "gap"),
    "a gap in the middle": (lambda c: c["intervals"].pop(1), "gap"),
    "a gap at the end": (lambda c: c["intervals"].pop(), "short of 1"),
    "no intervals": (lambda c: c["intervals"].clear(), "short of 1"),
    "an empty interval": (lambda c: c["intervals"][0].update(to="1/2"), "must end above"),
    "an interval past 1": (lambda c: c["intervals"][0].update(to="2"), "by 1"),
    "a stretched interval": (stretch_the_first_interval, "duals bound"),
    "a better claim": (lambda c: c["claims"][0]["win"].__setitem__(0, 2), "states the win"),
    "a smaller set": (lambda c: c["claims"][0]["set"].pop(), "not adequate"),
    "a member twice": (lambda c: c["claims"][0]["set"].extend([0, 0]), "twice"),
    "a worse set": (claim_a_worse_set, "duals bound"),
    "the switch denied": (drop_the_second_set, "lacks the counts"),
    "no claims": (lambda c: c["claims"].clear(), "nothing is claimed"),
}


@pytest.mark.parametrize("players", [5, 6])
@pytest.mark.parametrize("name", CORRUPTIONS)
def test_corruptions_are_refused_with_the_reason(players, name):
    corrupt, reason = CORRUPTIONS[name]
    proof = certificate(players)
    corrupt(proof)
    with pytest.raises(Refused, match=reason):
        check(proof)


@pytest.mark.parametrize("players", [7, 8, 15])
def test_the_hamming_code_itself_is_refused(players):
    proof = certificate(players)
    coset = proof["claims"][0]["set"]
    code = [member ^ coset[0] for member in coset]
    win = [1] + [0] * players
    for member in code:
        term = [1]
        for place in range(players):
            a, b = (1, -1) if member >> place & 1 else (0, 1)
            term = [a * x + b * y for x, y in zip([*term, 0], [0, *term], strict=True)]
        win = [x - y for x, y in zip(win, term, strict=True)]
    proof["claims"] = [{"set": code, "win": win}]
    with pytest.raises(Refused, match="duals bound"):
        check(proof)


def test_a_bound_of_exactly_one_less_does_not_close_a_leaf():
    leaf = {"scale": 1, "cover": [[0, 1]], "near": []}
    trees = checker.TreeChecker(3, ())
    trees.check(leaf, (1, 1, 1, 1), 1, (), frozenset())
    with pytest.raises(Refused, match="by 1, not 2"):
        trees.check(leaf, (1, 1, 1, 1), 2, (), frozenset())


@pytest.fixture(scope="module")
def all_adequate_sets():
    """For four players, as bit masks, straight from the definition."""
    balls = [sum(1 << (u ^ flip) for flip in (0, 1, 2, 4, 8)) for u in range(16)]
    return [mask for mask in range(2**16) if all(mask & ball for ball in balls)]


@pytest.mark.parametrize("weights", [(1, 1, 1, 1, 1), (1, 2, 4, 8, 16), (0, 0, 1, 3, 6)])
@pytest.mark.parametrize("chosen", [(), (0,), (3,), (1, 6), (3, 5), (15, 7, 8)])
def test_no_duals_give_a_bound_above_the_truth(all_adequate_sets, weights, chosen):
    """The best duals come from a linear programme, so any overcount would show."""
    import numpy as np

    from hatlib.hats.proof.tree import Relaxation

    blocks = [15]
    for member in chosen:
        blocks = [part for block in blocks for part in (block & member, block & ~member) if part]
    lp = Relaxation(4, blocks)
    levels = [sum(1 << u for u in range(16) if 4 - u.bit_count() == z) for z in range(5)]
    must = sum(1 << u for u in chosen)
    for banned in (frozenset(), frozenset(checker.orbits(4, chosen)[14])):
        barred = sum(1 << u for u in banned)
        truth = min(
            sum(w * (mask & level).bit_count() for w, level in zip(weights, levels, strict=True))
            for mask in all_adequate_sets
            if mask & must == must and not mask & barred
        )
        low, high = np.isin(lp.firsts, chosen), ~np.isin(lp.firsts, list(banned))
        costs = np.array(weights)[lp.zeros] * lp.sizes
        values, duals = lp.solve(costs, low, high, np.inf)
        pairs = [[int(lp.firsts[r % lp.count]), round(y * 10**6)] for r, y in enumerate(duals)]
        leaf = {"scale": 10**6, "cover": pairs[: lp.count], "near": pairs[lp.count :]}
        bound = checker.TreeChecker(4, ()).bound(leaf, weights, chosen, banned)
        assert bound <= truth
        assert float(bound) == pytest.approx(values @ costs, abs=1e-3)


@given(st.lists(st.integers(0, 31), max_size=3))
def test_orbits_match_the_renumberings_that_fix_the_chosen(chosen):
    from itertools import permutations

    def moved(u, order):
        return sum((u >> old & 1) << new for new, old in enumerate(order))

    group = [g for g in permutations(range(5)) if all(moved(u, g) == u for u in chosen)]
    expected = [tuple(sorted({moved(u, g) for g in group})) for u in range(32)]
    assert checker.orbits(5, tuple(chosen)) == expected


@given(st.integers(2, 8), st.fractions(0, 1, max_denominator=50))
def test_weightings_mix_to_the_probabilities(n, share):
    s, t = (1 - share) / 5, share / 8
    p = 3 * s + 5 * t
    weightings = checker.weightings(n, Fraction(3, 5), Fraction(5, 8))
    for z in range(n + 1):
        mixed = sum(w[z] * s ** (n - k) * t**k for k, w in enumerate(weightings))
        assert mixed == p**z * (1 - p) ** (n - z)


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-2, 33)
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["1/2", "2/3", "1", "1/0", "1e-999999999"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["orbit", "in", "out", "contains", "scale", "x"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=400)
@given(st.sampled_from([3, 4, 5]), st.data())
def test_any_edit_is_refused_or_still_proves_the_truth(players, data):
    proof = parent = certificate(players)
    while True:
        key = data.draw(
            st.sampled_from(list(parent) if type(parent) is dict else range(len(parent)))
        )
        child = parent[key]
        if not (child and isinstance(child, list | dict)) or data.draw(st.integers(0, 7)) == 7:
            break
        parent = child
    if data.draw(st.booleans()):
        parent[key] = data.draw(JSON)
    else:
        del parent[key]
    try:
        theorem = check(proof)
    except (Refused, Unreadable) as reason:
        assert 0 < len(str(reason)) < 300 and "\n" not in str(reason)
    else:
        assert list(theorem.wins) == WINS[players]


@given(st.binary(max_size=40) | JSON.map(lambda value: json.dumps(value).encode()))
def test_any_other_file_is_unreadable(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzz.json"
    path.write_bytes(content)
    with pytest.raises(Unreadable):
        check(checker.read(path))


THREE = stored.certificate_path(3).read_text("utf-8")
UNREADABLE = {
    "empty": ("", "not the JSON"),
    "cut short": (THREE[:100], "not the JSON"),
    "nested": ("[" * 100_000, "not the JSON"),
    "too long": (" " * 5_000_001, "5 MB"),
    "many objects": ("[" + "{}," * 1_600_000 + "0]", "too many"),
    "a later format": (THREE.replace('"format":1', '"format":2'), "version must be 1, not 2"),
    "500 players": (THREE.replace('"players":3', '"players":500'), "2 to 16, not 500"),
    "a huge number": (THREE.replace('"players":3', '"players":' + "9" * 10**6), "not the JSON"),
    "a float": (THREE.replace('"scale":1', '"scale":1e-999999999'), "not a whole number"),
    "a float in quotes": (THREE.replace('"to":"1"', '"to":"1e-999999999"'), "must be a fraction"),
    "true for 1": (THREE.replace('"scale":1', '"scale":true'), "scale must be"),
    "a zero scale": (THREE.replace('"scale":1', '"scale":0'), "scale must be"),
    "a negative index": (THREE.replace('"claim":0', '"claim":-1'), "number must be 0"),
    "a key twice": (THREE.replace('"claim":0', '"claim":0,"claim":0'), "same key twice"),
    "an unknown key": (THREE.replace('"claim":0', '"claim":0,"note":0'), "'note'"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_verify_exits_2_on_an_unreadable_file(cli, tmp_path, name):
    text, reason = UNREADABLE[name]
    (tmp_path / "bad.json").write_text(text, "utf-8")
    status, out, err = cli("verify", tmp_path / "bad.json")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert reason in err and "bad.json" in err


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_absurd_files_are_refused_within_a_gigabyte(tmp_path):
    texts = [text for text, _ in UNREADABLE.values()] + ["[" + "[]," * 590_000 + "0]"]
    paths = [tmp_path / f"{index}.json" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    script = (
        "import resource, runpy; resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9));"
        f"runpy.run_path({checker.__file__!r}, run_name='__main__')"
    )
    run = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("cannot read")) == (2, len(paths))


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(checker, "MAX_WORK", 1000)
    with pytest.raises(Unreadable, match="too deep or too large"):
        check(certificate(5))


def test_verify_checks_everything_stored(cli):
    status, out, err = cli("verify")
    assert (status, len(out.splitlines()), err) == (0, len(WINS) + 3, "")
    assert "nine_players.json: proves Psi(9, 3/4) <= 235929/262144" in out
    assert "only the patterns of psi-06.json" in out and "colours win 16/27" in out
    assert "max(1 - p + 2p^2 - 2p^3 + p^4, 3p - 3p^2 - p^3 + 3p^4 - p^5)" in out


def test_verify_reports_each_of_the_other_proofs_that_fails(cli, tmp_path, monkeypatch):
    tree = json.loads(nine_players.TREE.read_text("utf-8"))
    monkeypatch.setattr(nine_players, "TREE", tmp_path / "nine_players.json")
    nine_players.TREE.write_text(json.dumps(tree | {"in": None}), "utf-8")
    tied = ties.rule_out_tie  # at p = 1/2 other patterns do tie
    monkeypatch.setattr(ties, "rule_out_tie", lambda n, sets, p: tied(n, sets, Fraction(1, 2)))
    monkeypatch.setattr(layers, "set_within", lambda players, size: tuple(range(size)))
    status, out, err = cli("verify")
    assert (status, len(out.splitlines())) == (1, len(WINS))
    reasons = "a branch is missing", "does as well", "no adequate set of 33"
    assert all(reason in line for reason, line in zip(reasons, err.splitlines(), strict=True))


def test_verify_exits_1_on_a_refused_file_and_goes_on(cli, tmp_path):
    (tmp_path / "false.json").write_text(THREE.replace("[1,-1,1,0]", "[1,-1,2,0]"), "utf-8")
    (tmp_path / "true.json").write_text(THREE, "utf-16")
    status, out, err = cli("verify", tmp_path / "false.json", tmp_path / "true.json")
    assert status == 1
    assert "false.json does not prove its claim: claim 0 states" in err
    assert "true.json: proves" in out
    assert cli("verify", tmp_path / "absent.json")[0] == cli("verify", tmp_path)[0] == 2


def test_a_true_formula_with_a_broken_proof_is_not_called_false(cli, tmp_path):
    weak = certificate(3)
    weak["intervals"][0]["trees"][1]["cover"][0][1] = 0
    (tmp_path / "weak.json").write_text(json.dumps(weak), "utf-8")
    status, _, err = cli("verify", tmp_path / "weak.json")
    assert status == 1 and "does not prove its claim" in err and "false" not in err


@pytest.mark.parametrize("command", [[checker.__file__], ["-m", "hatlib", "verify"]])
@pytest.mark.parametrize(
    ("last", "status"), [(THREE, 0), (THREE.replace("[1,-1,1,0]", "[1,-1,2,0]"), 1), ("", 2)]
)
def test_a_closed_pipe_changes_no_status(tmp_path, command, last, status):
    (tmp_path / "last.json").write_text(last, "utf-8")
    files = [stored.certificate_path(3), tmp_path / "last.json"]
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([sys.executable, *command, *files], stdout=writer, stderr=writer)
    os.close(writer)
    assert run.returncode == status


def test_the_checker_runs_alone_on_the_standard_library(tmp_path):
    source = Path(checker.__file__).read_text("utf-8")
    (tmp_path / "checker.py").write_text(source, "utf-8")
    alone = [sys.executable, "-I", "-S", "-O", tmp_path / "checker.py"]
    run = subprocess.run([*alone, stored.certificate_path(5)], capture_output=True, text=True)
    assert run.returncode == 0 and "proves Psi(5, p)" in run.stdout
    assert subprocess.run(alone, capture_output=True).returncode == 2  # nothing to check


def test_the_checker_has_no_float_and_the_prover_does_not_import_it():
    for node in ast.walk(ast.parse(Path(checker.__file__).read_text("utf-8"))):
        assert not isinstance(getattr(node, "value", None), float)
        assert getattr(node, "id", None) != "float"
    script = (
        "import sys, hatlib.hats.proof.{};"
        "print('highspy' in sys.modules, 'hatlib.hats.proof.checker' in sys.modules)"
    )
    for module, loaded in {"prover": "True False", "stored": "False True"}.items():
        command = [sys.executable, "-c", script.format(module)]
        assert subprocess.check_output(command, text=True).strip() == loaded
