// What can be told of a frame from the page around it. A part of read.js.
() => {
  // A sandbox hides a frame's document, so its source has to do.
  const sourceOf = (frame) => {
    try {
      const trusted = trustedTypes.createPolicy("adaptive-fetch", {createHTML: (html) => html});
      const {body} = new DOMParser().parseFromString(trusted.createHTML(frame.srcdoc), "text/html");
      for (const each of body.querySelectorAll("script, style, noscript")) each.remove();
      return body.innerHTML;
    } catch {
      return "";  // The page's policy lets nobody parse HTML.
    }
  };

  // Such a frame may be all that the page is for. See ladder/browser/frames.py.
  const fillsWindow = (frame) => {
    const {left, right, top, bottom} = frame.getBoundingClientRect();
    const width = Math.min(right, innerWidth) - Math.max(left, 0);
    const height = Math.min(bottom + scrollY, innerHeight) - Math.max(top + scrollY, 0);  // As at first.
    return width > 0 && width * height > innerWidth * innerHeight / 2;
  };

  // Until its page comes, even another origin's frame holds a blank document of ours.
  const isUnloaded = ({contentDocument: inner, src}) =>
    inner?.URL === "about:blank" && !inner.body?.firstChild && /^https?:/.test(src);

  // A widget's "Not Found" is neither the page's text nor its verdict.
  const isAnError = ({defaultView}) => defaultView?.performance.getEntriesByType("navigation")[0]?.responseStatus >= 400;

  return {sourceOf, fillsWindow, isUnloaded, isAnError};
}
