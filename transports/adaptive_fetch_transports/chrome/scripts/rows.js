// A list that keeps only the rows in view, read a screen at a time. A part of read.js.
//
// scrolling.js has marked the list and the box that scrolls, unless that is a bar by itself. See ../parts.py.
() => {
  const top = (row) => row.getBoundingClientRect().top;
  const sized = [...document.querySelectorAll("div[style*=height]")];
  const scrolls = (box) => box.scrollHeight > box.clientHeight + 20 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  let inView = [], isSure = true;

  // An editor may scroll by an empty box at its side, which is as tall inside as all its rows would be.
  const besideABar = (filler) => {
    const box = filler.parentElement, editor = box.parentElement;
    if (filler.firstElementChild || box.offsetWidth > 40 || !editor || !scrolls(box)) return [];
    const others = [...editor.querySelectorAll("div")].filter((each) => each !== box);
    const [list] = others.filter((each) => each.childElementCount >= 5 && /\p{L}/u.test(each.textContent))
      .sort((one, other) => other.childElementCount - one.childElementCount);
    return list && !others.some(scrolls) && !editor.closest("aside, nav, dialog") ? {list, box} : [];
  };
  const marked = {list: document.querySelector("[data-recycled-rows]"), box: document.querySelector("[data-recycles]")};
  const [{list, box} = {}, ...unread] = (marked.list && marked.box ? [marked] : []).concat(sized.flatMap(besideABar));

  // The place of each text that only one row has.
  const places = (texts) => new Map([...Map.groupBy(texts.keys(), (at) => texts[at])]
    .filter(([text, found]) => text.trim() && found.length === 1).map(([text, [at]]) => [text, at]));

  // An editor draws its own scroll bar, so no scroll reaches it. Its rows end where they are clipped,
  // in a box that is as tall as all of them would be.
  const hasUnreachedRows = (element) => {
    const height = parseFloat(element.style.height);
    if (!(height > 1000 && height < 1e6) || element.querySelectorAll("div").length < 5) return false;
    const clip = [element.parentElement, element.parentElement?.parentElement]
      .find((each) => each && each.clientHeight < height / 2 && /hidden|clip/.test(getComputedStyle(each).overflowY));
    const rows = element.childElementCount === 1 ? element.firstElementChild : element;
    const end = rows.lastElementChild?.getBoundingClientRect().bottom;
    return !!clip && !!rows.textContent.trim() && end >= clip.getBoundingClientRect().bottom - 1 && end < top(element) + height / 2;
  };

  const part = list && box && {
    anchor: list, side: "inside",
    // Answers whether there was any further to go. The first call goes back to the start.
    async open(isFirst) {
      const from = box.scrollTop, screen = Math.min(box.clientHeight, innerHeight);
      // An editor may take the first scroll for its own, and ignore it.
      for (const place of isFirst ? [1, 0] : [from + screen * 0.8]) {
        box.scrollTo({top: place, behavior: "instant"});
        await new Promise((resolve) => { requestAnimationFrame(() => setTimeout(resolve)); setTimeout(resolve, 500); });
      }
      return isFirst || box.scrollTop > from;
    },
    opened() {
      const rows = [...list.children].sort((one, other) => top(one) - top(other)), before = inView;
      inView = rows.map((row) => row.textContent);
      // Rows may read alike, so those that do not tell how far the list has moved. With none, it may have a gap.
      const was = places(before), shared = [...places(inView)].filter(([text]) => was.has(text));
      const moves = shared.map(([text, at]) => was.get(text) - at).sort((one, other) => one - other);
      const moved = moves[moves.length >> 1], seen = new Set(shared.length ? shared.map(([text]) => text) : before);
      isSure &&= !before.length || shared.length > 0;
      return rows.filter((row, at) => !seen.has(inView[at]) && before[at + moved] !== inView[at]);
    },
    // A wide grid keeps only the columns in view too.
    isWhole: () => isSure && list.isConnected && (box !== marked.box || box.scrollWidth <= box.clientWidth + 20),
  };
  return {parts: part ? [part] : [], isCutShort: unread.length > 0 || sized.some(hasUnreachedRows)};
}
