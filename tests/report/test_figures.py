import re
from xml.etree import ElementTree

from matplotlib.figure import Figure

from lemmaprobe.report.figures import figure_style, inline_svg


def drawn(label):
    with figure_style():
        figure = Figure(figsize=(4, 2))
        axes = figure.subplots()
        axes.plot([1, 2], [3, 4], "o-")
        axes.set_title(label, parse_math=False)
        return str(inline_svg(figure, label))


def test_labels_stay_text_and_the_output_repeats():
    label = r"<b>$\unknown$</b>"
    svg = drawn(label)
    assert label in [text.text for text in ElementTree.fromstring(svg).iter("text")]
    assert svg == drawn(label)


def test_two_figures_share_no_id_and_resolve_their_own():
    first, second = drawn("a"), drawn("b")
    ids = [set(re.findall(r' id="([^"]+)"', svg)) for svg in (first, second)]
    assert ids[0] == set(re.findall(r'(?:href="|url\()#([\w-]+)', first))
    assert ids[0]
    assert not ids[0] & ids[1]
