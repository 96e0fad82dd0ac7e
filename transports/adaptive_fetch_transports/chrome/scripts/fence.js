// Runs before a page's own scripts, and closes the ways out that neither proxy nor gate can see.
(isolated, socketQuestion) => {
  // WebRTC and WebTransport send UDP to any address, and a shared worker belongs to no one tab.
  const OFF = ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"];
  for (const name of OFF) delete globalThis[name];
  // A download that a script makes up has no request to refuse.
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) event.preventDefault();
  });
  // A popup would be a tab that nobody watches. Only a person's own click opens one.
  const pops = (target) => !navigator.userActivation.isActive
    && !/^(_self|_top|_parent|)$/i.test(target) && !globalThis[target]?.window;
  const leaves = (element) => element?.matches?.("a[href], area[href], form")
    && pops(element.getAttribute("target") ?? document.querySelector("base[target]")?.target ?? "");
  const unless = (owner, name, refuses) => {
    owner[name] = new Proxy(owner[name], {
      apply: (native, self, values) => refuses(self, ...values) ? null : Reflect.apply(native, self, values),
    });
  };
  if (globalThis.document) {
    unless(globalThis, "open", (_, url, target) => pops(target || "_blank"));
    unless(Document.prototype, "open", (_, url, target, features) => features !== undefined && pops(target || "_blank"));
    unless(HTMLElement.prototype, "click", (element) => leaves(element.closest("a, area")));
    unless(EventTarget.prototype, "dispatchEvent", (node, event) => event?.type === "click" && leaves(node?.closest?.("a, area")));
    unless(HTMLFormElement.prototype, "submit", leaves);
    addEventListener("submit", (event) => leaves(event.target) && event.preventDefault(), true);
  }
  if (isolated) return;

  // A service worker would outlive our tab, and so its gate.
  if (globalThis.ServiceWorkerContainer) {
    ServiceWorkerContainer.prototype.register = () =>
      Promise.reject(new DOMException("Service workers are off in this tab", "SecurityError"));
  }

  // The user's Chrome has no proxy of ours, and shows the gate no WebSocket. So the gate is asked
  // about the host first, by a request that it answers itself and that never leaves Chrome.
  const {XMLHttpRequest, URL, Reflect: {construct}} = globalThis;
  const allowed = (address) => {
    const url = new URL(address, location.href);
    const scheme = /^(wss|https):$/.test(url.protocol) ? "https" : "http";
    try {
      const question = new XMLHttpRequest();
      question.open("GET", `${scheme}://${url.host}${socketQuestion}`, false);
      question.send();
      return question.status === 200;
    } catch {
      // The page's own policy forbade the question. Its own host was vetted, and a name with a
      // valid certificate is no private service.
      return url.host === location.host || (scheme === "https" && /\.[a-z]+$/.test(url.hostname));
    }
  };
  for (const name of ["WebSocket", "WebSocketStream"]) {
    const native = globalThis[name];
    if (!native) continue;
    globalThis[name] = native.prototype.constructor = new Proxy(native, {
      construct(target, [address, ...rest], newTarget) {
        address = String(address);
        // Chrome fails port 9 without dialling, so the page sees an ordinary failure.
        return construct(target, [allowed(address) ? address : "wss://localhost:9", ...rest], newTarget);
      },
    });
  }
}
