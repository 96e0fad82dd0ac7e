export default function Notes() {
  return <p>These notes come in a chunk of their own, which is loaded only when it is needed.</p>;
}
