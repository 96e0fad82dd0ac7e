// Tabs and accordions whose text a script makes only when they are opened. A part of read.js.
//
// Only a control that declares itself as one of these, a tab that tabs.js has found, a question or
// "Read more" is clicked. See ../parts.py.
({LEAVES, main, isShown, upFrom, everywhere, withHosts, isInMain, isAnOffer, address, press}, unmadeTabs) => {
  const CLOSED = "[role=tab][aria-selected=false], :is(button, [role=button])[aria-expanded=false],"
    + " details:not([open]) > summary:only-child";
  const BUTTON = "button, [role=button]", MORE = /^[\s.…]*((read|see|show) more|expand)\W*$/i;
  const NO_TEXT = "nav, body > header, footer, aside, form, dialog, [role=dialog], [role=navigation], [role=banner],"
    + " [role=toolbar], [role=menu], [role=listbox], [role=combobox], [aria-modal=true],"
    + " :not(html, body):is([class*=consent i], [id*=consent i], [class*=cookie i], [id*=cookie i])";
  const CONSENTS = /^\W*(i )?(accept|agree|allow|consent)/i, CONSENT_BOX = /consent|cookie/;
  const ACTS = "[aria-haspopup]:not([aria-haspopup=false]), :disabled, [aria-disabled=true], [form]";
  const COMMENTS = "[id*=comment i], [class*=comment i]";
  const HEAD = "h1, h2, h3, h4, h5, h6, dt";
  const LEAST_QUESTION = 15, WIDE = 400;

  const hasContent = (element) => !!(element?.textContent.trim() || element?.querySelector("img"));
  const controlled = (control) => control.getRootNode().getElementById(control.getAttribute("aria-controls"));

  // A button's own click follows no link in it, but such a link is mostly what the button is for.
  const leadsAway = (control) => [...control.querySelectorAll(LEAVES)]
    .some((link) => !(control.localName === "button" && link.getAttribute("href").startsWith("#")));

  const isInTheText = (control) => isInMain(control) && withHosts(control).every((element) =>
    !element.closest(`${NO_TEXT}, ${LEAVES}`) && !CONSENT_BOX.test(element.localName)
    && !upFrom(element, 8).some((each) => each !== main && isInMain(each) && each.matches(COMMENTS)));
  const mayBeClicked = (control) => {
    const label = control.textContent.trim();
    return control instanceof HTMLElement && /\p{L}/u.test(label) && !isAnOffer(label) && !CONSENTS.test(label) && !control.matches(ACTS)
      && isInTheText(control) && !leadsAway(control) && isShown(control);
  };

  const shownPanel = (row) => [...upFrom(row.parentElement, 5), ...(row.getRootNode().host ? [row.getRootNode()] : [])]
    .flatMap((box) => [...box.querySelectorAll("[role=tabpanel]")])
    .find((each) => row.compareDocumentPosition(each) === Node.DOCUMENT_POSITION_FOLLOWING
      && each.checkVisibility() && hasContent(each));

  // Each of these three says where a control's text belongs, and how to find it once it is open.
  const asTab = (tab) => {
    const row = tab.closest("[role=tablist]"), chosen = row?.querySelector("[aria-selected=true]");
    const shown = chosen && shownPanel(row);
    if (!shown) return null;
    const others = controlled(tab) ? [controlled(tab)] : [...shown.parentNode.children].filter((each) => each.role === "tabpanel");
    if (others.some((each) => each !== shown && hasContent(each))) return null;
    const first = shown.textContent;
    const side = chosen.compareDocumentPosition(tab) & Node.DOCUMENT_POSITION_FOLLOWING ? "after" : "before";
    return {anchor: shown, side, opened: () => [shownPanel(row)].filter((each) => each && each.textContent !== first)};
  };

  const asFold = (control) => {
    const anchor = upFrom(control, 3).find((each) => each.matches(HEAD)) ?? control;
    const isSummary = control.matches("details > summary");
    const isFold = isSummary || anchor !== control || controlled(control) || wordy.has(kindOf(control))
      || /accordion|expansion/i.test(kindOf(control));
    const heads = isSummary ? [control]
      : upFrom(anchor, 3).filter((each) => each.innerText?.trim().length <= anchor.innerText?.trim().length + 2);
    const followers = () => heads.map((each) => each.nextElementSibling);
    const isFilled = isSummary ? control.parentElement.textContent.trim() !== control.textContent.trim()
      : hasContent(controlled(control));
    if (!isFold || isFilled) return null;
    const filled = new Set(followers().filter(hasContent));
    if ([...filled].some((each) => !each.checkVisibility())) return null;  // The reader has that.
    const opened = () => isSummary ? [...control.parentElement.childNodes].filter((each) => each !== control)
      : [controlled(control), ...followers()].filter((each) => hasContent(each) && !filled.has(each) && isInFlow(each)).slice(0, 1);
    return {anchor, side: "after", opened};
  };
  const isInFlow = (panel) => !panel.matches(NO_TEXT) && !/absolute|fixed/.test(getComputedStyle(panel).position);

  // A text that a script has cut short. On the card of another page, the button would lead there.
  const isMore = (control) => control.childElementCount < 4 && MORE.test(control.textContent);
  const asExcerpt = (control) => {
    const textOf = (box) => box.textContent.replace(control.textContent, "").trim();
    const anchor = upFrom(control.parentElement, 2).find(textOf), shown = anchor && textOf(anchor);
    if (!/(…|\.\.\.)$/.test(shown) || anchor === main || anchor.querySelector("h1")) return null;
    if (anchor.parentElement?.querySelector(":is(h2, h3, h4) a[href], a[href] :is(h2, h3, h4)")) return null;
    return {anchor, side: "instead", opened: () => anchor.isConnected && textOf(anchor).length > shown.length ? [anchor] : []};
  };

  // An accordion that declares nothing: each question is a wide line that can be pressed, alone in its box.
  const questions = () => {
    const path = "//body//text()[contains(., '?') and string-length() < 200]";
    const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const texts = Array.from({length: Math.min(found.snapshotLength, 500)}, (_, at) => found.snapshotItem(at));
    return texts.flatMap(({data, parentElement}) => {
      if (!data.trim().endsWith("?") || parentElement.closest("[aria-expanded], summary, label")) return [];
      const isAlone = (box) => box.textContent.trim().length <= data.trim().length + 2;
      const control = upFrom(parentElement, 4).filter(isAlone)
        .find((each) => each.matches(BUTTON) || (getComputedStyle(each).cursor === "pointer" && each.offsetWidth > WIDE));
      return control?.offsetWidth > WIDE && isAlone(control.parentElement) ? control : [];
    });
  };

  const toBeOpened = (control, panel) => {
    // An accordion may note its own name in the address's fragment.
    const place = control.hasAttribute("aria-expanded") ? () => location.pathname : address, page = place();
    let earlier = [];  // The last tab's text may still show for a moment.
    const open = () => {
      if (place() !== page || !control.isConnected) return false;
      earlier = panel.opened().map((each) => each.textContent);
      press(control);
      return true;
    };
    const opened = () => place() === page ? panel.opened().filter((each) => !earlier.includes(each.textContent)) : [];
    return {...panel, control, open, opened};
  };

  const kindOf = (control) => upFrom(control, 2).map((each) => `${each.localName}.${each.className}`).join();
  // Not every title in such a series is a question.
  const withFellows = (series) => {
    const kind = kindOf(series[0]);
    return series.concat([...document.getElementsByClassName(series[0].className)].filter((each) => kindOf(each) === kind));
  };
  const asked = new Set([...Map.groupBy(questions(), kindOf).values()].filter((series) => series.length > 1).flatMap(withFellows));
  const declared = everywhere(`${CLOSED}, ${BUTTON}`).filter((each) => each.matches(CLOSED) || isMore(each));
  const controls = [...new Set([...declared, ...unmadeTabs.keys(), ...asked])].slice(0, 500).filter(mayBeClicked);
  // A short label is a tool's, such as "Share", unless it is in a series with longer ones.
  const wordy = new Set(controls.filter((each) => each.textContent.length >= LEAST_QUESTION).map(kindOf));
  return controls.flatMap((control) => {
    const panel = unmadeTabs.get(control) ?? (control.getAttribute("role") === "tab" ? asTab(control)
      : isMore(control) && asExcerpt(control) || (control.matches(CLOSED) || asked.has(control)) && asFold(control));
    return panel ? toBeOpened(control, panel) : [];
  });
}
