// Fit formulas and tables to the column, and mark whatever must still scroll.
(() => {
  // A formula is shrunk a little, then broken into lines, and only then shrunk further.
  const SMALLEST_UNBROKEN = 0.85;
  const SMALLEST = 0.65;
  // Where a line may break, from the best place to the worst.
  const BREAKS = [
    /^(&\s*&|\\q?quad(?![a-z]))/i,
    /^(=|<|>|\\(approx|leq?|geq?|sim|propto|to|iff|implies|Longrightarrow|Rightarrow)(?![a-z]))/i,
    /^[+-]/,
  ];
  const TAB_AT_RELATION = new RegExp(`&\\s*(?=${BREAKS[1].source.slice(1)})`, "gi");
  const ROWS = /^\s*\\begin\{(split|aligned|align\*?|gathered|gather\*?)\}(.*)\\end\{\1\}\s*$/s;
  const TOKEN = /\\(?:left|right)(?![a-z])\s*(?:\\[a-z]+|\\?.)|\\\\(?:\[[^\]]*\])?|\\[a-z]+|\\?./gis;
  const OPENS = /^([{([]|\\\{|\\begin|\\lvert|\\lVert|\\left(?![a-z]).*)$/s;
  const CLOSES = /^([})\]]|\\\}|\\end|\\rvert|\\rVert|\\right(?![a-z]).*)$/s;

  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

  // Cut TeX before each match that stands outside all brackets, and follows something to print.
  function cut(tex, pattern) {
    const pieces = [""];
    let depth = 0;
    for (const { 0: token, index } of tex.matchAll(TOKEN)) {
      const isUnfinished = /(^|[=<>_^&,]|\\q?quad|\\big[lr]?|\\not)\s*$/i.test(pieces.at(-1));
      const mayBreak = !isUnfinished || (token.startsWith("\\\\") && pieces.at(-1).trim());
      const endsClause = pattern === BREAKS[0] && /,\s*$/.test(pieces.at(-1));
      if (!depth && (mayBreak || endsClause) && pattern.test(tex.slice(index))) pieces.push("");
      pieces[pieces.length - 1] += token;
      depth += OPENS.test(token) - CLOSES.test(token);
    }
    return pieces;
  }

  // Nested inline blocks: the browser breaks inside one only if it cannot have a line to itself.
  function breakable(tex, level = 0, isFirst = true) {
    const span = document.createElement("span");
    if (level === BREAKS.length) {
      const bare = cut(tex, /^&/).map((part) => part.replace(/^[&\s]+/, "")).join(" ");
      const clean = bare.replace(/^\\q?quad/, isFirst ? "\\quad" : "");
      // After {}, a leading sign is spaced as the operator that it is.
      span.textContent = `\\(\\displaystyle ${isFirst ? "" : "{}"}${clean} \\)`;
    } else {
      const pieces = cut(level ? tex : tex.replace(TAB_AT_RELATION, ""), BREAKS[level]);
      span.append(...pieces.map((piece, n) => breakable(piece, level + 1, isFirst && !n)));
    }
    return span;
  }

  function rowsOf(tex) {
    const inner = tex.replace(/^\s*\\displaystyle/, "").match(ROWS)?.[2];
    if (inner) return rowsOf(inner);
    return cut(tex, /^\\\\/).map((row) => row.replace(/^\\\\(\[[^\]]*\])?/, ""));
  }

  async function addBrokenForm(box) {
    const [item] = MathJax.startup.document.getMathItemsWithin(box);
    const lines = Object.assign(document.createElement("div"), { className: "broken-formula" });
    lines.append(...rowsOf(item.math).map((row) => breakable(row)));
    box.append(lines);
    box.classList.add("broken");
    await MathJax.typesetPromise([lines]);
    // TeX that cannot be cut in this way stays whole.
    if (lines.querySelector("mjx-merror")) lines.replaceChildren();
  }

  function shrink(box, smallest) {
    let scale = 1;
    box.style.fontSize = "";
    while (overflows(box) && scale > smallest) {
      scale = Math.max(smallest, Math.min(scale - 0.02, (scale * box.clientWidth) / box.scrollWidth));
      box.style.fontSize = `${scale}em`;
    }
    return !overflows(box);
  }

  async function fitFormula(box) {
    box.classList.remove("broken");
    if (shrink(box, SMALLEST_UNBROKEN) || !box.querySelector("mjx-container")) return;
    box.style.fontSize = "";
    if (!box.querySelector(".broken-formula")) await addBrokenForm(box);
    box.classList.toggle("broken", box.querySelector(".broken-formula").hasChildNodes());
    shrink(box, SMALLEST);
  }

  // A sentence set a word or two to the line.
  function isCramped(cell) {
    const em = parseFloat(getComputedStyle(cell).fontSize);
    return cell.clientWidth < 9 * em && cell.clientHeight > 9 * em;
  }

  // A table is set tighter. If that fails, one in the prose becomes a card for each row.
  function fitTable(box) {
    box.classList.remove("tight", "stacked");
    box.classList.toggle("tight", overflows(box));
    const headings = box.querySelectorAll("thead th");
    if (!headings.length || box.closest(".cell_output")) return;
    if (!overflows(box) && ![...box.querySelectorAll("td")].some(isCramped)) return;
    box.classList.remove("tight");
    box.classList.add("stacked");
    if (box.querySelector(".column-name")) return;
    for (const cell of box.querySelectorAll("tbody td")) {
      const name = Object.assign(document.createElement("span"), { className: "column-name" });
      name.append(...headings[cell.cellIndex].cloneNode(true).childNodes);
      cell.prepend(name);
    }
  }

  const FORMULA = "div.math";
  const TABLE = ".pst-scrollable-table-container, .output:has(table)";
  const OTHERS = "pre, p:has(.math), .output, .output div, .pst-scrollable-table-container, table";

  async function fit(box) {
    box.classList.remove("scrolls");
    if (box.matches(".math")) await fitFormula(box);
    if (box.matches("p")) {
      // The theme clips a formula in the prose that is longer than a line.
      for (const inline of box.querySelectorAll("span.math")) {
        const wasFitted = inline.style.fontSize || inline.matches(".broken");
        if (wasFitted || inline.scrollWidth > box.clientWidth - 20) await fit(inline);
      }
    }
    if (box.matches(TABLE)) fitTable(box);
    // Printed lines may wrap, unless runs of spaces set them in columns.
    if (box.matches(".output pre")) box.classList.toggle("sentences", !/ {2}/.test(box.textContent));
    const canScroll = /auto|scroll/.test(getComputedStyle(box).overflowX);
    // A glyph may overhang its box by a pixel or two.
    box.classList.toggle("scrolls", canScroll && box.scrollWidth > box.clientWidth + 3);
  }

  window.addEventListener("load", async () => {
    const article = document.querySelector(".bd-article");
    if (!article) return;
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    const widths = new Map();
    let queue = Promise.resolve();
    let waiting = 0;
    // This also sees a box appear, as when a solution is opened.
    const observer = new ResizeObserver((entries) => {
      const boxes = entries
        .map(({ target }) => target)
        .filter((box) => box.clientWidth && widths.get(box) !== box.clientWidth);
      for (const box of boxes) widths.set(box, box.clientWidth);
      article.ariaBusy = ++waiting > 0;
      queue = queue.then(async () => {
        await new Promise(requestAnimationFrame);
        for (const box of boxes) await fit(box);
        article.ariaBusy = --waiting > 0;
      });
    });
    observer.observe(article);
    for (const box of article.querySelectorAll(`${FORMULA}, ${OTHERS}`)) observer.observe(box);
  });
})();
