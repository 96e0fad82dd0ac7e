"""A box that asks for an address or for consent is dropped with no class, in any language."""

import pytest

from adaptive_fetch import extract
from support.pages import NAVIGATION, page

STORY = "潮力水車は満潮時に海水を堤防の裏にため、干潮時に放流して水車を回す。海辺に多い"
OFFER = "<h3>メルマガ登録</h3><p>毎週、水車の最新ニュースをお届けします。いつでも解除できます。</p>"
NOTICE = "<p>当サイトでは、利便性向上のためにクッキーを使用しています。どうぞご了承ください。</p>"
BAKERY = "<p>この水車で挽いた粉から作ったクッキーは、売店で一袋から買うことができます。</p>"


def read(box, title="水車"):
    story = "".join(f"<p>{STORY}{number}。</p>" for number in range(5))
    body = f"{NAVIGATION}<article><h1>{title}</h1>{story}<div>{box}</div></article>"
    return extract(page(body, title), format="text").content.partition("4。")[2]


@pytest.mark.parametrize(
    "box",
    [
        f"{OFFER}<form><input type=email><button>登録</button></form>",
        f"{NOTICE}<button>OK</button>",
    ],
)
def test_a_prompt_is_dropped(box):
    assert read(box) == ""


def test_a_page_may_speak_of_cookies_beside_a_button():
    assert "売店" in read(f"{BAKERY}<button>買う</button>")
    assert "利便性" in read(f"{NOTICE}<button>設定</button>", title="クッキーについて")
