"""What a page's data names as its matter is kept where the page shows it, and never copied."""

import json

import pytest

from adaptive_fetch import extract
from support.pages import article

NEEDS = ["500 g stoneground flour", "Warm water", "Sea salt", "Dried yeast", "Olive oil", "Honey"]
STEPS = ["Knead everything until smooth.", "Leave overnight somewhere cool.", "Bake until hollow."]
QUESTIONS = {"Is there parking?": "Yes, behind our granary.", "Are dogs welcome?": "Only outdoors."}
FAQ = [{"name": asked, "acceptedAnswer": {"text": said}} for asked, said in QUESTIONS.items()]


def data(**fields):
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


def box(lines, heading="At a glance"):
    listed = "".join(f"<li>{line}" for line in lines)
    return f'<div class="widget related"><h3>{heading}</h3><ul>{listed}</ul></div>'


@pytest.mark.parametrize(
    ("lines", "fields"),
    [
        (NEEDS, {"recipeIngredient": NEEDS}),
        (
            NEEDS,
            {"recipeIngredient": [f"<b>{each}</b>".replace(" g ", " grams ") for each in NEEDS]},
        ),
        (STEPS, {"recipeInstructions": " ".join(STEPS)}),
        (STEPS, {"step": [{"name": "Dough", "itemListElement": [{"text": it} for it in STEPS]}]}),
        (
            [it for pair in QUESTIONS.items() for it in pair],
            {"@type": "FAQPage", "mainEntity": FAQ},
        ),
    ],
)
def test_a_box_that_the_data_names_is_content(lines, fields):
    assert lines[-1] not in extract(article(after=box(lines))).content
    content = extract(article(head=data(**fields), after=box(lines))).content
    assert content.endswith("### At a glance\n\n" + "\n".join(f"- {line}" for line in lines))


@pytest.mark.parametrize("after", ["", f"<div hidden>{box(NEEDS)}</div>", box(STEPS)])
def test_the_data_itself_adds_nothing(after):
    stated = article(head=data(recipeIngredient=NEEDS), after=after)
    assert extract(stated).content == extract(article(after=after)).content


def test_a_copy_for_printing_is_not_added():
    reworded = [each.replace("Warm", "Lukewarm") for each in NEEDS]
    own = f"<p>You need these things:</p><ul>{''.join(f'<li>{it}' for it in reworded)}</ul>"
    page = article(head=data(recipeIngredient=NEEDS), extra=own, after=box(STEPS) + box(NEEDS))
    assert extract(page).content.count("Sea salt") == 1


@pytest.mark.parametrize("value", [None, 7, [], [[[]]], {"text": {"text": 1}}, [None, {}], "<"])
def test_odd_data_is_no_matter(value):
    head = data(**dict.fromkeys(("recipeIngredient", "step", "mainEntity"), value))
    assert extract(article(head=head)).content == extract(article()).content


def test_a_box_that_is_named_for_ingredients_needs_no_data():
    lines = "".join(f"<div>{each}</div>" for each in NEEDS)
    named = f'<div class="widget related-ingredients">{lines}</div>'
    assert extract(article(after=named)).content.endswith("\n\n".join(NEEDS))
    assert NEEDS[-1] not in extract(article(after=named.replace("-ingredients", ""))).content


@pytest.mark.parametrize(
    ("lines", "is_kept"),
    [
        (["500 g flour", "1 ½ cups water", "2 tsp salt", "7 g yeast", "Honey"], True),
        ([f"{count} stars" for count in range(1, 6)], False),
        ([f'<a href="/{it}">10 best {it}</a>' for it in ("mills", "dams", "ports", "bays")], False),
    ],
)
def test_a_list_of_amounts_beside_the_content_needs_no_data(lines, is_kept):
    assert ("\n- " in extract(article(after=box(lines))).content) is is_kept
