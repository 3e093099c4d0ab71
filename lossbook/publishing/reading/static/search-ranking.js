// Rank the book's sections for a query, by BM25. SECTIONS and GLOSSARY come from search.py.
const search = (() => {
  // Names for one thing, besides those that the glossary gives. An arrow goes only one way.
  const SYNONYMS = [
    "ridge, ridge regression, l2, tikhonov",
    "lasso, l1",
    "zeros → sparse",
    "regularisation, penalty",
    "alpha, lambda, α, λ → strength",
    "gradient, derivative, slope",
    "cross-entropy, log loss, logloss",
    "squared error, mse, l2 loss, quadratic loss",
    "absolute error, mae, l1 loss",
    "least squares, ols, linear regression",
    "normal → gaussian",
    "intercept, bias term",
    "pick, select, tune → choose",
    "imbalance, imbalanced, unbalanced → rare class, class weight",
    "smooth l1 → huber",
    "custom, user-defined → your own",
    "sklearn → scikit-learn",
    "torch → pytorch",
    "approximation → expansion",
    "decreasing, converging, plateau → stuck",
  ];
  const WEIGHTS = { title: 4, names: 3, terms: 2.5, page: 1.5, meanings: 1, code: 0.6 };
  const BY_ANOTHER_NAME = 0.85;
  const MOST_READINGS = 24;

  const phrase = (keys) => ` ${keys.join(" ")} `;
  const phraseOf = (text) => phrase(Words.keys(text));
  const tally = (items) =>
    items.reduce((counts, item) => counts.set(item, (counts.get(item) ?? 0) + 1), new Map());

  function field(text) {
    const keys = Words.keys(text);
    const characters = [...text.matchAll(/\p{Script=Han}/gu)].map(([character]) => character);
    return { length: keys.length, phrase: phrase(keys), counts: tally([...keys, ...characters]) };
  }

  const sections = SECTIONS.map((section) => ({
    ...section,
    defines: [],
    fields: Object.fromEntries(
      ["text", ...Object.keys(WEIGHTS)].map((name) => [name, field(section[name] ?? "")]),
    ),
  }));
  const usualLength =
    sections.reduce((sum, { fields }) => sum + fields.text.length, 0) / sections.length;

  // These sections repeat their chapter's words, but are not where it explains them.
  function importance({ title, address, anchor }) {
    if (/^(Exercise|Notes and references|Summary)/.test(title)) return 0.6;
    if (/\/glossary\.html#/.test(address)) return 0.5;
    if (/^docs\/|\/(reference|teaching|published-tables)\.html#/.test(address)) return 0.7;
    return anchor ? 1 : 1.1;
  }

  function strength({ fields }, key) {
    let matches = (fields.text.counts.get(key) ?? 0) / (0.5 + fields.text.length / usualLength / 2);
    for (const name in WEIGHTS) matches += fields[name].counts.has(key) ? WEIGHTS[name] : 0;
    return matches / (matches + 3);
  }

  // A function that scores a section, on one scale however many keys there are.
  function scorer(keys, among = sections) {
    const rarities = keys.map((key) => {
      const found = among.filter((section) => strength(section, key)).length;
      return Math.log(1 + among.length / (1 + found));
    });
    const total = rarities.reduce((sum, rarity) => sum + rarity, 0);
    const whole = phrase(keys);
    return (section) => {
      const { fields, defines } = section;
      let [sum, covered] = [0, 0];
      keys.forEach((key, n) => {
        const share = strength(section, key);
        sum += share * rarities[n];
        covered += share && rarities[n];
      });
      if (!sum) return 0;
      const together = ["title", "terms", "text", "code"].filter((name) =>
        fields[name].phrase.includes(whole),
      );
      const isAbout =
        fields.title.phrase === whole || defines.some(({ phrases }) => phrases.includes(whole));
      const bonus = 1 + 0.15 * together.length + 0.7 * isAbout;
      return (sum / total) * (covered / total) * bonus * importance(section);
    };
  }

  // A term goes also by its Chinese, by its initials, and by its words run together.
  function namesOf({ english, chinese }) {
    const names = english.split(/[(),]/).filter((name) => name.trim());
    const words = Words.split(names[0]);
    const initials = words.length > 2 ? [words.map((word) => word[0]).join("")] : [];
    const joined = words.length > 1 ? [words.join("")] : [];
    return [...names, ...initials, ...joined, ...chinese.split("，")];
  }

  // The glossary names a chapter. The term's home is the section there that sets it in bold.
  const terms = GLOSSARY.map((term) => {
    const names = namesOf(term);
    const phrases = names.map(phraseOf);
    const chapter = sections.filter(({ address }) => address.split("#")[0] === term.address);
    const score = scorer(Words.keys(names[0]), chapter);
    const isBold = ({ terms }) =>
      terms.split(" ; ").some((bold) => phrases.includes(phraseOf(bold)));
    const home = chapter.find(isBold) ?? chapter.reduce((a, b) => (score(b) > score(a) ? b : a));
    return { ...term, names, phrases, home };
  });
  for (const term of terms) term.home.defines.push(term);
  for (const { fields, defines } of sections) {
    fields.names = field(defines.flatMap(({ names }) => names).join(" ; "));
    fields.meanings = field(defines.map(({ meaning }) => meaning).join(" ; "));
  }

  const synonyms = [
    ...SYNONYMS.map((line) => line.split(" → ").map((side) => side.split(", ").map(phraseOf))),
    // A Chinese name leads to its term's home already, and English must not lead to Chinese pages.
    ...terms.map(({ phrases }) => [phrases.filter((name) => !Words.CHINESE.test(name))]),
  ];
  const inSynonyms = new Set(synonyms.flat(2).join("").split(" "));
  const isKnown = (word) =>
    Words.SMALL.has(word) ||
    inSynonyms.has(Words.stem(word)) ||
    sections.some((section) => strength(section, Words.stem(word)));

  let vocabulary;
  function commonestFirst() {
    vocabulary ??= [...tally(sections.flatMap(({ title, text }) => Words.split(`${title} ${text}`)))]
      .sort((a, b) => b[1] - a[1])
      .map(([word]) => word);
    return vocabulary;
  }

  function mend(query) {
    return query.replace(/\b[a-z]{3,30}\b/gi, (word) =>
      isKnown(word.toLowerCase()) ? word : Words.mend(word, commonestFirst(), isKnown),
    );
  }

  // The query as typed, with neighbouring words joined, and with other names: each with its weight.
  function readingsOf(query) {
    const readings = new Map([[phraseOf(query), 1]]);
    const words = Words.split(query);
    // "Which loss?" asks how to choose one.
    if (words[0] === "which") readings.set(phraseOf(`choose ${query}`), 1);
    // The last word may be unfinished, though some name in the code has it: "KL div".
    const last = words.at(-1) ?? "";
    const isInProse = sections.some(({ fields }) => fields.text.counts.has(Words.stem(last)));
    if (last.length > 2 && !Words.SMALL.has(last) && !isInProse) {
      const longer = commonestFirst().find((word) => word.startsWith(last)) ?? last;
      readings.set(phraseOf([...words.slice(0, -1), longer].join(" ")), 1);
    }
    words.slice(1).forEach((next, n) => {
      const joined = [...words.slice(0, n), words[n] + next, ...words.slice(n + 2)];
      if (isKnown(joined[n])) readings.set(phraseOf(joined.join(" ")), BY_ANOTHER_NAME);
    });
    // This loop also visits the readings that it adds.
    for (const [reading, weight] of readings) {
      for (const [names, others = names] of weight < BY_ANOTHER_NAME ? [] : synonyms) {
        const name = names.filter((x) => reading.includes(x)).sort((a, b) => b.length - a.length)[0];
        for (const other of name ? others.map((x) => reading.replace(name, x)) : []) {
          const isWanted = readings.size < MOST_READINGS && !readings.has(other);
          if (isWanted) readings.set(other, weight * BY_ANOTHER_NAME);
        }
      }
    }
    return [...readings].map(([reading, weight]) => [reading.trim().split(" "), weight]);
  }

  // "9.3" is a section and an exercise; "ex. 9.3", "§9.3" and "chapter 9" say which is meant.
  function byNumber(query) {
    const [, kind, number] = query.match(/^(ex|sol|ch|sec|§|)[a-z. ]*?(\d+(?:\.\d+)?)\.?$/i) ?? [];
    if (!number || (!kind && !/^\d/.test(query))) return [];
    const exercise = sections.filter(({ title }) => `${title} `.startsWith(`Exercise ${number} `));
    const section = sections.filter((section) => section.number === `${number}. `);
    return /ex|sol/i.test(kind) ? exercise : [...section, ...exercise];
  }

  // The entries of the reference that are called, say, "fit" or "lb.Huber()".
  function byName(query) {
    const name = query.replace(/^(lb|lossbook)\.|\(.*$/g, "").toLowerCase();
    const entries = sections.filter(({ anchor }) => anchor.startsWith("#lossbook."));
    return entries
      .filter(({ anchor }) => anchor.toLowerCase().endsWith(`.${name}`))
      .sort((a, b) => a.title.length - b.title.length)
      .slice(0, 1);
  }

  return (query) => {
    const [numbered, entry] = [byNumber(query), byName(query)];
    if (numbered.length) return { query, keys: [], found: numbered };
    if (!entry.length) query = mend(query);
    const readings = readingsOf(query);
    const scorers = readings.map(([keys, weight]) => [scorer(keys), weight]);
    const found = sections
      .map((section) => [section, Math.max(...scorers.map(([score, x]) => x * score(section)))])
      .filter(([section, score]) => score > 0 && !entry.includes(section))
      .sort((a, b) => b[1] - a[1])
      .map(([section]) => section);
    // A name that is also a word, or a term, comes after the section that explains it.
    found.splice(/[._(]|[a-z][A-Z]/.test(query) ? 0 : 1, 0, ...entry);
    return { query, keys: readings.flatMap(([keys]) => keys), found };
  };
})();
