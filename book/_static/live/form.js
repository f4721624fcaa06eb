"use strict";

/** A box to type in, with its buttons, its preview and its verdict. */
class LiveForm {
  static SERVE = "A browser cannot run the checker from a folder. Run make serve, and open the address that it prints.";
  static SECONDS = { answer: 20, preview: 10, proof: 60, notes: 60 };
  static SAVED = { correct: "✓ Correct.", wrong: "✗ Not yet." };
  static PREVIEWED = ["formula", "constraints", "dual", "values", "data"];

  constructor(root) {
    const { element, button } = liveDraw;
    const { name, kind, cell, chapter } = root.dataset;
    Object.assign(this, { root, name, kind });
    this.request = cell ? { task: "answer", cell, chapter } : { task: kind };
    this.input = root.querySelector("textarea");
    this.status = root.querySelector(".live-status");
    this.checkButton = root.querySelector(".live-check");
    this.start = this.input.defaultValue;
    this.running = new Set();
    this.latest = null; // the check or the preview whose reply is still wanted
    this.patience = 1;

    this.stopButton = button("", "Stop", () => this.stop());
    this.resetButton = button("", "Reset", () => this.reset());
    this.progress = element("span", "live-progress", element("progress", ""), element("span", ""));
    this.progress.firstChild.ariaLabel = "Loading";
    this.previewed = element("div", "live-preview");
    this.note = element("p", "live-note", location.protocol === "file:" ? LiveForm.SERVE : "");
    this.checkButton.after(this.stopButton, this.resetButton, this.progress);
    this.status.after(this.previewed, this.note);
    this.stopButton.hidden = this.progress.hidden = true;
    root.classList.add("mathjax_ignore");

    for (const help of ["autocomplete", "autocorrect", "autocapitalize"]) this.input.setAttribute(help, "off");
    this.input.spellcheck = false;
    if (kind === "proof" || kind === "function") this.input.wrap = "off";
    this.input.addEventListener("input", () => this.edited());
    this.input.addEventListener("keydown", (event) => this.pressed(event));
    this.checkButton.addEventListener("click", () => this.check());
    this.checkButton.disabled = false;
    liveStore.onChange((author) => author !== this && this.restore());
    if (this.input.value !== this.start && !liveStore.read(name)) this.save(); // typed before this ran
    this.restore();
  }

  /** Show what is saved. It may come from another tab. */
  restore() {
    const { text, status = null } = liveStore.read(this.name) ?? { text: this.start };
    if (!this.unsaved && (text !== this.input.value || status !== (this.verdict ?? null))) {
      if (text !== this.input.value) this.input.value = text;
      this.forget();
      this.verdict = status;
      if (Object.hasOwn(LiveForm.SAVED, status)) liveDraw.words(this.status, status, LiveForm.SAVED[status]);
    }
    this.fit();
  }

  save(status = null) {
    const text = this.input.value;
    this.verdict = status;
    this.unsaved = !liveStore.write(this.name, text === this.start ? null : { text, status }, this);
    if (location.protocol !== "file:") this.note.textContent = this.unsaved ? "This browser does not save your text." : "";
    if (text === this.start) this.verdict = null;
  }

  fit() {
    const least = { dual: 3, function: 5, notes: 9 }[this.kind] ?? 2;
    this.input.rows = Math.min(30, Math.max(least, this.input.value.split("\n").length));
    const changed = this.input.value !== this.start;
    if (changed) this.undone = null;
    this.resetButton.textContent = this.undone ? "Undo" : "Reset";
    this.resetButton.hidden = !changed && !this.undone;
  }

  /** What was said of the text before no longer holds. */
  forget() {
    clearTimeout(this.timer);
    this.latest = null;
    this.patience = 1;
    liveDraw.reply(this.status);
    liveDraw.reply(this.previewed);
  }

  edited() {
    const preview = [...this.previewed.childNodes];
    this.forget();
    this.save();
    this.fit();
    if (LiveForm.PREVIEWED.includes(this.kind) && location.protocol !== "file:" && this.input.value !== this.start) {
      this.previewed.append(...preview); // faded until the next, so that the page does not jump
      this.previewed.classList.add("stale");
      this.timer = setTimeout(() => this.preview(), 400);
    }
  }

  /** Replace the text. Reset then offers to bring the old one back. */
  fill(text) {
    const before = this.input.value;
    this.input.value = text;
    this.edited();
    this.undone = before === this.start ? null : before;
    this.resetButton.textContent = this.undone ? "Undo" : "Reset";
    this.resetButton.hidden = !this.undone && text === this.start;
  }

  reset() {
    const undone = this.undone;
    this.fill(undone ?? this.start);
    if (undone) {
      this.undone = null;
      this.fit();
    }
  }

  pressed(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      this.check();
    } else if (this.input.wrap === "off") {
      const line = this.input.value.slice(0, this.input.selectionStart).split("\n").pop();
      const indent = line.match(/^\s*/)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
      if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault(); // it keeps the undo list
    }
  }

  /** The reply, or null if the text has changed meanwhile. */
  async ask(task) {
    const own = new AbortController();
    this.running.add((this.latest = own));
    this.stopButton.hidden = task === "preview" && this.stopButton.hidden;
    const onProgress = (words, share) => {
      const [bar, label] = this.progress.children;
      if (share === undefined) bar.removeAttribute("value");
      else bar.value = share;
      label.textContent = words;
      this.progress.hidden = !words;
    };
    try {
      const options = { signal: own.signal, seconds: LiveForm.SECONDS[task] * this.patience, onProgress };
      const reply = await livePython.ask({ ...this.request, task, text: this.input.value }, options);
      return this.latest === own ? reply : null;
    } catch (error) {
      if (this.latest !== own) return null;
      throw error;
    } finally {
      this.running.delete(own);
      if (!this.running.size) {
        if (document.activeElement === this.stopButton) this.checkButton.focus();
        this.stopButton.hidden = this.progress.hidden = true;
      }
    }
  }

  stop() {
    for (const request of this.running) request.abort();
  }

  async preview() {
    if (this.running.size) return void (this.timer = setTimeout(() => this.preview(), 200));
    const reply = await this.ask("preview").catch((error) => ({
      blocks: error.name === "AbortError" ? [] : [{ rows: [{ text: error.message }] }],
    }));
    if (reply) this.showPreview(reply);
  }

  showPreview({ blocks }) {
    this.previewed.classList.remove("stale");
    liveDraw.reply(this.previewed, { blocks });
  }

  async check() {
    if (location.protocol === "file:") return liveDraw.words(this.status, "", LiveForm.SERVE);
    if (this.latest && this.latest === this.checking && this.running.has(this.latest)) return;
    clearTimeout(this.timer);
    if (this.running.has(this.checking)) this.checking.abort(); // of an earlier text
    liveDraw.words(this.status, "", "Checking…");
    try {
      const asked = this.ask(this.request.task);
      this.checking = this.latest;
      const reply = await asked;
      if (!reply) return;
      liveDraw.reply(this.status, reply);
      this.showPreview({ blocks: reply.read ?? [] });
      this.save(reply.status);
    } catch (error) {
      const overtime = error instanceof livePython.Overtime;
      if (overtime) this.patience *= 3;
      const advice = overtime ? ["Is there an endless loop? If not, check again for three times as long."] : [];
      liveDraw.reply(this.previewed);
      liveDraw.words(this.status, "", error.name === "AbortError" ? "Stopped." : error.message, ...advice);
    }
  }
}
