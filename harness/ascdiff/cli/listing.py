"""`ascdiff list`."""

from ascdiff.cli.options import JsonOption, KernelsArgument
from ascdiff.cli.output import console, print_json


def listing(kernels: KernelsArgument = None, as_json: JsonOption = False) -> None:
    """List kernels, their chips and their known defects."""
    from rich.text import Text

    from ascdiff.case.job import case_fields
    from ascdiff.run.lookup import load_kernels

    loaded = load_kernels(kernels)
    if as_json:
        described = [
            {
                "name": kernel.name,
                "description": kernel.description,
                "chips": [chip.name for chip in kernel.chips],
                "fields": case_fields(kernel),
                "originals": [
                    {"repository": o.repository, "path": o.path} for o in kernel.originals
                ],
                "known": [
                    {
                        key: getattr(defect, key)
                        for key in ("name", "summary", "checks", "reachable")
                    }
                    for defect in kernel.known
                ],
            }
            for kernel in loaded
        ]
        print_json({"kernels": described})
        return

    for kernel in loaded:
        chips = ", ".join(chip.name for chip in kernel.chips)
        heading = Text.assemble((kernel.name, "bold"), f" ({chips})  {kernel.description}".rstrip())
        console.print(heading, soft_wrap=True)
        console.print(f"  case: {', '.join(case_fields(kernel))}", soft_wrap=True)
        for defect in kernel.known:
            label = "  known: " if defect.reachable else "  known, --wide only: "
            line = Text.assemble((label, "yellow"), f"{defect.name}: {defect.summary}")
            console.print(line, soft_wrap=True)
