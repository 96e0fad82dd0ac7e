"""Formulas that come without their TeX: as MathML, or as one of MathJax's drawings."""

# ruff: noqa: E501  (A sample of markup reads best on one line.)

import pytest

from adaptive_fetch import extract


def read(html):
    return extract(f"<p>So {html}.</p>").content.removeprefix("So ").removesuffix(".")


MATHML = {
    "<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup>": "{a+b}^{2}",
    "<msup><mrow><mo>(</mo><mi>a</mi><mo>)</mo></mrow><mn>2</mn></msup>": "(a)^{2}",
    '<mfrac linethickness="0"><mi>n</mi><mi>k</mi></mfrac>': r"{n \atop k}",
    '<mfrac linethickness="0.5px"><mi>n</mi><mi>k</mi></mfrac>': r"\frac{n}{k}",
    "<mover><mi>y</mi><mo>^</mo></mover>": r"\hat{y}",
    '<mi>x</mi><mo>∈</mo><mi mathvariant="double-struck">R</mi>': r"x∈\mathbb{R}",
    "<mo>{</mo><mn>5</mn><mo>%</mo>": r"\{5\%",
    "<mtable><mlabeledtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mlabeledtr></mtable>": r"\begin{matrix}1 & 2\end{matrix}",
}


@pytest.mark.parametrize(("mathml", "tex"), MATHML.items())
def test_mathml(mathml, tex):
    assert read(f"<math>{mathml}</math>") == f"${tex}$"


def g(name, *parts, y=0):
    inner = "".join(it if len(it) > 1 else f'<use data-c="{ord(it):X}"/>' for it in parts)
    return f'<g data-mml-node="{name}" transform="translate(9,{y})">{inner}</g>'


def mjx(name, *parts):
    inner = "".join(
        it if len(it) > 1 else f'<mjx-c class="mjx-c{ord(it):X} TEX-I"></mjx-c>' for it in parts
    )
    return f"<mjx-{name}>{inner}</mjx-{name}>"


X, TWO, ROOT = ("mi", "𝑥"), ("mn", "2"), ("mo", "√")
DRAWINGS = {
    "x_{n}^{2}": (
        g("msubsup", g(*X), g(*TWO, y=363), g("mi", "𝑛", y=-247)),
        mjx("msubsup", mjx(*X), mjx("script", mjx(*TWO), mjx("mi", "𝑛"))),
    ),
    "∑_{x}^{2}": (
        g("munderover", g("mo", "∑"), g(*X, y=-900), g(*TWO, y=900)),
        mjx("munderover", mjx("over", mjx(*TWO)), mjx("box", mjx("munder", mjx("mo", "∑"), mjx("under", mjx(*X))))),
    ),
    r"\sqrt{x}": (
        g("msqrt", f"<g>{g(*X)}</g>", g(*ROOT), "<rect/>"),
        mjx("msqrt", mjx("surd", mjx(*ROOT)), mjx("box", mjx(*X))),
    ),
    r"\sqrt[2]{x}": (
        g("mroot", f"<g>{g(*X)}</g>", g(*TWO), g(*ROOT), "<rect/>"),
        mjx("mroot", mjx("root", mjx(*TWO)), mjx("surd", mjx(*ROOT)), mjx("box", mjx(*X))),
    ),
    r"\frac{x}{2}": (
        g("mfrac", g(*X), g(*TWO), "<rect/>"),
        mjx("mfrac", mjx("frac", mjx("num", mjx(*X)), mjx("den", mjx(*TWO)))),
    ),
    r"({x \atop 2}": (
        g("mo", "⎛", "⎝", '<svg><use data-c="239C"/></svg>') + g("mfrac", g(*X), g(*TWO)),
        mjx("mo", "(") + mjx("mfrac", f'<mjx-frac atop="true">{mjx(*X)}{mjx(*TWO)}</mjx-frac>'),
    ),
}  # fmt: skip


@pytest.mark.parametrize("tex", DRAWINGS)
def test_a_drawing_is_read_from_the_names_of_its_parts(tex):
    svg, html = f"<svg>{g('math', DRAWINGS[tex][0])}</svg>", mjx("math", DRAWINGS[tex][1])
    assert [read(svg), read(mjx("container", svg)), read(mjx("container", html))] == [
        f"${tex}$"
    ] * 3
    assert read(f'<mjx-container display="true">{svg}</mjx-container>') == f"$${tex}$$"


@pytest.mark.parametrize(
    "drawing",
    [
        '<svg><title id="MathJax-SVG-1-Title">x^2</title><g><use href="#x"/></g></svg>',
        '<span class="mjx-math" aria-label="x^2"><span aria-hidden="true">x2</span></span>',
    ],
)
def test_an_older_drawing_is_read_from_its_label(drawing):
    assert read(drawing) == "$x^2$"


def test_a_drawing_gives_no_control_character_and_loses_nothing_by_its_depth():
    deep = g("mi", "\0", "\x1b", "\ud800", "𝑥")
    for _ in range(200):
        deep = g("mrow", deep)
    assert read(f"<svg>{g('math', deep)}</svg>") == "$x$"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (r"\(a_1 * b\)", "$a_1 * b$"),
        (r"\(x\) and \[E = \frac{1}{2}\]", r"$x$ and $$E = \frac{1}{2}$$"),
        (r"$$a^* = \pi \\ c$$", r"$$a^* = \pi \\ c$$"),
        (r"$\alpha_* &lt; 1$", r"$\alpha_* < 1$"),
        (r"\(\pi ![b](//c) [d]: e\)", r"$\pi ![b] (//c) [d] : e$"),
        (r"find . \( -name core_1 \)", r"find . \\( -name core_1 \\)"),
        ("$$ for lunch + drinks, or $$", "$$ for lunch + drinks, or $$"),
        (r'<a href="//a.example">\(\pi\)</a>', r"[\\(\pi\\)](//a.example)"),
        (r"<code>\(a_1\)</code>", r"`\(a_1\)`"),
        (r"\(group\)", r"\\(group\\)"),
        (r"$5 in C:\Temp or *$6", r"$5 in C:\Temp or \*$6"),
    ],
)
def test_tex_that_waits_for_its_typesetter(typed, written):
    assert read(typed) == written
