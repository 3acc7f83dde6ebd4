// Finds things as a person would, through every shadow root, for browsers that Playwright does not drive.
(() => {
  const errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => errors.push(violatedDirective));

  function all(selector, root = document, found = []) {
    const elements = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    const matching = new Set(root.querySelectorAll(selector));
    for (let each = elements.nextNode(); each; each = elements.nextNode()) {
      if (matching.has(each) && each.getClientRects().length) found.push(each);
      if (each.shadowRoot) all(selector, each.shadowRoot, found);
    }
    return found;
  }
  const nameOf = (each) =>
    (each.getAttribute("aria-label") ?? (each.labels?.[0] ?? each).textContent).replace(/\s+/g, " ").trim();

  function topmostAt(x, y, root = document) {
    const found = root.elementFromPoint(x, y);
    return found?.shadowRoot && found.shadowRoot !== root ? topmostAt(x, y, found.shadowRoot) : found;
  }

  window.deep = {
    errors,
    all,
    nameOf,
    shows: (text) => all("p, h2, output, article, li").some((each) => each.textContent.includes(text)),

    /** Where to press the control of this name, once it is in sight, enabled and covered by nothing. It opens any menu. */
    spot(name) {
      const holds = (menu) => [...menu.children].some((each) => new RegExp(`^${name}$`).test(nameOf(each)));
      const menu = all("d6-menu").find(holds)?.shadowRoot;
      if (menu && !menu.querySelector("[open]")) menu.querySelector("button").click();
      // WebKit gives no boxes to what is in a row that it has skipped, until that row is scrolled to.
      const offers = (row) => [...row.querySelectorAll("button")].some((each) => new RegExp(`^${name}$`).test(nameOf(each)));
      all("li").find(offers)?.scrollIntoView({ block: "center", inline: "nearest" });
      for (const control of all("button, input, select").filter((each) => new RegExp(`^${name}$`).test(nameOf(each)))) {
        if (control.matches(":disabled, [aria-disabled=true]")) continue;
        control.scrollIntoView({ block: "center", inline: "nearest" });
        const { left, top, width, height } = control.getBoundingClientRect();
        // Near the top, since WebKitGTK lays a scroll bar over the lower half of a row that scrolls.
        const [x, y] = [Math.round(left + width / 2), Math.round(top + Math.min(height / 2, 3))];
        if (control.contains(topmostAt(x, y))) return { x, y };
      }
      return null;
    },
  };
})();
