/* Rank the book's passages for a query. Nothing here touches the page.
 *
 * A passage is a section, a theorem, an exercise or an entry of the API. It has `names`, which say
 * what it is about, `text`, and `more`: proofs, tables, code and solutions. The extension's
 * search/passages.py makes them.
 */
(function (search) {
  "use strict";

  const { words, stems, occurrences } = search;

  /** What a name is worth, by where it comes from. It counts double if it is the whole query. */
  const WORTH = {
    glossary: 100, // the first link of the term's entry
    key: 70,
    chapter: 65,
    bold: 62,
    heading: 60,
    cited: 55,
    "see-also": 50, // the entry's other links
    api: 45,
    italic: 40,
    lemma: 40,
    exercise: 30,
    aside: 30,
    member: 20,
  };
  const APPENDIX = 0.7; // a page that is no chapter mostly repeats one
  const REPHRASED = 0.9;
  const LONGEST_QUERY = 20;

  const singular = (word) => word.replace(/s$/, "");
  const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

  /** The number of letters to add, drop, change or swap to make one word of the other. */
  function distance(a, b) {
    const rows = [[...Array(b.length + 1).keys()]];
    for (let i = 1; i <= a.length; i++) {
      const [above, row] = [rows[i - 1], (rows[i] = [i])];
      for (let j = 1; j <= b.length; j++) {
        row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] !== b[j - 1]));
        const swapped = i > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
        if (swapped) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
      }
    }
    return rows[a.length][b.length];
  }

  class Finder {
    constructor({ passages, abbreviations }) {
      this.spellings = new Map(); // each word of the book, and how often it comes
      this.spread = new Map(); // each stem, and the number of passages that have it
      this.passages = passages.map((passage) => this.prepare(passage));
      this.synonyms = abbreviations.flatMap(([short, long]) => [[short, long], [long, short]]);
    }

    prepare(passage) {
      const read = (text) =>
        words(text).map(({ folded, stem }) => {
          this.spellings.set(folded, (this.spellings.get(folded) ?? 0) + 1);
          return stem;
        });
      const names = passage.names.map(([text, kind]) => ({ text, kind, stems: new Set(read(text)) }));
      const [text, more, definitions] = [passage.text, passage.more, passage.definitions].map(
        (blocks) => blocks.flatMap((block) => [...read(block), ""]),
      );
      const all = new Set([...names.flatMap((name) => [...name.stems]), ...text, ...more, ...definitions]);
      for (const stem of all) this.spread.set(stem, (this.spread.get(stem) ?? 0) + 1);
      return { passage, names, text, more, definitions, all };
    }

    /** How much it says that a passage has these stems. */
    rarity(some) {
      const count = this.passages.length;
      return total([...some].map((stem) => Math.log(1 + count / (this.spread.get(stem) ?? 1))));
    }

    knows(word) {
      return stems(word).every((stem) => this.spread.has(stem));
    }

    /** What the book has for a word that it lacks: a name with these initials, a longer word, two
     *  words, or a near spelling. */
    guess(word) {
      const initials = (text) => words(text).map(({ folded }) => folded[0]).join("");
      const [named] = this.passages
        .flatMap(({ names }) => names)
        .filter(({ text, kind }) => word.length > 1 && WORTH[kind] >= WORTH.cited && initials(text) === word)
        .sort((a, b) => WORTH[b.kind] - WORTH[a.kind]);
      if (named) return words(named.text).map(({ folded }) => folded).join(" ");
      if (word.length < 4) return word;
      const common = [...this.spellings].sort((a, b) => b[1] - a[1]).map(([other]) => other);
      const within = (slips) =>
        common.find((other) => Math.abs(other.length - word.length) <= slips && distance(word, other) <= slips);
      const halves = [...word].map((_, at) => [word.slice(0, at), word.slice(at)]);
      return (
        common.find((other) => other.startsWith(word)) ??
        halves.find((pair) => pair.every((half) => half.length > 1 && this.spellings.has(half)) && this.hasPhrase(pair.join(" ")))?.join(" ") ??
        (word.length > 4 ? within(word.length > 8 && !within(1) ? 2 : 1) : undefined) ??
        word
      );
    }

    hasPhrase(text) {
      const phrase = stems(text);
      return this.passages.some((entry) => occurrences(phrase, entry.text).length);
    }

    /** Other ways to put the query: with an abbreviation written out or put in, or two words joined. */
    rephrase(query) {
      const asked = words(query).map(({ folded }) => folded);
      const replaced = (at, count, text) => [...asked.slice(0, at), text, ...asked.slice(at + count)].join(" ");
      const swapped = this.synonyms.flatMap(([one, other]) =>
        occurrences(stems(one), stems(query)).map((at) => replaced(at, stems(one).length, other)),
      );
      const joined = asked.slice(1).flatMap((word, at) => (this.knows(asked[at] + word) ? [replaced(at, 2, asked[at] + word)] : []));
      return [...swapped, ...joined];
    }

    scoreName({ text, kind, stems: own }, asked, inChapter) {
      const shared = [...own].filter((stem) => asked.has(stem));
      const inProse = kind === "api" && own.size > 1 && !this.asksForCode; // "decision boundary"
      const worth = (inProse ? 0.2 : 1) * WORTH[kind] * (inChapter || kind === "glossary" ? 1 : APPENDIX);
      if (!shared.length) return 0;
      if (shared.length === asked.size) {
        if (shared.length === own.size) return 2 * worth;
        // "Slack" has the stem of "slackness" too, but is the very word in "slack variable".
        const literal = words(text).some((word) => this.typed.has(singular(word.folded)));
        return (literal ? 1 : 0.7) * worth * (0.2 + (0.7 * this.rarity(shared)) / this.rarity(own));
      }
      return (0.5 * worth * this.rarity(shared) ** 2) / (this.rarity(own) * this.rarity(asked));
    }

    /** At most 30, so that no amount of repetition passes a name that is the whole query. */
    scoreText({ passage, text, more, definitions }, phrase) {
      const presence = (part) => {
        const count = (sequence) => occurrences(part, sequence).length;
        const weighted = 2 * count(definitions) + count(text) + 0.25 * count(more);
        return weighted / (weighted + 1 + text.length / 200);
      };
      const each = total(phrase.map((stem) => presence([stem]))) / phrase.length;
      return (10 * each + 20 * presence(phrase)) * (passage.chapter ? 1 : APPENDIX);
    }

    score(entry, query, phrase) {
      const asked = new Set(phrase);
      const [best, next] = entry.names
        .map((name) => ({ name, score: this.scoreName(name, asked, entry.passage.chapter) }))
        .sort((a, b) => b.score - a.score);
      const score = (best?.score ?? 0) + 0.1 * (next?.score ?? 0) + this.scoreText(entry, phrase);
      return { entry, query, score, name: best?.score ? best.name : null };
    }

    /** The passages that have every word of one of the queries, best first. */
    rank(queries) {
      const phrases = queries.map(stems);
      this.typed = new Set(queries.flatMap(words).map(({ folded }) => singular(folded)));
      const hits = this.passages.flatMap((entry) =>
        queries
          .flatMap((query, k) => {
            if (!phrases[k].length || !phrases[k].every((stem) => entry.all.has(stem))) return [];
            const hit = this.score(entry, query, phrases[k]);
            return { ...hit, score: hit.score * (k ? REPHRASED : 1) };
          })
          .sort((a, b) => b.score - a.score)
          .slice(0, 1),
      );
      return hits.sort((a, b) => b.score - a.score);
    }

    /** The phrases to mark in a hit: the query, in any form that it has there, or else its words. */
    phrasesOf({ entry, query }, queries) {
      const sequences = [entry.text, entry.more, stems(entry.passage.title)];
      const has = (text) => sequences.some((sequence) => occurrences(stems(text), sequence).length);
      const whole = queries.filter(has);
      if (whole.length) return whole;
      const single = words(query).map(({ folded }) => folded);
      return [...new Set(single)];
    }

    /** `searched` is the query that gave the results. It is another if the reader's own gave none. */
    find(text) {
      this.asksForCode = /\w[_.]\w/.test(text);
      const asked = words(text).slice(0, LONGEST_QUERY).map(({ folded }) => folded);
      const mended = asked.map((word) => (this.knows(word) ? word : this.guess(word)));
      const rarestFirst = [...mended].sort((a, b) => this.rarity(stems(b)) - this.rarity(stems(a)));
      // Then drop the words that the book lacks, and the commonest of the others, one by one.
      const usable = rarestFirst.filter((word) => this.knows(word));
      const fewer = usable.map((_, k) => mended.filter((word) => usable.slice(0, usable.length - k).includes(word)));
      for (const attempt of [asked, mended, ...fewer]) {
        const searched = attempt.join(" ");
        const queries = [searched, ...this.rephrase(searched)];
        const results = this.rank(queries).map((hit) => ({
          passage: hit.entry.passage,
          phrases: this.phrasesOf(hit, queries),
          term: hit.name?.kind === "glossary" ? hit.name.text : null,
        }));
        if (results.length) return { results, searched, changed: attempt !== asked };
      }
      return { results: [], searched: asked.join(" "), changed: false };
    }
  }

  search.Finder = Finder;
})((globalThis.svmSearch ??= {}));
