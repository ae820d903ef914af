import io

from rich.console import Console

from lemmaprobe.report.terminal import print_summary


def printed(results, width=80):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    print_summary(results, console)
    return console.file.getvalue()


def test_the_summary_has_every_claim_the_failure_the_finding_and_the_blame(build):
    results = build.paper()
    output = printed(results)
    assert all(claim.id in output for claim in results.claims)
    for expected in ("(reused)", "left side", "To accept it: lemmaprobe pin", "main: no step under it fails"):
        assert expected in output
    assert output.splitlines()[-2].startswith("✗ Needs attention")


def test_a_narrow_terminal_does_not_break_the_command(build):
    assert "lemmaprobe run lemma_checks/norms.py main --seed 7\n" in printed(build.paper(), width=40)


def test_an_unfinished_run_is_no_pass(build):
    assert "Every verdict is the expected one" in printed(build.results(build.claim("a")))
    assert "Needs attention: 1 unfinished claim" in printed(build.results(build.claim("a"), unfinished=["b"]))


def test_markup_stays_text(build):
    output = printed(build.marked_up())
    assert "[/red] [link=x]" in output
    assert "\\x1b[2J" in output
    assert not {"\x1b", "\u202e"} & set(output)
