import {lazy, Suspense, use, useEffect, useRef, useState} from "react";
import {createRoot} from "react-dom/client";

const load = (path) => fetch(path).then((answer) => answer.json());
const Notes = lazy(() => import("./notes.jsx"));
const story = load("/api/route").then(({next}) => load(next));

function Story() {
  const {title, paragraphs} = use(story);
  return <><h1>{title}</h1>{paragraphs.map((text) => <p key={text}>{text}</p>)}<Notes /><Ending /></>;
}

function Ending() {
  const mark = useRef();
  const [text, setText] = useState("");
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => {
      if (entry.isIntersecting) load("/api/ending").then((ending) => setText(ending.text));
    });
    observer.observe(mark.current);
    return () => observer.disconnect();
  }, []);
  return <p ref={mark} style={{marginTop: 3000}}>{text}</p>;
}

function Clock() {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), 200);
    return () => clearInterval(timer);
  }, []);
  return <footer>Open for {ticks} ticks</footer>;
}

createRoot(document.getElementById("root")).render(
  <>
    <nav><a href="/">Home</a></nav>
    <main><article><Suspense fallback={<p>Loading…</p>}><Story /></Suspense></article></main>
    <Clock />
  </>,
);
