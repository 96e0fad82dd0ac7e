// Tables that only a layout makes: by `display: table`, or of short values set in columns.
// A part of read.js, which passes them on as ARIA roles.
() => {
  const LEAST_ROWS = 3, LONGEST_VALUE = 80, MOST_CELLS = 5000;
  const ROLES = {"table-row": "row", "table-cell": "cell"};
  const roles = new Map(), rowEnds = new Map();

  const isAValue = (cell) => /^(div|span|p)$/.test(cell.localName) && cell.textContent.length <= LONGEST_VALUE
    && !cell.querySelector("img, button, div, p") && !cell.hasAttribute("role");
  const hasFigure = (cell) => /\d/.test(cell.textContent);
  // Cards and menus stand in columns too, but have no column of figures under a word.
  const holdsData = ([head, ...rows]) => rows.length >= LEAST_ROWS - 1 && head.length > 1
    && [head, ...rows].every((row) => row.length === head.length && row.every(isAValue))
    && head.some((cell, at) => cell.textContent.trim() && !hasFigure(cell) && rows.every((row) => hasFigure(row[at])))
    && rows.every((row) => row.every((cell, at) => isBelow(cell, head[at]) && (!at || isBeside(cell, row[at - 1]))));
  const isBelow = (cell, head) => cell.offsetTop > head.offsetTop
    && Math.abs(cell.offsetLeft - head.offsetLeft) < head.offsetWidth / 2;
  const isBeside = (cell, before) => cell.offsetLeft !== before.offsetLeft;

  // Its rows are its children, or in one flat grid each run of as many children as it has columns.
  const isSetInColumns = (box, style) => {
    const children = [...box.children], width = style.display === "grid" ? style.gridTemplateColumns.split(" ").length : 1;
    const rows = width > 1
      ? Array.from({length: Math.ceil(children.length / width)}, (_, at) => children.slice(at * width, (at + 1) * width))
      : children.map((row) => [...row.children]);
    if (!holdsData(rows)) return false;
    for (const row of rows) {
      for (const cell of row) roles.set(cell, row === rows[0] ? "columnheader" : "cell");
      if (width > 1) rowEnds.set(row[0], ['<div role="row">', ""]).set(row.at(-1), ["", "</div>"]);
      else roles.set(row[0].parentElement, "row");
    }
    return true;
  };

  const roleOf = (element, name, style) => {
    if (roles.has(element) || name !== "div") return roles.get(element);
    const count = element.childElementCount, first = element.firstElementChild;
    // A table with cells but no rows is a page's columns.
    if (style.display === "table") return first && /^table-(row|.*-group)$/.test(getComputedStyle(first).display) && "table";
    const mayBeOne = count >= LEAST_ROWS && count < MOST_CELLS && first.localName !== "p"
      && (style.display === "grid"
        || (first.childElementCount > 1 && first.childElementCount === first.nextElementSibling.childElementCount));
    return ROLES[style.display] ?? (mayBeOne && isSetInColumns(element, style) && "table");
  };

  return {roles, roleOf, rowEnds};
}
