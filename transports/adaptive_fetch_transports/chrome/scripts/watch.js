// Runs before a page's own scripts, and keeps track of what may still change its text.
// Frames of the same origin report to the top one.
(pending, text, scrolling, noisePattern) => {
  const KEY = Symbol.for("adaptive-fetch");
  if (window !== top) {
    try { top[KEY].hook(window); } catch {}
    return;
  }

  const LONGEST_TIMER = 3500, BACKGROUND_WORK = 3500, LOAD_EVENT = 1500, WORKER_QUESTIONS = 3;
  const ANSWER_WITHIN = 100, FRAME = 17, BUSY = 2000;

  // Pages replace these, so keep Chrome's own.
  const {Promise, Proxy, Reflect: {apply, construct}} = window;
  const now = performance.now.bind(performance);
  const later = setTimeout.bind(window), nextFrame = requestAnimationFrame.bind(window);
  const whenIdle = scheduler.postTask.bind(scheduler);
  const wrap = (owner, name, call) => {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], {apply: call});
  };

  // `grewAt` is when text last grew. `progressAt` also counts a new request and a scroll.
  const progress = {growth: 0, changes: 0, letters: 0, grewAt: -Infinity, progressAt: 0};
  const hurried = new WeakSet(), fading = new Set(), veiled = new Set(), panes = new Set();
  let parsedAt = null, wantsLoad = false, scrolls = false, workers = 0, wake = () => {};

  const FAINT = 0.02;  // An opacity. Some animations start just above 0.
  const isAway = (element) => {
    const {opacity, transform, clipPath} = getComputedStyle(element);
    return opacity < FAINT || transform.startsWith("matrix(0, 0,") || /^inset.*100%/.test(clipPath);
  };
  // A box that is watched for coming into view may bring in its parts one by one. They are then most
  // of it, unlike a line that is hidden in an article.
  const awaitingEntrance = (box) => {
    const parts = [...box.querySelectorAll("[style*=opacity], [style*=transform], [style*=clip-path]")].filter(isAway);
    const isMost = parts.length && parts.reduce((sum, each) => sum + each.textContent.length, 0) > box.textContent.trim().length / 2;
    return [...(isAway(box) ? [box] : []), ...(isMost ? parts : [])];
  };

  const {followTimers, briefly, done, heard, setByNoise, awaitsWork, hasTimers} =
    pending({now, progress, wake: () => wake(), wrap, noisePattern, LONGEST_TIMER, FRAME});
  const {followDocument, followRoot, hasWords, hasClosedRoots, closedHosts} = text({now, progress, heard});

  // ---- Hooks

  const noteScrolling = (listener) => {
    scrolls = true;
    if (listener?.nodeType === 1) panes.add(listener);
  };

  const hook = (win) => {
    followTimers(win);

    // Work off the main thread, of which no timer or request tells.
    const promises = [
      [win.WebAssembly, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
      [win.Response.prototype, "json", "text", "arrayBuffer", "blob"],
      [win.Blob.prototype, "text", "arrayBuffer"],
      [win.SubtleCrypto?.prototype, "decrypt", "digest", "importKey", "deriveKey"],
      [win.CacheStorage?.prototype, "open", "match"],
      [win.Cache?.prototype, "match"],
      [win.Scheduler?.prototype, "postTask"],
    ];
    for (const [owner, ...names] of promises) {
      for (const name of names) {
        wrap(owner, name, (native, self, values) => {
          const result = apply(native, self, values);
          const work = briefly(BACKGROUND_WORK);
          return result.finally(() => done(work));
        });
      }
    }
    for (const [owner, name, ...ends] of [
      [win.IDBFactory.prototype, "open", "success", "error"],
      [win.IDBDatabase.prototype, "transaction", "complete", "abort"],
    ]) {
      wrap(owner, name, (native, self, values) => {
        const result = apply(native, self, values), work = briefly(BACKGROUND_WORK);
        for (const end of ends) result.addEventListener(end, () => done(work));
        return result;
      });
    }
    const awaitAnswer = (worker) => {
      const work = briefly(BACKGROUND_WORK);
      for (const end of ["message", "error"]) worker.addEventListener(end, () => done(work), {once: true});
    };
    // Only the first few: a worker that keeps a log never answers.
    let questions = 0;
    wrap(win.Worker.prototype, "postMessage", (native, self, values) => {
      if (questions++ < WORKER_QUESTIONS && !setByNoise()) awaitAnswer(self);
      return apply(native, self, values);
    });
    const constructed = (name, after) => {
      win[name] = new Proxy(win[name], {
        construct(native, values, target) {
          const made = construct(native, values, target);
          after(made);
          return made;
        },
      });
    };
    constructed("Worker", (worker) => { workers++; if (!setByNoise()) awaitAnswer(worker); });
    constructed("IntersectionObserver", () => { scrolls = true; briefly(2 * FRAME); });
    wrap(win.EventTarget.prototype, "addEventListener", (native, self, values) => {
      if (values[0] === "scroll" || values[0] === "scrollend") noteScrolling(self);
      if (values[0] === "load" && (self ?? win) === window) wantsLoad = true;
      return apply(native, self, values);
    });
    const onscroll = Object.getOwnPropertyDescriptor(win.HTMLElement.prototype, "onscroll");
    wrap(onscroll, "set", (native, self, values) => { noteScrolling(self); apply(native, self, values); });
    Object.defineProperty(win.HTMLElement.prototype, "onscroll", onscroll);
    wrap(win.IntersectionObserver.prototype, "observe", (native, self, values) => {
      const style = values[0]?.style && getComputedStyle(values[0]);
      if (style) for (const each of awaitingEntrance(values[0])) fading.add(each);
      if (style?.visibility === "hidden") veiled.add(values[0]);
      return apply(native, self, values);
    });
    wrap(win.Element.prototype, "attachShadow", (native, self, values) => {
      const root = apply(native, self, values);
      followRoot(root);
      return root;
    });
    // The only way that a script has to a closed root which was declared in the HTML.
    wrap(win.HTMLElement.prototype, "attachInternals", (native, self, values) => {
      const internals = apply(native, self, values);
      if (internals.shadowRoot) followRoot(internals.shadowRoot);
      return internals;
    });

    const parsed = () => {
      followDocument(win.document);
      if (win === window) parsedAt = now();
      wake();
    };
    if (win.document.readyState === "loading") {
      win.addEventListener("readystatechange", parsed, {once: true, capture: true});
    } else {
      parsed();
    }
  };

  // ---- Questions from Python

  // After all that is queued, such as a framework's next slice of rendering.
  const idle = () => new Promise((resolve) => {
    whenIdle(() => resolve(true), {priority: "background"});
    later(() => resolve(now() > progress.progressAt + BUSY), ANSWER_WITHIN);
  });
  const refreshDelay = () =>
    parseFloat(document.querySelector("meta[http-equiv=refresh i]")?.content) * 1000;

  const isQuiet = (patient) => {
    if (parsedAt === null) return false;
    const loaded = document.readyState === "complete";
    if (!loaded && (wantsLoad || window.onload) && now() < parsedAt + LOAD_EVENT) return false;
    if (progress.letters < 1000 && refreshDelay() <= LONGEST_TIMER && now() < parsedAt + refreshDelay() + 500) {
      return false;
    }
    return !awaitsWork(patient);
  };

  // An entrance is skipped to its end, and not waited for. Once only, since a carousel has no end.
  const finishAnimations = () => {
    const short = document.getAnimations().filter(({playState, effect}) =>
      playState === "running" && effect.getComputedTiming().endTime <= LONGEST_TIMER && !hurried.has(effect.target));
    for (const animation of short) {
      try { hurried.add(animation.effect.target); animation.finish(); } catch {}
    }
    if (short.length) briefly(2 * FRAME);  // The page hears of it in its next frame.
    return short.length > 0;
  };

  const settle = async (stirred, patient) => {
    if (stirred) progress.progressAt = now();
    const until = now() + ANSWER_WITHIN;
    let quiet = false;
    while (!quiet && now() < until) {
      if (!isQuiet(patient)) await new Promise((resolve) => { wake = resolve; later(resolve, FRAME); });
      const before = progress.growth;
      quiet = await idle() && progress.growth === before && isQuiet(patient) && !finishAnimations();
    }
    const alive = workers > 0 || frames.length > 0 || refreshDelay() >= 0 || hasTimers();
    const {growth, changes, letters} = progress;
    return {
      quiet, alive, growth, changes, letters, parsed: parsedAt !== null, closed: hasClosedRoots(),
      scrolls: scrolls || !!(window.onscroll || document.onscroll)
        || !!document.querySelector("iframe[loading=lazy], [onscroll]"),
    };
  };

  const scroll = scrolling({
    now, later, nextFrame, fading, veiled, panes, hasWords, FAINT,
    changes: () => progress.changes,
    noteProgress: () => { progress.progressAt = now(); },
  });

  Object.defineProperty(window, KEY, {value: Object.freeze({hook, settle, scroll, closedHosts})});
  hook(window);
}
