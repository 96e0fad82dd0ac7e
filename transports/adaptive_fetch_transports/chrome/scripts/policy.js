// Runs before a document is parsed, and gives it the policy of policy.py. Chrome ignores one that
// is added to a response's headers. A policy stays in force once its element has gone.
(policy) => {
  if (!/^https?:$/.test(location.protocol)) return;  // Any other document inherits it.
  const [head, meta] = ["head", "meta"].map((name) => document.createElementNS("http://www.w3.org/1999/xhtml", name));
  head.append(Object.assign(meta, {httpEquiv: "Content-Security-Policy", content: policy}));
  (document.documentElement ?? document).append(head);
  head.remove();
}
