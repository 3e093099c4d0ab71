// Show the results for the query in the page's address.
(() => {
  const MOST_RESULTS = 30;
  const LONGEST_QUERY = 200;
  const PIECE = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+|./gu;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function matchesIn(text, keys) {
    const isMatch = (piece, index) =>
      Words.CHINESE.test(piece)
        ? keys.some((key) => text.startsWith(key, index) || text.startsWith(key, index - 1))
        : keys.includes(Words.stem(piece.toLowerCase()));
    return [...text.matchAll(PIECE)].map(({ 0: piece, index }) => [piece, isMatch(piece, index)]);
  }

  // From the section's prose or, if the words are not there, from the glossary's line about it.
  function excerpt({ text, defines }, keys) {
    const lines = defines.map((term) => `${term.english} (${term.chinese}): ${term.meaning}.`);
    const choices = [text, ...lines].map((line) => matchesIn(line, keys));
    const pieces = choices.find((choice) => choice.some(([, isMatch]) => isMatch)) ?? choices[0];
    const start = Math.max(0, pieces.findIndex(([, isMatch]) => isMatch) - 20);
    const shown = pieces
      .slice(start, start + 70)
      .map(([piece, isMatch]) => (isMatch ? element("mark", {}, piece) : piece));
    return [start ? "… " : "", ...shown, start + 70 < pieces.length ? " …" : ""];
  }

  const typed = new URLSearchParams(location.search).get("q")?.trim().slice(0, LONGEST_QUERY);
  if (!typed) return;
  for (const field of document.querySelectorAll("input[name=q]")) field.value = typed;
  const { query, keys, found } = search(typed);
  const items = found.slice(0, MOST_RESULTS).map((section) =>
    element(
      "li",
      {},
      element("a", { href: section.address }, section.number + section.title),
      element("small", {}, section.anchor ? section.page : ""),
      element("p", {}, ...excerpt(section, keys)),
    ),
  );
  const mended = query === typed ? "" : `The book does not have “${typed}”. `;
  const summary = found.length
    ? `${mended}Sections that match “${query}”, the best first:`
    : `Nothing in the book matches “${typed}”.`;
  document
    .querySelector("#search-results")
    .append(element("p", { role: "status" }, summary), element("ol", { className: "found" }, ...items));
})();
