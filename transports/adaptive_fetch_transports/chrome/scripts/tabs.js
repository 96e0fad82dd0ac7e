// Tabs that declare no panel, or have only a class to tell them by. A part of read.js, which passes
// them on as ARIA roles.
({LEAVES, isShown, isAnOffer}) => {
  const NAMED = /(^|[\s_-])tabs?([\s_-]|$)|Tabs?(?![a-z])/;
  const CHOSEN = /(?<![a-z]|not[_-])(active|selected|current)(?![a-z])/i;
  const LONGEST_LABEL = 60, MOST_TABS = 30, MOST_ROWS = 50;
  const roles = new Map(), unmade = new Map();

  const textOf = (element) => element.textContent.trim();
  const filledIn = (box) => [...box.children].filter((each) => each.localName !== "style" && textOf(each));
  const isALabel = (tab) => textOf(tab).length <= LONGEST_LABEL && isShown(tab) && !tab.closest(LEAVES) && !tab.querySelector(LEAVES);
  const isChosen = (tab) => tab.role === "tab" ? tab.ariaSelected === "true" : NAMED.test(tab.className) && CHOSEN.test(tab.className);

  // Each label may have a wrapper of its own.
  const rowOf = (chosen) => {
    const item = filledIn(chosen.parentElement).length > 1 ? chosen : chosen.parentElement, row = item.parentElement;
    const tabs = row ? filledIn(row).map((each) => item === chosen ? each : filledIn(each)[0]) : [];
    const isOne = tabs.length > 1 && tabs.length <= MOST_TABS && tabs.filter((each) => each && isChosen(each)).length === 1
      && tabs.every((each) => each?.localName === chosen.localName && each.role === chosen.role && isALabel(each));
    return isOne ? {row, tabs} : null;
  };

  // What follows the row, or a wrapper that holds nothing else.
  const boxesAfter = (row) => {
    for (let above = row; above?.parentElement && textOf(above) === textOf(row); above = above.parentElement) {
      const beside = filledIn(above.parentElement), after = beside.slice(beside.indexOf(above) + 1);
      if (after.length) return after;
    }
    return [];
  };

  // All of the panels, if they are in the page: side by side, and one of them shown.
  const panelsIn = (boxes, count) => {
    if (boxes.length === count && boxes.filter(isShown).length === 1) return boxes;
    const inner = boxes.length && textOf(boxes[0]) ? filledIn(boxes[0]) : [];
    return inner.length === 1 || inner.length === count ? panelsIn(inner, count) : null;
  };

  // A panel that was opened before may still be there, hidden, beside the one that shows.
  const shownIn = (box) => {
    const inner = filledIn(box), shown = inner.filter(isShown);
    const isAWrapper = shown.length === 1 && shown[0].localName === "div" && ![...box.childNodes].some((each) => each.data?.trim());
    return isAWrapper ? shownIn(shown[0]) : box;
  };

  const adopt = (chosen) => {
    const {row, tabs} = rowOf(chosen) ?? {}, boxes = row ? boxesAfter(row) : [];
    if (!boxes.length || roles.has(row) || boxes.some((each) => each.role === "tabpanel" || each.querySelector("[role=tabpanel]"))) return;
    const made = panelsIn(boxes, tabs.length), [box] = boxes;
    if (!made && !(/^(div|section)$/.test(box.localName) && isShown(box))) return;
    roles.set(row, "tablist");
    for (const tab of tabs) roles.set(tab, "tab");
    // A tab that offers a subscription or a login reveals nothing.
    (made ?? [box]).forEach((panel, at) => (isShown(panel) || !isAnOffer(textOf(tabs[at]))) && roles.set(panel, "tabpanel"));
    if (made) return;
    const first = textOf(shownIn(box));
    const opened = () => {
      const panels = boxesAfter(row).filter(isShown).slice(0, 1).map(shownIn).filter((each) => textOf(each) !== first);
      for (const panel of panels) roles.set(panel, "tabpanel");
      return panels;
    };
    tabs.forEach((tab, at) => tab !== chosen && unmade.set(tab, {anchor: box, side: at < tabs.indexOf(chosen) ? "before" : "after", opened}));
  };

  const marked = document.querySelectorAll(
    "[role=tab][aria-selected=true], [class*=tab i]:is([class*=active i], [class*=selected i], [class*=current i])");
  [...marked].filter((each) => isChosen(each) && isALabel(each)).slice(0, MOST_ROWS).forEach(adopt);
  return {roles, unmade};
}
