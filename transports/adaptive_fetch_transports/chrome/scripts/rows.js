// A list that keeps only the rows in view, read a screen at a time. A part of read.js.
//
// scrolling.js has marked the list and the box that scrolls. See ../parts.py.
() => {
  const list = document.querySelector("[data-recycled-rows]"), box = document.querySelector("[data-recycles]");
  const top = (row) => row.getBoundingClientRect().top;
  let inView = new Set(), isSure = true;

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
      box.scrollTo({top: isFirst ? 0 : from + screen * 0.8, behavior: "instant"});
      await new Promise((resolve) => { requestAnimationFrame(() => setTimeout(resolve)); setTimeout(resolve, 500); });
      return isFirst || box.scrollTop > from;
    },
    opened() {
      const rows = [...list.children].sort((one, other) => top(one) - top(other)), before = inView;
      const texts = rows.map((row) => row.textContent).filter((text) => text.trim());
      inView = new Set(texts);
      // Rows are told apart by their text, and two screens with none in common may have a gap.
      isSure &&= inView.size === texts.length && (!before.size || texts.some((text) => before.has(text)));
      return rows.filter((row) => !before.has(row.textContent));
    },
    // A wide grid keeps only the columns in view too.
    isWhole: () => isSure && list.isConnected && box.scrollWidth <= box.clientWidth + 20,
  };
  return {part, isCutShort: [...document.querySelectorAll("div[style*=height]")].some(hasUnreachedRows)};
}
