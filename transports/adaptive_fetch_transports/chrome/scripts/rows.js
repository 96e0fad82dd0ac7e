// A list that keeps only the rows in view, read a screen at a time. A part of read.js; see ../parts.py.
({top, upFrom, everywhere, isInMain}, isPaged) => {
  const LEAST_ROWS = 5, MOST_ROWS = 2000, MOST_LISTS = 20;
  const ASIDE = "aside, nav, dialog, [role=dialog], [role=listbox], [role=tree], [role=menu]";
  const bottom = (row) => row.getBoundingClientRect().bottom;
  const scrolls = (box) => box.scrollHeight > box.clientHeight + 20 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const isABar = (box) => box.offsetWidth <= 40;
  const listIn = (box) => [...box.querySelectorAll("div, tbody, ul, ol")]
    .filter((each) => each.childElementCount >= LEAST_ROWS && each.childElementCount < MOST_ROWS && /\p{L}/u.test(each.textContent)
      && ![...each.childNodes].some((node) => node.data?.trim() && node.nodeType === Node.TEXT_NODE))
    .sort((one, other) => other.childElementCount - one.childElementCount)[0];

  // ---- Each of these finds a `list` and the `box` that scrolls it

  // scrolling.js has seen its rows give way to others.
  const seen = () => {
    const [[list], [box]] = ["[data-recycled-rows]", "[data-recycles]"].map(everywhere);
    return list && box ? [{list, box}] : [];
  };

  // A grid that says how many rows it has. One that is drawn on a canvas has its scroller beside it.
  const declared = (grid) => {
    const rows = grid.querySelectorAll("tr, [role=row]"), count = Number(grid.ariaRowCount);
    if (!(rows.length >= LEAST_ROWS && count > rows.length + 1) || isPaged(grid)) return [];
    const box = upFrom(grid, 6).flatMap((each) => [each, ...each.querySelectorAll("div")]).find(scrolls);
    const list = listIn(grid);
    return list && box ? {list, box, count: count - (rows.length - list.childElementCount)} : [];
  };

  // A filler makes its box as tall as all the rows would be. An editor has it in a bar of its own at its side.
  const filled = (box) => {
    if (!box?.parentElement || box === document.scrollingElement) return [];
    const around = isABar(box) ? box.parentElement : box, list = listIn(around);
    if (!list || (isABar(box) && [...around.querySelectorAll("div")].some((each) => each !== box && scrolls(each)))) return [];
    const rows = [...list.children].filter((row) => row.textContent.trim());
    const extent = Math.max(...rows.map(bottom)) - Math.min(...rows.map(top));
    const isAll = list.textContent.length > around.textContent.length * 0.8;
    return isABar(box) || (isAll && extent > box.clientHeight * 0.9 && extent < box.scrollHeight * 0.8) ? {list, box} : [];
  };

  // An editor draws its own scroll bar, so no scroll reaches it. Its rows end where they are clipped,
  // in a box that is as tall as all of them would be.
  const hasUnreachedRows = (element) => {
    const height = parseFloat(element.style.height);
    if (!(height > 1000 && height < 1e6) || element.querySelectorAll("div").length < LEAST_ROWS) return false;
    const clip = upFrom(element.parentElement, 2)
      .find((each) => each.clientHeight < height / 2 && /hidden|clip/.test(getComputedStyle(each).overflowY));
    const rows = element.childElementCount === 1 ? element.firstElementChild : element;
    const end = rows.lastElementChild?.getBoundingClientRect().bottom;
    return !!clip && !!rows.textContent.trim() && end >= bottom(clip) - 1 && end < top(element) + height / 2;
  };

  // ---- Reading one

  // The place of each text that only one row has.
  const places = (texts) => new Map([...Map.groupBy(texts.keys(), (at) => texts[at])]
    .filter(([text, found]) => text.trim() && found.length === 1).map(([text, [at]]) => [text, at]));

  const partOf = ({list, box, count}) => {
    let inView = [], read = 0, isSure = true;
    return {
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
        const moved = moves[moves.length >> 1], old = new Set(shared.length ? shared.map(([text]) => text) : before);
        const fresh = rows.filter((row, at) => !old.has(inView[at]) && before[at + moved] !== inView[at]);
        isSure &&= !before.length || shared.length > 0;
        read += fresh.length;
        return fresh;
      },
      // A wide grid keeps only the columns in view too.
      isWhole: () => isSure && list.isConnected && !(read < count) && (isABar(box) || box.scrollWidth <= box.clientWidth + 20),
    };
  };

  const sized = everywhere(":is(div, li, tr, td)[style*=height], div[style*=padding-bottom]");
  const fillers = sized.filter((each) => each.offsetHeight > 400).slice(0, MOST_LISTS);
  const boxes = new Set(fillers.map((each) => upFrom(each.parentElement, 4).find(scrolls)));
  const unseen = [...everywhere("[aria-rowcount]").slice(0, MOST_LISTS).flatMap(declared), ...[...boxes].flatMap(filled)]
    .filter(({list, box}) => isInMain(box) && !list.closest(ASIDE));
  const [first, ...others] = [...seen(), ...unseen];
  const isAnother = ({list}) => !first.box.contains(list) && list !== first.list;
  return {parts: first ? [partOf(first)] : [], isCutShort: others.some(isAnother) || sized.some(hasUnreachedRows)};
}
