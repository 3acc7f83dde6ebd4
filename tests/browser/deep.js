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
      // An answer that is on its way could move the control before the click lands.
      if (document.querySelector("d6-door").client?.requests.size || all("d6-form").some((form) => !form.isSettled)) return null;
      const holds = (menu) => [...menu.children].some((each) => new RegExp(`^${name}$`).test(nameOf(each)));
      const menu = all("d6-menu").find(holds)?.shadowRoot;
      if (menu && !menu.querySelector("[open]")) menu.querySelector("button").click();
      for (const control of all("button, input, select").filter((each) => new RegExp(`^${name}$`).test(nameOf(each)))) {
        if (control.matches(":disabled, [aria-disabled=true]")) continue;
        control.scrollIntoView({ block: "center", inline: "nearest" });
        const { left, top, width, height } = control.getBoundingClientRect();
        // Near the top left corner, since WebKitGTK lays its scroll bars over the right and the bottom of what scrolls.
        const [x, y] = [Math.round(left + Math.min(width / 2, 6)), Math.round(top + Math.min(height / 2, 3))];
        if (control.contains(topmostAt(x, y))) return { x, y };
      }
      return null;
    },
  };
})();
