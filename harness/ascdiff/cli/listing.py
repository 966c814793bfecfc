"""`ascdiff list`."""

from ascdiff.cli.options import JsonOption, KernelsArgument
from ascdiff.cli.output import console, print_json


def listing(kernels: KernelsArgument = None, as_json: JsonOption = False) -> None:
    """List kernels, their chips and their known defects."""
    from ascdiff.cli.tables import plain_table
    from ascdiff.job import case_fields
    from ascdiff.loading import load_kernels

    loaded = load_kernels(kernels)
    if as_json:
        described = [
            {
                "name": kernel.name,
                "description": kernel.description,
                "chips": [chip.name for chip in kernel.chips],
                "fields": case_fields(kernel),
                "originals": [{"repository": o.repository, "path": o.path} for o in kernel.originals],
                "known": [
                    {key: getattr(defect, key) for key in ("name", "summary", "checks", "reachable")}
                    for defect in kernel.known
                ],
            }
            for kernel in loaded
        ]
        print_json({"kernels": described})
        return

    table = plain_table("kernel", "chips", "what it does", "case")
    defects = plain_table("kernel", "known defect", "what happens")
    table.columns[0].no_wrap = defects.columns[0].no_wrap = True
    for kernel in loaded:
        chips = ", ".join(chip.name for chip in kernel.chips)
        table.add_row(kernel.name, chips, kernel.description, ", ".join(case_fields(kernel)))
        for defect in kernel.known:
            remark = "" if defect.reachable else " No real caller reaches it."
            defects.add_row(kernel.name, defect.name, defect.summary + remark)
    console.print(table)
    if defects.rows:
        console.print("", defects)
