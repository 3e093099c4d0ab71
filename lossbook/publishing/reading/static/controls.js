// The switch that hides the code, and the phone's drawers.
(() => {
  const KEY = "lossbook-code";
  const classes = document.documentElement.classList;

  // If the browser forbids storage, the theme's script stops before it has set up the menus.
  try {
    localStorage.getItem(KEY);
  } catch (refusal) {
    const value = {
      getItem: () => null,
      removeItem() {},
      setItem(key) {
        // A setting may be forgotten in silence, but an answer box has to warn its reader.
        if (key.startsWith("lossbook:answer:")) throw refusal;
      },
    };
    Object.defineProperty(window, "localStorage", { value });
  }

  // Before the page is drawn, so that the code never flashes and a link lands on its section.
  classes.toggle("code-hidden", localStorage.getItem(KEY) === "hidden");

  // Keep the first prose or result on the screen where it is, while the page changes around it.
  function holdingPlace(change) {
    const header = document.querySelector(".bd-header-article").getBoundingClientRect().bottom;
    const parts = ".bd-article :is(h1, h2, h3, p:not(.answer-elsewhere), li, .cell_output)";
    const mark = [...document.querySelectorAll(parts)].find(
      (part) => part.offsetHeight && part.getBoundingClientRect().bottom > header,
    );
    const before = mark?.getBoundingClientRect().top;
    change();
    if (mark) scrollBy({ top: mark.getBoundingClientRect().top - before, behavior: "instant" });
  }

  function addCodeSwitch() {
    const button = document.createElement("button");
    button.className = "btn btn-sm code-switch";
    const label = () => (button.textContent = classes.contains("code-hidden") ? "Show code" : "Hide code");
    button.addEventListener("click", () => {
      holdingPlace(() => classes.toggle("code-hidden"));
      localStorage.setItem(KEY, classes.contains("code-hidden") ? "hidden" : "shown");
      label();
    });
    label();
    document.querySelector(".article-header-buttons").prepend(button);
  }

  function offerNeededCode(cell) {
    const button = document.createElement("button");
    button.className = "btn btn-sm show-needed-code";
    button.textContent = "Show this exercise’s code";
    button.addEventListener("click", () => button.remove());
    cell.before(button);
  }

  document.addEventListener("DOMContentLoaded", () => {
    if (document.querySelector(".bd-article .cell_input")) {
      document.body.classList.add("notebook");
      addCodeSwitch();
      document.querySelectorAll(".cell.needs-code").forEach(offerNeededCode);
    }
    for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
      drawer.addEventListener("click", ({ target }) => target.closest("a[href]") && drawer.close());
    }
  });
})();
