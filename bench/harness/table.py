"""Prints results as the rows of a Markdown table."""
import operator

TESTS = {"at most": operator.le, "under": operator.lt, "at least": operator.ge}


def header():
    print("| Measure | rocpulse | Peer | Ratio | Target |\n|---|---|---|---|---|", flush=True)


def row(measure, unit, ours, peer=None, ratio_target=None, target=None):
    """`peer` is (name, value). A target is (one of TESTS, bound), on the ratio to the peer or on our own value."""
    ratio = peer and ours / peer[1]
    verdict = ""
    if goal := ratio_target or target:
        met = TESTS[goal[0]](ratio if ratio_target else ours, goal[1])
        verdict = f"{goal[0]} {goal[1]} {'x' if ratio_target else unit}: {'met' if met else '**missed**'}"
    cells = [measure, f"{number(ours)} {unit}", f"{peer[0]}: {number(peer[1])} {unit}" if peer else "",
             f"{number(ratio)} x" if peer else "", verdict]
    print("| " + " | ".join(cells) + " |", flush=True)


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
