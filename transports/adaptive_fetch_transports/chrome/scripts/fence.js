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
  const unasked = () => !navigator.userActivation.isActive;
  const unless = (owner, name, refuses) => {
    owner[name] = new Proxy(owner[name], {
      apply: (native, self, values) => refuses(self, values[1]) ? null : Reflect.apply(native, self, values),
    });
  };
  if (globalThis.document) {
    unless(globalThis, "open", (_, target) => !/^_(self|top|parent)$/.test(target) && unasked());
    unless(HTMLElement.prototype, "click", (link) => link.target === "_blank" && unasked());
    unless(HTMLFormElement.prototype, "submit", (form) => form.target === "_blank" && unasked());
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
