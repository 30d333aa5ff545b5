// Replaces the text of each page that has not been set up yet. Only the pictures are markup, and
// pyobjrt.pictures has escaped the text in them.
(() => {
  const ATTRIBUTE = "data-pyobjrt-steps-1", LINE_HEIGHT = 19;
  const KEYWORDS = "if|else|for|in|while|do|switch|case|default|break|continue|return|goto|typedef|struct|enum|union|static|extern|const|void|char|short|int|long|float|double|unsigned|sizeof|typeof|id|instancetype|Class|SEL|BOOL|self|super|nil|Nil|NULL|YES|NO|__weak|__strong|__block|__bridge|__autoreleasing|__unsafe_unretained";
  const TOKEN = new RegExp(String.raw`(//.*|/\*[^]*?\*/)|(@?"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|@?\b\d[\w.]*)|([@#]\w+|\b(?:${KEYWORDS})\b)`, "g");
  const LOG_PREFIX = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+ .*?\[\d+:\w+\] /;

  function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  }

  function sourceLines(source) {
    const lines = source.lines.map((_, index) => make("div", "line", make("span", "number", index + source.first)));
    const text = source.lines.join("\n");
    let line = 0, position = 0;
    const add = (piece, kind) => piece.split("\n").forEach((part, index) => {
      lines[line += index > 0].append(kind ? make("span", kind, part) : part);
    });
    for (const token of text.matchAll(TOKEN)) {
      add(text.slice(position, token.index));
      add(token[0], token[1] ? "comment" : token[2] ? "literal" : "keyword");
      position = token.index + token[0].length;
    }
    add(text.slice(position));
    return lines;
  }

  // scrollIntoView would move the whole notebook too.
  function reveal(pane, element) {
    const top = element.offsetTop;
    if (top < pane.scrollTop || top + 3 * LINE_HEIGHT > pane.scrollTop + pane.clientHeight)
      pane.scrollTop = top - Math.floor(pane.clientHeight / 3 / LINE_HEIGHT) * LINE_HEIGHT;
  }

  class Page {
    constructor(host, data) {
      Object.assign(this, { host, data, steps: data.steps, index: 0, file: null });
      this.lines = data.sources.map(sourceLines);
      this.steps.forEach(step => this.lineOf(step.marked && step.stack.at(-1))?.classList.add("runs"));
      this.lines.forEach((lines, file) => lines.forEach(line => line.onclick = () => {
        if (!String(getSelection())) this.go(this.nextAt(line) ?? this.index);
      }));
      this.build();
      this.go((this.isDocument && parseInt(location.hash.slice(1)) - 1) || 0);
    }

    lineOf(frame) {
      return frame ? this.lines[frame[0]][frame[1] - this.data.sources[frame[0]].first] : undefined;
    }

    nextAt(line) {
      const order = this.steps.map((_, offset) => (this.index + 1 + offset) % this.steps.length);
      return order.find(index => this.steps[index].marked && this.lineOf(this.steps[index].stack.at(-1)) === line);
    }

    // The nearest step of this thread that is in no function which this line calls.
    over(direction) {
      const { depth, thread, tree } = this.steps[this.index];
      for (let index = this.index + direction; this.steps[index]; index += direction) {
        const step = this.steps[index];
        if (step.thread === thread && step.depth <= Math.max(depth, 1) && step.tree !== tree) return index;
      }
      return direction > 0 ? this.steps.length - 1 : 0;
    }

    build() {
      const last = this.steps.length - 1;
      const moves = {
        Home: () => 0, End: () => last, ArrowLeft: () => this.index - 1, ArrowRight: () => this.index + 1,
        ArrowUp: () => this.over(-1), ArrowDown: () => this.over(1),
      };
      const button = (caption, title, action) => Object.assign(make("button", "", caption), { title, type: "button", onclick: action });
      const mover = (caption, title, key) => button(caption, title, () => this.go(moves[key]()));
      this.backward = [mover("First", "Home", "Home"), mover("← Back", "The left arrow key", "ArrowLeft")];
      this.forward = [
        mover("Next →", "The right arrow key", "ArrowRight"),
        mover("Over ↓", "The down arrow key: past whatever this line calls", "ArrowDown"),
        mover("Last", "End", "End"),
      ];
      this.slider = Object.assign(make("input"), { type: "range", max: last, ariaLabel: "Step" });
      this.slider.oninput = () => this.go(Number(this.slider.value));
      this.count = make("span", "count");
      const bar = make("div", "bar", ...this.backward, ...this.forward, this.slider, this.count);
      this.isDocument = document.body.hasAttribute("data-pyobjrt-page");
      if (!this.isDocument) bar.append(button("Save", "Save this as one HTML file", () => this.save()));

      const section = (name, title, ...more) => {
        this[name + "Title"] = make("h4", "", title);
        return make("section", "", this[name + "Title"], this[name] = make("div", "pane " + name), ...more);
      };
      this.meaning = make("p", "meaning");
      this.ending = make("p", "ending", this.data.notes.join("\n"));
      this.pictures = make("div", "pictures");
      this.element = make("div", "page", bar,
        make("div", "row upper", section("source", ""), section("tree", "", this.meaning)), this.ending,
        make("div", "row lower", section("variables", "Variables"), section("output", "Output so far")), this.pictures);
      this.treeTitle.ariaLive = "polite";
      Object.assign(this.element, { tabIndex: 0, role: "group", ariaLabel: "A program, line by line. Use the arrow keys." });
      const most = (count, least, limit) => Math.min(Math.max(least, ...count), limit) * LINE_HEIGHT + 36 + "px";
      const height = nodes => nodes.reduce((sum, node) => sum + (node.open ? height(node.children) - 1 : 1), 2);
      const rows = step => step.variables.reduce((sum, frame) => sum + frame.rows.length + 1, -1);
      this.element.style.setProperty("--upper", most([...this.lines.map(lines => lines.length), ...this.data.trees.map(height)], 6, 17));
      this.element.style.setProperty("--lower", most(this.steps.map(rows), 3, 5));

      const isPlain = event => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
      (this.isDocument ? document : this.element).addEventListener("keydown", event => {
        if (!moves[event.key] || !isPlain(event)) return;
        event.preventDefault();
        event.stopPropagation();
        this.go(moves[event.key]());
      });
      // JupyterLab leaves a key alone if it finds this attribute. Shift-Enter and the like stay its own.
      addEventListener("keydown", event => {
        const isOurs = event.key === "Tab" || (isPlain(event) && (event.key in moves || ["Enter", " "].includes(event.key)));
        if (event.target === this.host) this.host.toggleAttribute("data-lm-suppress-shortcuts", isOurs);
      }, true);
      // A notebook gives the focus to its cell on a click, and would then get the keys.
      this.element.addEventListener("click", () => {
        if (!this.host.shadowRoot.activeElement) this.element.focus({ preventScroll: true });
      });
      this.host.attachShadow({ mode: "open" }).append(make("style", "", this.data.style), this.element);
    }

    save() {
      const [before, after] = this.data.frame;
      const copy = this.host.cloneNode(true);
      const file = new Blob([before, copy.outerHTML, "<script>", script, "<\/script>", after], { type: "text/html" });
      const link = Object.assign(make("a"), { href: URL.createObjectURL(file), download: "steps.html" });
      link.click();
      URL.revokeObjectURL(link.href);
    }

    go(index) {
      const last = this.steps.length - 1;
      this.slider.value = this.index = Math.min(Math.max(index, 0), last);
      this.count.textContent = `Step ${this.index + 1} of ${last + 1}`;
      this.backward.forEach(button => button.ariaDisabled = this.index === 0);
      this.forward.forEach(button => button.ariaDisabled = this.index === last);
      this.ending.hidden = this.index < last || !this.data.notes.length;
      // What has the focus may be about to go, and the keys would go with it.
      if (this.tree.contains(this.host.shadowRoot.activeElement)) this.element.focus({ preventScroll: true });
      const step = this.steps[this.index];
      this.showSource(step);
      this.showTree(step);
      this.showVariables(step);
      this.showOutput();
      this.showPictures(step);
    }

    showSource(step) {
      const file = step.stack.at(-1)?.[0] ?? this.file ?? 0;
      if (!this.lines[file]) return;
      if (file !== this.file) {
        this.source.replaceChildren();
        this.lines[file].forEach(line => this.source.append(line));
      }
      this.file = file;
      this.marked?.forEach(line => line.classList.remove("current", "caller"));
      this.marked = step.stack.map(frame => this.lineOf(frame)).filter(Boolean);
      const current = step.marked && this.lineOf(step.stack.at(-1));
      this.marked.forEach(line => line.classList.add(line === current ? "current" : "caller"));
      if (current) reveal(this.source, current);
      const functions = step.stack.map(frame => frame[2]).filter(Boolean);
      const path = functions.length > 3 ? ["…", ...functions.slice(-2)] : functions;
      this.sourceTitle.replaceChildren(this.data.sources[file].name, make("span", "", path.join(" › ")));
    }

    node(facts) {
      const [tone, meaning] = this.data.events[facts.event] ?? [];
      const words = make("span", "words", facts.text);
      const row = make(facts.children ? "summary" : "div", "node " + facts.kind, words);
      if (facts.name) row.append(make("span", "name", facts.name));
      if (tone) row.style.setProperty("--tone", tone);
      if (meaning) row.onmouseenter = row.onfocus = () => this.meaning.textContent = meaning;
      if (meaning && !facts.children) row.tabIndex = 0;
      if ("target" in facts) words.onclick = () => this.go(facts.target);
      const holdsStep = node => node.step === this.index || node.children?.some(holdsStep);
      row.classList.toggle("other", !holdsStep(facts));
      row.classList.toggle("now", facts.step === this.index);
      if (!facts.children) return row;
      const inside = make("div", "inside"), details = make("details", "", row, inside);
      const fill = () => inside.firstChild || inside.append(...facts.children.map(child => this.node(child)));
      details.ontoggle = fill;
      if ((details.open = facts.open)) fill();
      return details;
    }

    showTree(step) {
      this.treeTitle.replaceChildren(step.title, make("span", "", step.thread ? `on thread ${step.thread}` : ""));
      const nodes = this.data.trees[step.tree].map(facts => this.node(facts));
      const remarks = nodes.length || step.notes.length ? step.notes : ["This asks nothing of the runtime."];
      this.tree.replaceChildren(...nodes, ...remarks.map(text => make("p", "remark faint", text)));
      this.tree.scrollTop = 0;
      const first = this.tree.querySelector(".now");
      if (first) reveal(this.tree, first);
      this.meaning.textContent = nodes.length ? "On the right are objc4's names. Point at an event to have it explained." : "";
    }

    showVariables(step) {
      const variable = ([name, text, isChanged, isWeak]) =>
        make("div", isChanged ? "variable changed" : "variable", make("span", "keyword", isWeak ? "__weak " : ""), make("b", "", name), " = " + text);
      const heading = frame => frame.heading ? [make("div", "frame faint", frame.heading)] : [];
      this.variables.replaceChildren(...step.variables.flatMap(frame => [...heading(frame), ...frame.rows.map(variable)]));
      this.variables.scrollTop = 0;
      const first = this.variables.querySelector(".changed");
      if (first) reveal(this.variables, first);
    }

    showOutput() {
      const earlier = this.steps.slice(0, this.index).map(step => step.output).join(""), news = this.steps[this.index].output;
      // A line that this step only finishes is marked as a whole.
      const cut = news ? earlier.lastIndexOf("\n") + 1 : earlier.length;
      const lines = text => text.replace(/\n$/, "").split("\n").map(line => line.replace(LOG_PREFIX, "")).join("\n");
      const parts = [[earlier.slice(0, cut), "printed"], [earlier.slice(cut) + news, "printed changed"]];
      this.output.replaceChildren(...parts.filter(([text]) => text).map(([text, style]) => make("div", style, lines(text))));
      this.output.scrollTop = this.output.scrollHeight;
    }

    showPictures(step) {
      const numbers = step.graph === null ? step.pictures : [step.graph, ...step.pictures];
      this.pictures.replaceChildren(...numbers.map(number => Object.assign(make("div"), { innerHTML: this.data.pictures[number] })));
      // In a notebook it only grows, so that the cells below do not jump at every step.
      if (!this.isDocument) this.element.style.setProperty("--pictures", this.pictures.offsetHeight + "px");
    }
  }

  const script = document.currentScript?.textContent;
  document.querySelectorAll(`[${ATTRIBUTE}]`).forEach(async host => {
    if (host.isClaimed) return;
    host.isClaimed = true;
    const bytes = Uint8Array.from(atob(host.getAttribute(ATTRIBUTE)), character => character.charCodeAt(0));
    const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    if (data.steps.length) new Page(host, data);
  });
})();
