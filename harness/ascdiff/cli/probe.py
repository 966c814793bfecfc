"""`ascdiff probe`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ascdiff.cli.options import ChipOption, JsonOption, chips_named
from ascdiff.cli.output import console, print_json
from ascdiff.common.errors import BadInput, CompileError, Status, Unavailable

if TYPE_CHECKING:
    from ascdiff.backends.base import Backend
    from ascdiff.backends.npu.card import Card
    from ascdiff.backends.npu.probes.catalogue import Probe
    from kernels_py.core.chips import Chip

_STYLES = {"agrees": "green", "differs": "red", "observed": "yellow"}
_RISKY = "it can fault or hang the device; --risky runs it"


def probe(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PROBE]...", help="Such as P9, P9.2 or pad-filler. By default all."
        ),
    ] = None,
    risky: Annotated[
        bool, typer.Option("--risky", help="Also run the probes that can fault or hang the device.")
    ] = False,
    list_only: Annotated[
        bool, typer.Option("--list", help="Only print the probes. It needs no card.")
    ] = False,
    backend: Annotated[
        str, typer.Option(metavar="npu|sim", help="What to ask: a card, or CANN's simulator.")
    ] = "npu",
    chip: ChipOption = None,
    as_json: JsonOption = False,
) -> None:
    """Test the emulator's assumptions on a card, and print both results."""
    from ascdiff.backends.npu.probes.ask import select

    chosen, chips = select(names or ()), chips_named(chip)
    if list_only:
        rows = [_row(each) for each in chosen if {c.name for c in chips} & set(each.chips)]
        for row in rows:
            remark = ", ".join([*row["chips"], *["risky"] * row["risky"]])
            console.print(f"{row['probe']:6} {row['topic']}: {row['question']} ({remark})")
        if as_json:
            print_json({"probes": rows})
        return
    with closing(_open(backend.strip().lower(), chips)) as card:
        console.print(str(card), soft_wrap=True)
        rows = _ask(card, chosen, risky)
    asked = [row["result"] for row in rows if "result" in row]
    failed = [row["probe"] for row in rows if "error" in row]
    if not asked and not failed:
        raise Unavailable(f"no probe ran: {'; '.join(dict.fromkeys(r['skipped'] for r in rows))}")
    counts = [f"{result}: {asked.count(result)}" for result in _STYLES]
    console.print(f"\n{'; '.join(counts)}; skipped: {len(rows) - len(asked) - len(failed)}")
    if failed:
        console.print(f"These probes do not compile: {', '.join(failed)}", style="red")
    if as_json:
        print_json({"device": str(card), "probes": rows})
    if "differs" in asked:
        raise typer.Exit(Status.FINDING)
    if failed:
        raise typer.Exit(Status.BAD_INPUT)


def _open(backend: str, chips: list["Chip"]) -> "Card":
    from ascdiff.backends.npu.card import Card
    from ascdiff.backends.npu.toolkit import find_toolkit

    if backend == "sim":
        return Card.simulating(find_toolkit(), chips[0])
    if backend != "npu":
        raise BadInput(f"probes ask npu or sim, not {backend!r}")
    card = Card.at_index(find_toolkit(), 0)
    if card.chip not in chips:
        card.close()
        raise Unavailable(f"the card is an {card.soc}, not a {chips[0].name}")
    return card


def _row(each: "Probe") -> dict[str, Any]:
    return {
        "probe": each.name,
        "topic": each.assumption.name,
        "assumption": each.assumption.statement,
        "question": each.question,
        "chips": each.chips,
        "risky": each.risky,
    }


def _ask(card: "Card", chosen: list["Probe"], risky: bool) -> list[dict[str, Any]]:
    from ascdiff.backends.base import Options
    from ascdiff.backends.npu.probes.builds import ProbeBuilder
    from ascdiff.run.runner import make_backend

    rows, builder = [], ProbeBuilder(card.toolkit, card.chip)
    printed = None
    with closing(make_backend("source", Options())) as source:
        if not (found := source.availability()).usable:
            raise Unavailable(f"the emulator cannot run the probes: {found.detail}")
        for each in chosen:
            rows.append(row := _row(each))
            if card.chip.name not in each.chips:
                row["skipped"] = f"it is for the {each.chips[0]}"
                continue
            if printed != (printed := each.assumption):
                console.print(f"\n{printed.id} {printed.name}: {printed.statement}", style="bold")
            console.print(f"  {each.name} {each.question}")
            if reason := builder.obstacle(each) or (_RISKY if each.risky and not risky else None):
                row["skipped"] = reason
            else:
                row |= _answers(each, builder.build(each).outcome, card, source)
            _print_answers(row, card.kind)
    return rows


def _answers(
    each: "Probe", built: Path | CompileError, card: "Card", source: "Backend"
) -> dict[str, str]:
    from ascdiff.backends.npu.probes.ask import agreement, ask_device, ask_emulator

    if isinstance(built, CompileError) and not each.may_be_refused:
        return {"skipped": "it does not compile", "error": str(built)}
    emulated = ask_emulator(each, card.chip, source)
    if isinstance(built, CompileError):
        measured = f"not launched, since {built}"
        return {"emulator": str(emulated), "measured": measured, "result": "observed"}
    answer = ask_device(each, card, built)
    result = agreement(emulated, answer)
    return {"emulator": str(emulated), "measured": str(answer), "result": result}


def _print_answers(row: dict[str, Any], device: str) -> None:
    if "error" in row:
        console.print(f"    {row['error']}", style="red", soft_wrap=True)
    elif "skipped" in row:
        console.print(f"    skipped: {row['skipped']}", soft_wrap=True)
    else:
        console.print(f"    {'emulator':9} {row['emulator']}", soft_wrap=True)
        console.print(f"    {device:9} {row['measured']}", soft_wrap=True)
        console.print(f"    {row['result']}", style=_STYLES[row["result"]])
