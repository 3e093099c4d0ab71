// Turn the book's words, and a reader's, into keys that can be compared. Stemmer comes from Sphinx.
const Words = (() => {
  const SMALL = new Set(
    `a about an and are as at be between by can chapter could definition difference do does example
     explain explained for formula from get give gives how i if in is it its lb make makes me means
     my need not of on or s should so than that the there this to use used using versus vs we what
     when where which why with work works you 什么 为什 么是 如何 怎么`.split(/\s+/),
  );
  // Both the book and the query are respelt, so a rule need only make the two spellings meet.
  const SPELLINGS = [
    [/([iy])z(?=e|ing|ation)/g, "$1s"],
    [/(?<=...)is(?:e[drs]?|ers|ing|ations?)$/, "ise"],
    [/(?<=..)our/g, "or"],
    [/tre(s?)$/, "ter$1"],
    [/^centr(?=ed|ing)/, "center"],
    [/ll(?=ed$|ing$)/, "l"],
    [/^gray/, "grey"],
    [/^learnt$/, "learned"],
    [/^sparsity$/, "sparse"],
    [/^(?:in|un)?stab(?:le|ility)$/, "stable"],
  ];
  const CHINESE = /\p{Script=Han}/u;
  const WORD = /\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;

  const stemmer = new Stemmer();
  const stems = new Map();
  function stem(word) {
    if (!stems.has(word)) {
      const respelt = SPELLINGS.reduce((text, rule) => text.replace(...rule), word);
      stems.set(word, stemmer.stemWord(respelt));
    }
    return stems.get(word);
  }

  const split = (text) => text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
  // Chinese has no spaces, so each pair of neighbouring characters stands for a word.
  const pairs = (run) => [...run].slice(1).map((next, index) => run[index] + next);
  const inPairs = (word) => (CHINESE.test(word) && word.length > 1 ? pairs(word) : word);

  function keys(text) {
    const words = split(text).flatMap(inPairs);
    const telling = words.filter((word) => !SMALL.has(word));
    return (telling.length ? telling : words).map(stem);
  }

  // Whether `slips` letters added, dropped, changed or swapped can turn one word into the other.
  function isNear(a, b, slips) {
    if (slips < 0 || Math.abs(a.length - b.length) > slips) return false;
    if (a === b) return true;
    if (a[0] === b[0]) return isNear(a.slice(1), b.slice(1), slips);
    const steps = [[1, 0], [0, 1], [1, 1], ...(a[0] === b[1] && a[1] === b[0] ? [[2, 2]] : [])];
    return steps.some(([m, n]) => isNear(a.slice(m), b.slice(n), slips - 1));
  }

  // Read "softthreshold" as two of the known words.
  function separate(word, isKnown) {
    for (let end = word.length; end >= 3; end--) {
      if (!isKnown(word.slice(0, end))) continue;
      const rest = end === word.length ? "" : separate(word.slice(end), isKnown);
      if (rest !== undefined) return `${word.slice(0, end)} ${rest}`.trim();
    }
  }

  // What was meant by a word that the book lacks. `known` has the commonest words first.
  function mend(typed, known, isKnown) {
    const word = typed.toLowerCase();
    const parts = typed.split(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/).join(" ");
    if (parts !== typed && split(parts).every(isKnown)) return parts;
    const near = (slips) =>
      known.find((other) => other[0] === word[0] && isNear(word, other, slips));
    return (
      (word.length > 4 && near(1)) ||
      (word.length > 2 && known.find((other) => other.startsWith(word))) ||
      separate(word, isKnown) ||
      (word.length > 7 && near(2)) ||
      typed
    );
  }

  return { CHINESE, SMALL, WORD, stem, split, keys, mend };
})();
