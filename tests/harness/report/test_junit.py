from xml.etree import ElementTree

from ascdiff.report.junit import write_junit
from support.sample_findings import finding, race, summary


def written(summary, folder):
    write_junit(summary, folder / "junit.xml")
    return ElementTree.parse(folder / "junit.xml").getroot()


def outcomes(root):
    return {case.get("name"): case[0].tag for case in root.iter("testcase")}


def test_only_a_new_finding_fails(source):
    root = written(summary(race(source), finding(known=True, defect="old")), source.parent)
    assert outcomes(root) == {
        "npu": "skipped",
        "source: race scale.cpp:5": "failure",
        "source: old": "skipped",
    }
    assert [root.get(count) for count in ("tests", "failures", "skipped")] == ["3", "1", "2"]
    assert "rerun:   ascdiff run" in root.findtext(".//failure")


def test_a_back_end_with_nothing_new_passes(tmp_path):
    root = written(summary(), tmp_path)
    assert outcomes(root) == {"source": "system-out", "npu": "skipped"}
    assert root.get("failures") == "0"


def test_trouble_that_is_no_kernels_fault_is_an_error(tmp_path):
    root = written(summary(problems=["a worker died"]), tmp_path)
    assert (root.get("errors"), root.find(".//error").get("message")) == ("1", "a worker died")


def test_users_text_leaves_the_file_well_formed(tmp_path):
    text = "]]></failure>&名\x00\x1b\ud800\uffff"
    root = written(summary(finding().model_copy(update={"message": text})), tmp_path)
    assert root.find(".//failure").get("message") == "]]></failure>&名" + "\ufffd" * 4
