// What a reader sees of a page, by Chrome's computed styles. A part of read.js.
(attribute, nameOf, {OVERLAY, controlBeside, isRevealable}) => {
  const covers = [], boxes = [];  // Gathered by `within`, as the page is written.

  // ---- What Chrome does not show

  const blurs = (filter) => parseFloat(/blur\(([\d.]+)/.exec(filter)?.[1]) >= 2;
  const finalFilter = (element, style) => element.getAnimations()
    .map((each) => each.effect.getKeyframes().at(-1)?.filter).findLast(Boolean) ?? style.filter;

  // Captions that take turns as a story is scrolled.
  const isOneOfASeries = (element) => element.className !== "" && !OVERLAY.test(attribute(element, "class"))
    && [element.previousElementSibling, element.nextElementSibling].some((it) => it?.className === element.className);
  // A closed dialog, toast or drawer. It is fixed, so no scrolling brings it into view.
  const isPutAway = (element, style, box) =>
    style.position === "fixed" && (style.opacity === "0" || box.left >= innerWidth || box.right <= 0)
    && box.width > 0 && !element.getAnimations().length
    && (box.width * box.height < innerWidth * innerHeight / 2  // A larger one may be a slide.
      || OVERLAY.test(attribute(element, "class")) || /dialog/.test(attribute(element, "role")));

  // Far beyond where any slide of a carousel waits.
  const FAR = 5000, FAINT = 0.02;
  const isFarAside = (element, style, box) => (box.right < -FAR / 2 || box.left > FAR) && !element.querySelector("p, div, img")
    && [style.left, style.marginLeft, style.transform.split(",")[4]].some((each) => Math.abs(parseFloat(each)) > FAR)
    && Math.abs(element.parentElement?.getBoundingClientRect().left) < innerWidth
    && !isOneOfASeries(element) && element.closest("main, article") !== null;

  // A lazy image has no size until it comes near the window, and nor has a box around it.
  const awaitsItsImage = (element, placed) => !placed && !element.textContent.trim()
    && (element.localName === "img" ? element : element.querySelector("img"))?.complete === false;

  const showsOnceLoaded = (element) => element.localName === "img" && (!element.complete || element.style.opacity !== "");

  const isHidden = (element, style, around) => {
    if (style.display === "none" || style.contentVisibility === "hidden") return true;
    if (style.display === "contents" || element === element.ownerDocument.body) return false;
    // What fades or slides in as it scrolls into view starts out transparent.
    const enters = element.hasAttribute("data-shows-in-view");
    const animated = enters || style.animationName !== "none" || parseFloat(style.transitionDuration) > 0;
    const moves = animated || style.transform !== "none" || style.translate !== "none";
    const isFaint = (style.opacity <= FAINT || style.filter === "opacity(0)") && !showsOnceLoaded(element);
    if (isFaint && !moves && !element.getAnimations().length) return true;
    // What comes into focus as it fades in is not withheld.
    const isFading = style.opacity <= FAINT || (enters && style.opacity < 1 && element.getAnimations().length > 0);
    if (!isFading && blurs(animated || blurs(style.filter) ? finalFilter(element, style) : style.filter)) return true;
    const box = element.getBoundingClientRect();
    if (!box.width && !box.height && around.revealed) return false;  // It has no layout yet.
    if (isPutAway(element, style, box) && !isOneOfASeries(element)) return true;
    if (!box.width && element.offsetWidth && !animated) return true;  // It is scaled to nothing.
    const placed = style.position === "absolute" || style.position === "fixed";
    if (!placed && box.height && box.top >= around.clippedBelow) return true;
    const clips = /hidden|clip/.test(style.overflow) && style.display !== "inline" && style.contentVisibility !== "auto";
    return (clips && (box.width <= 1 || box.height <= 1) && !awaitsItsImage(element, placed))
      || (placed && /^rect\(([01]px,? ?){4}\)/.test(style.clip))
      || (!enters && /^inset\((50|100)%/.test(style.clipPath)) || (!animated && /^circle\(0(px|%)/.test(style.clipPath))
      || (!animated && isFarAside(element, style, box))
      || parseFloat(style.textIndent) <= -999
      || (style.position !== "static" && box.width > 0 && (
        (style.direction === "ltr" && box.right + scrollX < -500 && parseFloat(style.left) < -500)
        || (box.bottom + scrollY < -500 && parseFloat(style.top) < -500)));
  };

  const channels = (colour) => colour.slice(4, -1).split(", ");
  const isAlike = (ink, paper) => !!paper && (ink === paper
    || (ink.startsWith("rgb(") && channels(ink).every((value, at) => Math.abs(value - channels(paper)[at]) < 6)));

  // It showed as it was scrolled past, or a script holds its animation back until it is.
  const showsInView = (element) => attribute(element, "data-shows-in-view") === "unveiled" || element.style?.animationName === "none";

  // A script may draw the scroll bar of a box that would otherwise cut its text off.
  const hasDrawnBar = (box) => [box.lastElementChild, box.lastElementChild?.previousElementSibling, box.nextElementSibling]
    .some((bar) => bar && /rail|scroll/i.test(attribute(bar, "class")) && !bar.textContent.trim() && bar.offsetWidth < 30);

  // Its one line or picture fits it, and only waits below its edge to slide in.
  const isAMask = ({childElementCount, firstElementChild: only, clientHeight, textContent}) => childElementCount === 1
    && only.offsetHeight <= clientHeight + 1 && only.scrollHeight <= clientHeight * 1.3 && only.textContent.trim() === textContent.trim();

  // What an element's children inherit.
  const within = (element, style, around, revealed) => {
    let {background, clippedBelow, foldedBelow} = around;
    // Behind a positioned box there may be a picture, so its background is unknown.
    if (style.position !== "static" || style.display === "grid") background = null;
    if (style.backgroundColor.startsWith("rgb(")) background = style.backgroundColor;
    else if (style.backgroundColor !== "rgba(0, 0, 0, 0)") background = null;
    if (style.backgroundImage !== "none" || style.boxShadow.includes("inset")) background = null;
    boxes.push([element, style]);
    if (style.overflowY !== "visible" || revealed) clippedBelow = Infinity;
    // A box as tall as the window is a page whose scrolling is locked, not a cut.
    if (/hidden|clip/.test(style.overflowY) && !revealed && element.clientHeight < innerHeight * 0.8
        && element.scrollHeight > element.clientHeight + 1 && element !== element.ownerDocument.body
        && style.contentVisibility !== "auto" && element.parentElement && !hasDrawnBar(element) && !isAMask(element)) {
      const {bottom} = element.getBoundingClientRect();
      if (controlBeside(element, () => true) || isRevealable(element)) foldedBelow = bottom;
      else clippedBelow = bottom;
    }
    const code = around.code || /^(pre|code|xmp|listing)$/.test(element.localName);
    const painted = around.painted || style.backgroundClip === "text" || style.mixBlendMode !== "normal"
      || element.localName === "svg";
    const outlined = parseFloat(style.webkitTextStrokeWidth) > 0 && style.webkitTextStrokeColor !== style.color;
    const unhidden = around.unhidden || (style.visibility !== "visible" && (revealed || showsInView(element)));
    const legible = (style.visibility === "visible" || unhidden) && parseFloat(style.fontSize) * (element.currentCSSZoom || 1) >= 2
      && (painted || outlined || !/^rgba\(.*, 0(\.0[012]\d*)?\)$/.test(style.webkitTextFillColor));
    return {
      background, clippedBelow, foldedBelow, painted, unhidden, legible, code,
      blends: isAlike(style.webkitTextFillColor, background) && !painted && !outlined && style.textShadow === "none",
      breaks: !code && /^(pre|break-spaces)/.test(style.whiteSpace),
      revealed: revealed || around.revealed, framed: around.framed, faded: style.opacity <= FAINT || unhidden || around.faded,
      masked: around.masked || style.clipPath !== "none" || style.maskImage !== "none",
      layer: noteCover(element, style) ?? around.layer,
    };
  };

  // ---- What lies behind text that has the colour of its ancestors' background

  const isFilled = (style) => style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
  const boxOf = (node) => {
    const range = node.ownerDocument.createRange();
    range.selectNode(node);
    return range.getBoundingClientRect();
  };

  // Each picture and filled box, with where it lies. A pseudo-element is taken to fill its element.
  const backdrops = () => boxes.flatMap(([element, style]) => {
    const layers = ["::before", "::after"].map((name) => getComputedStyle(element, name))
      .filter((each) => each.content !== "none" && /absolute|fixed/.test(each.position) && isFilled(each));
    const found = layers.map((each) => ({style: each, box: element.getBoundingClientRect()}));
    const isPicture = /^(img|video|canvas|svg|iframe|object|embed)$/.test(nameOf(element));
    if (isPicture || isFilled(style)) found.push({element, style, isPicture, box: element.getBoundingClientRect()});
    return found;
  });

  const standsOut = (node, colour, behind) => {
    const {left, right, top, bottom} = boxOf(node);
    return behind.some(({element, style, isPicture, box}) =>
      (style.position === "fixed" ? !(style.zIndex > 0) && box.height > innerHeight / 2 && box.width > innerWidth / 2
        : left < box.right - 2 && right > box.left + 2 && top < box.bottom - 2 && bottom > box.top + 2)
      && (isPicture || style.backgroundImage !== "none" || style.backgroundColor !== colour)
      && !element?.contains(node));
  };

  // ---- What something lies over
  //
  // A cookie notice covers an article just as a paywall does. Only the judge can tell them apart,
  // so it gets the page both with and without the covered text.

  const noteCover = (element, style) => {
    const fixed = style.position === "fixed";
    if (!fixed && style.position !== "absolute") return null;
    const alpha = Number(/^rgba\(.*, (.*)\)$|\/ (.*)\)$/.exec(style.backgroundColor)?.slice(1).join("") ?? 1);
    const opaque = alpha >= 0.9 || style.backgroundImage !== "none" || blurs(style.backdropFilter);
    if (style.zIndex < 0 || style.visibility !== "visible" || !(opaque || (fixed && alpha))) return null;
    let {left, right, top, bottom, width, height} = element.getBoundingClientRect();
    if (width < 200 || height < 50) return null;
    if (fixed) {  // Taken as it lies with the page at its top.
      const locked = [document.documentElement, document.body]
        .some((each) => each && /hidden|clip/.test(getComputedStyle(each).overflowY));
      const whole = opaque && height > innerHeight * 0.9;
      if (width < innerWidth / 2 || top >= innerHeight || !(locked || whole)) return null;
      // Through a scrim, the start of the page shows above the dialog.
      [top, bottom] = [(opaque ? top : innerHeight / 3) - scrollY, Infinity];
    }
    covers.push({element, left, right, top, bottom});
    return element;
  };

  const isCovered = (node, around) => {
    // At a wall, "Continue reading" leads to the offer and reveals nothing.
    if (around.faded || around.masked || around.revealed) return true;
    if (around.layer || around.framed || !(covers.length || around.foldedBelow)) return false;
    const {left, top, width} = boxOf(node);
    if (top >= around.foldedBelow) return true;
    return width > 0 && covers.some((cover) =>
      left >= cover.left - 1 && left < cover.right && top >= cover.top - 1 && top < cover.bottom);
  };

  return {isHidden, within, backdrops, standsOut, isCovered};
}
