// Tables that a script splits into pages, which have no address of their own. A part of read.js.
//
// Their "Next" is clicked until it ends, and the rows are set below the first page's. See ../parts.py.
({LEAVES, isShown, top, everywhere, withHosts, isInMain, isAnOffer, address, press}) => {
  const TABLE = "table, [role=grid], [role=treegrid], [role=table]", ROW = "tr, [role=row]";
  const CELL = "td, [role=cell], [role=gridcell]", PRESSED = "button, a, [role=button], li";
  const ASIDE = "aside, nav, footer, dialog, [role=dialog]";
  const NEXT = /^(go to )?next( page)?\W*$|^(weiter|nächste( seite)?|(page )?suivante?|siguiente|próxim[ao]|далее|下一页|次へ|다음)[\s›»>→]*$|^[›»>→]$/i;
  const NAMED_NEXT = /(^|[\s_-])next([\s_-]|$)/i, NAMED_PAGER = /pagina|pag(er|ing)|\bpage\b/i;
  const COUNT = /\d\s*(?:-|–|to)\s*[\d,]+\s+of\s+(\d[\d,]*)/;  // As in "1–10 of 37".
  const OWN_WORDS = /\w+_\w+|showing|rows?|entries|results|records|items|per|pages?|size|total|go|to|of|first|prev(ious)?|next|last/gi;
  const LEAST_ROWS = 2, MOST_TABLES = 20, NEAR = 300;

  const textOf = (rows) => rows.map((row) => row.textContent).join();
  const outermost = (box, kind) => [...box.querySelectorAll(kind)].filter((each) => {
    const outer = each.parentElement?.closest(kind);
    return !outer || !box.contains(outer) || outer === box;
  });
  const isData = (row) => !row.closest("thead, tfoot") && row.querySelector(CELL) && row.textContent.trim();
  const rowsOf = (table) => outermost(table, ROW).filter((row) => isData(row) && isShown(row));
  const headOf = (table) => table.querySelector("thead th, [role=columnheader]")?.textContent;
  const tablesIn = (box) => [box.matches?.(TABLE) ? box : outermost(box, TABLE)].flat().filter((each) => each.querySelector(CELL));

  // The boxes after a table's rows, as far as the next heading, table or text.
  const boxesAfter = (last) => {
    const boxes = [];
    let room = NEAR;
    for (let above = last; above && !above.matches("main, article, body"); above = above.parentElement) {
      for (let box = above.nextElementSibling; box; box = box.nextElementSibling) {
        if (!isShown(box)) continue;
        if (box.matches("h1, h2, h3, h4") || (room -= box.innerText?.length ?? 0) < 0 || tablesIn(box).length) return boxes;
        boxes.push(box);
      }
    }
    return boxes;
  };

  const withParent = (control, name) => [control, control.parentElement].map((each) => each?.getAttribute(name) ?? "");
  const labelsOf = (control) => [control.textContent, ...withParent(control, "aria-label"), ...withParent(control, "title")];
  const isNext = (control) => labelsOf(control).some((label) => NEXT.test(label.trim()))
    || (!/\p{L}{3} \p{L}/u.test(control.textContent) && withParent(control, "class").some((name) => NAMED_NEXT.test(name)));
  const isDeaf = (element) => !!element && getComputedStyle(element).pointerEvents === "none";
  const isOff = (control) => control.closest(":disabled, [aria-disabled=true]") || (isDeaf(control) && !isDeaf(document.body))
    || withParent(control, "class").some((name) => /(^|[\s_-])disabled(\s|$)/.test(name));
  const staysHere = (control) => !(control.form && control.type === "submit")
    && (!control.closest(LEAVES) || /^javascript:\s*(void\W*0\W*|;)?$/.test(control.getAttribute("href")));

  // The control for the page after this one. A calendar or a form's step has a "Next" too, but no pages.
  const nextIn = (boxes, page) => {
    const controls = boxes.flatMap((box) => [box, ...box.querySelectorAll(PRESSED)])
      .filter((each) => each instanceof HTMLElement && each.matches(PRESSED) && !each.querySelector(PRESSED) && isShown(each));
    const numbered = (number) => controls.find((each) => each.textContent.trim() === String(number));
    const next = controls.find(isNext) ?? (numbered(page) && numbered(page + 1));
    if (!next || isOff(next) || !staysHere(next) || isAnOffer(next.textContent)) return null;
    const names = [...labelsOf(next), ...withParent(next, "class"), next.parentElement?.parentElement?.className, ...boxes.map((box) => box.innerText)];
    const isNamed = names.some((name) => NAMED_PAGER.test(name) || COUNT.test(name));
    const isAtStart = controls.some((each) => /^\W*prev(ious)?$/i.test(each.textContent.trim()) && isOff(each));
    return page > 1 || isNamed || (isNext(next) && (isAtStart || (numbered(1) && numbered(2)))) ? next : null;
  };

  // The largest box around a control that says nothing else. "1–10 of 37" would not hold of all the rows.
  const barOf = (control, row) => {
    const {parentElement: box} = control;
    return !box || box.contains(row) || box.matches(ROW) || /\p{L}/u.test(box.innerText.replace(OWN_WORDS, "")) ? control : barOf(box, row);
  };

  // What lies over a row, such as a dialog that asks for a login.
  const coverOf = (row) => {
    row.scrollIntoView({block: "center", behavior: "instant"});
    const {left, right, top, bottom} = row.getBoundingClientRect();
    const hit = row.getRootNode().elementFromPoint((Math.max(left, 0) + Math.min(right, innerWidth)) / 2, (top + bottom) / 2);
    return hit && !row.closest(TABLE).contains(hit) && !hit.contains(row) ? hit : null;
  };
  const asksAboutCookies = () => everywhere("dialog, [role=dialog], [class*=cookie i], [id*=cookie i], [class*=consent i]")
    .some((each) => isShown(each) && !each.matches("html, body, a") && /cookie/i.test(each.textContent));

  const pagerOf = (table) => {
    const first = rowsOf(table), after = first.length < LEAST_ROWS ? [] : boxesAfter(first.at(-1));
    const control = nextIn(after, 1);
    if (!control || withHosts(table).some((each) => each.closest(ASIDE)) || table.querySelector(ROW).closest(LEAVES)) return [];
    // A script may make both the table and its pager anew, so they are found again from what holds them.
    let holder = table.parentNode;
    while (!holder.contains(control)) holder = holder.parentNode;
    const place = tablesIn(holder).indexOf(table), head = headOf(table);
    const rows = () => tablesIn(holder).slice(place, place + 1).filter((each) => headOf(each) === head).flatMap(rowsOf);
    const stated = Number(COUNT.exec(after.map((box) => box.innerText).join(" "))?.[1].replaceAll(",", ""));
    const home = address(), firstText = textOf(first);
    let page = 1, count = first.length, isAtEnd = false, earlier, notice;
    return {
      table, anchor: first.at(-1), side: "after", bar: barOf(control, first[0]),
      // Answers whether there was a further page.
      open() {
        const shown = rows();
        if (!shown.length) return false;
        if (page === 1) notice = coverOf(shown.at(-1));
        if (notice && !asksAboutCookies()) return false;
        const next = !(count >= stated) && nextIn(boxesAfter(shown.at(-1)), page++);
        earlier = new Map(shown.map((row) => [row, row.textContent]));
        isAtEnd = !next || shown.length < first.length;
        if (next) press(next);
        return !!next;
      },
      // Rows of the last page may still be fading out.
      opened() {
        const shown = address() === home ? rows().filter((row) => earlier.get(row) !== row.textContent) : [];
        if (!shown.length || textOf(shown) === [...earlier.values()].join()) return [];
        if (![null, notice].includes(coverOf(shown.at(-1)))) return [];
        if ((isAtEnd = textOf(rows()) === firstText)) return [];  // It has gone round.
        count += shown.length;
        return shown.sort((one, other) => top(one) - top(other));
      },
      // A "Next" that leads to another address is a link like any other.
      isWhole: () => (isAtEnd && !(count < stated)) || (count === first.length && address() !== home),
    };
  };

  const tables = everywhere(TABLE).filter((each) => !each.parentElement?.closest(TABLE) && isInMain(each));
  return tables.slice(0, MOST_TABLES).flatMap(pagerOf);
}
