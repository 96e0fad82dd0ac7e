// Marks where text belongs that is not in the page yet. A part of read.js; see ../parts.py.
//
// A part has an `anchor` and a `side`: "before", "after", "inside" or "instead" of that element.
(kinds, emit) => {
  const parts = Object.entries(kinds).flatMap(([kind, each]) => each.map((part, at) => [kind + at, part]));
  const anchors = new Set(parts.map(([, {anchor}]) => anchor));

  // A part's text will replace what `writeBetween` writes.
  const mark = (element, side, around, writeBetween = () => {}) => {
    const here = parts.filter(([, part]) => part.anchor === element && part.side === side);
    for (const [name, part] of here) {
      part.around = around;
      emit(`<!--${name}-->`);
      if (part === here.at(-1)[1]) writeBetween();
      emit(`<!--/${name}-->`);
    }
    if (!here.length) writeBetween();
  };

  const publish = (read) => {
    anchors.clear();  // A part's own text gets no marks.
    globalThis[Symbol.for("parts")] = Object.fromEntries(parts.map(([name, part]) => [name, {...part, read: () => read(part)}]));
  };

  return {isAnchor: (node) => anchors.has(node), mark, publish};
}
