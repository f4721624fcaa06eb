/* The search page: answer the query in search.html?q= from the index. */
(function (search) {
  "use strict";

  const { words, stems, matching, markWords } = search;

  const EXCERPT = 240; // characters, roughly
  const SCRIPTS = { "\ue000": "sub", "\ue001": "sup" }; // and \ue002 ends one: see search/formulas.py

  function element(name, className, ...children) {
    const node = Object.assign(document.createElement(name), className && { className });
    node.append(...children);
    return node;
  }

  /** A text of the index as nodes, with its subscripts set and the phrases marked. */
  function typeset(text, phrases) {
    const root = document.createDocumentFragment();
    let parent = root;
    for (const piece of text.split(/([\ue000-\ue002])/)) {
      if (piece === "\ue002") parent = parent.parentNode;
      else if (Object.hasOwn(SCRIPTS, piece)) parent = parent.appendChild(element(SCRIPTS[piece]));
      else markWords(parent.appendChild(new Text(piece)), matching(words(piece), phrases));
    }
    return root;
  }

  /** Cut a long text at spaces, so that it keeps the first of the phrases. */
  function shorten(text, phrases) {
    const first = matching(words(text), phrases)[0]?.start ?? 0;
    if (first > 0.7 * EXCERPT) text = `…${text.slice(text.lastIndexOf(" ", first - 0.3 * EXCERPT))}`;
    const end = text.indexOf(" ", EXCERPT);
    return end < 0 ? text : `${text.slice(0, end)} …`;
  }

  /** The glossary's definition, or the sentence with most of the words and those that follow it. */
  function excerpt({ passage, term }, phrases) {
    const count = (text) => new Set(matching(words(text), phrases).map((word) => word.stem)).size;
    const best = (texts) => texts.map(count).reduce((at, n, k, all) => (n > all[at] ? k : at), 0);
    const most = (texts) => count(texts[best(texts)] ?? "");
    const { definitions, more } = passage;
    const defining = definitions.filter((text) => term && text.includes(term));
    if (defining.length) return defining.find((text) => text.startsWith(`${term}.`)) ?? defining[0];

    const prose = passage.text.filter((block) => block !== `${passage.label} ${passage.title}`); // a theorem's head
    const sentences = prose.flatMap((block) => block.split(/(?<=[.?!]) (?=\p{Lu})/u));
    const named = count(passage.title) > 0;
    for (const others of [definitions, more]) {
      const better = most(others) > most(sentences) && !(named && others === more);
      if (better || (others.length && !sentences.length)) return others[best(others)];
    }
    const [first = "", ...following] = sentences.slice(best(sentences));
    let text = first;
    while (following.length && text.length < 0.55 * EXCERPT) text += ` ${following.shift()}`;
    return text;
  }

  function draw(result) {
    const { page, anchor, title, label, within } = result.passage;
    const phrases = result.phrases.map(stems);
    const link = element("a", "", typeset(title, phrases));
    link.href = `${page}?${new URLSearchParams({ highlight: result.phrases.join(",") })}#${anchor}`;
    const place = element("div", "search-place", typeset([label, within].filter(Boolean).join(" · "), []));
    const text = shorten(excerpt(result, phrases), phrases);
    return element("li", "", link, place, element("p", "context", typeset(text, phrases)));
  }

  function answer(query) {
    if (!query) return ["Type a term, such as one from the glossary."];
    if (!search.index) return ["The index did not load. Reload the page to try again."];
    const { results, searched, changed } = new search.Finder(search.index).find(query);
    if (!results.length) return [`Nothing was found for “${query}”.`];
    const count = `${results.length} result${results.length === 1 ? "" : "s"}`;
    const summary = changed ? `Nothing was found for “${query}”. ${count} for “${searched}”.` : `${count} for “${query}”.`;
    return [summary, element("ul", "search", ...results.map(draw))];
  }

  const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
  const field = document.querySelector(".bd-search-container input");
  field.value = query;
  if (!query) field.focus();
  const [summary, ...list] = answer(query);
  document.querySelector(".search-summary").textContent = summary;
  document.getElementById("search-results").append(...list);
})((globalThis.svmSearch ??= {}));
