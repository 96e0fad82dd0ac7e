import {createApp, defineAsyncComponent, onMounted, ref} from "vue/dist/vue.esm-bundler.js";

const load = (path) => fetch(path).then((answer) => answer.json());

const Story = {
  components: {Notes: defineAsyncComponent(() => import("./notes.js"))},
  async setup() {
    const mark = ref(), ending = ref("");
    onMounted(() => {
      addEventListener("scroll", async () => {
        if (mark.value.getBoundingClientRect().top < innerHeight) {
          ending.value = (await load("/api/ending")).text;
        }
      });
    });
    const {next} = await load("/api/route");
    return {...(await load(next)), mark, ending};
  },
  template: `
    <article>
      <h1>{{ title }}</h1>
      <p v-for="text in paragraphs">{{ text }}</p>
      <p v-show="false">A draft that no reader sees.</p>
      <Notes />
      <p ref="mark" style="margin-top: 3000px; min-height: 1em">{{ ending }}</p>
    </article>`,
};

createApp({
  components: {Story},
  template: `
    <nav><a href="/">Home</a></nav>
    <main><Suspense><Story /><template #fallback>Loading…</template></Suspense></main>`,
}).mount("#root");
