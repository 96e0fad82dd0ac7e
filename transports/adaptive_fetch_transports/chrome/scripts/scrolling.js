// Scrolls a page as a reader would, so that it loads the rest. A part of watch.js.
({now, later, nextFrame, fading, veiled, panes, hasWords, FAINT, changes, noteProgress}) => {
  const SCROLL_STEPS = 30, LATE_FRAME = 2000;
  const {Promise, Set, Map, Event} = window;  // Pages replace these, so keep Chrome's own.

  const elementsIn = (root) => [...root.querySelectorAll("*")]
    .flatMap((element) => element.shadowRoot ? [element, ...elementsIn(element.shadowRoot)] : element);

  const overflows = (element) => element.scrollHeight > element.clientHeight + 1;
  // Larger than any sidebar or menu.
  const isMainPane = (pane) => overflows(pane) && /auto|scroll/.test(getComputedStyle(pane).overflowY)
    && pane.clientWidth > innerWidth / 2 && pane.clientHeight > innerHeight / 3;

  // The page itself, or in an application its largest pane.
  const scroller = () => {
    let best = document.scrollingElement, area = innerWidth * innerHeight / 20;
    if (!best || overflows(best)) return best;
    for (const element of elementsIn(document.documentElement)) {
      const size = element.clientWidth * element.clientHeight;
      if (size > area && overflows(element) && /auto|scroll/.test(getComputedStyle(element).overflowY)) {
        [best, area] = [element, size];
      }
    }
    return best;
  };

  const textsIn = (root) => {
    const found = new Map(), walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      // A template may leave a line in pieces, of which only a number differs from row to row.
      if (hasWords(node)) found.set(node.wholeText, node);
    }
    return found;
  };

  // For rows.js. The first and the last of the new texts may be a counter's or a footer's.
  const markRows = (box, texts, old) => {
    const fresh = [...texts].filter(([text]) => !old.has(text)).map(([, node]) => node);
    const [early, late] = [0.25, 0.75].map((share) => fresh[Math.floor(fresh.length * share)]);
    let list = early?.parentElement;
    while (list && !list.contains(late)) list = list.parentElement;
    if (fresh.length < 5 || !list) return;
    list.setAttribute("data-recycled-rows", "");
    box.setAttribute("data-recycles", "");
  };

  // Goes down a screen at a time. Answers "end", "more", or "recycled" where rows gave way to others.
  const goDown = async (box) => {
    // A page hears of a scroll only in a frame, which a busy machine may be late to draw.
    const patience = now() + LATE_FRAME;
    const frame = () => new Promise((resolve) => {
      nextFrame(() => later(resolve));
      later(resolve, Math.max(250, patience - now()));
    });
    const height = box.scrollHeight;
    const atEnd = () => box.scrollTop + box.clientHeight >= height - 1;
    // A smaller window could have scrolled it.
    if (atEnd()) document.dispatchEvent(new Event("scroll", {bubbles: true}));
    const before = changes(), had = atEnd() ? [] : [...textsIn(box).keys()];
    const passed = new Set();
    let steps = 0;
    for (let from = -1; steps < SCROLL_STEPS && !atEnd() && box.scrollTop > from; steps++) {
      from = box.scrollTop;
      box.scrollBy({top: Math.min(box.clientHeight, innerHeight), behavior: "instant"});
      await frame();
      for (const element of document.querySelectorAll("[style*=opacity]")) if (element.style.opacity > FAINT) passed.add(element);
      for (const element of veiled) {
        if (element.checkVisibility({visibilityProperty: true}) && veiled.delete(element)) {
          element.setAttribute("data-shows-in-view", "unveiled");
        }
      }
    }
    if (steps) noteProgress();
    // Text whose opacity follows the scroll shows only in passing.
    for (const element of passed) if (parseFloat(element.style.opacity) <= FAINT) fading.add(element);
    // These showed as they passed, and may have faded again. See showing.js.
    if (steps) for (const element of fading) element.toggleAttribute("data-shows-in-view", true);
    if (changes() !== before) {
      const left = textsIn(box), lost = had.filter((text) => !left.has(text));
      if (lost.length >= 5 && lost.length > had.length / 4) {
        markRows(box, left, new Set(had));
        return "recycled";
      }
    }
    return steps === SCROLL_STEPS ? "more" : "end";
  };

  return async () => {
    const box = scroller();
    if (!box) return null;
    const moved = await goDown(box);
    // A page that scrolls may still keep its content in a pane, which listens by itself.
    const pane = moved === "end" && [...panes].find((each) => each !== box && isMainPane(each));
    return pane ? goDown(pane) : moved;
  };
}
