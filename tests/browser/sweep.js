// Goes through a screen's buttons from inside the page, which is many times quicker than from outside. It needs deep.js.
(() => {
  const { client } = document.querySelector("d6-door");
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const dialog = () => deep.all("dialog[open]").at(-1);
  const within = (outer, selector) => deep.all(selector, outer);
  const pressable = (button) => !button.matches(":disabled, [aria-disabled=true], [aria-pressed], [inert] *");
  const shields = () => deep.all("div").filter(({ style }) => style.position === "fixed");
  // A busy machine can take longer over two clicks than a person does, so shields stay until the sweep removes them.
  const { remove } = Element.prototype;
  HTMLDivElement.prototype.remove = () => {};
  const seen = new Set();
  let gone = new WeakSet();

  /** Rows of a list have the same buttons, and one of each will do. */
  const kindOf = (button) => `${button.getRootNode().host.localName} ${deep.nameOf(button).split(/[:\d$(]/)[0].split(" ", /^(Buy|Install|Roll|Attack|Take|Move|Sell) /.test(deep.nameOf(button)) ? 1 : 4)}`;

  function unseenButton() {
    const inMenus = deep.all("d6-menu").flatMap((menu) => [...menu.querySelectorAll("button")]);
    const buttons = [...deep.all("button"), ...inMenus].filter((each) => pressable(each) && !each.matches(".name, .value, [aria-haspopup]"));
    const button = buttons.find((each) => !seen.has(kindOf(each)) && !/^(Send|Export|Dismiss|Do not send|Begin session .*|Wrap up)$/.test(deep.nameOf(each)));
    if (button) seen.add(kindOf(button));
    return button;
  }

  function spotOf(button) {
    for (const shield of shields()) remove.call(shield);
    const menu = button.closest("d6-menu");
    menu?.scrollIntoView({ block: "center", inline: "nearest" });
    menu?.shadowRoot.querySelector("button").click();
    button.scrollIntoView({ block: "center", inline: "nearest" });
    const { left, top, width, height } = button.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  /** The button that carries on in the open dialog: a form's, or Go ahead. */
  const onward = () => dialog() && within(dialog(), "footer button.primary").find((each) => pressable(each) && !gone.has(each));

  async function closeDialogs() {
    while (dialog()) {
      dialog().close();
      await frame();
    }
    for (const button of deep.all(".refusal button")) button.click();
  }

  async function answered() {
    do await frame();
    while (client.requests.size);
  }

  window.sweep = {
    answered,

    async show(...tabs) {
      await closeDialogs();
      // A question's answer comes after every update that was on its way.
      await client.query("undo.next", {}).catch(() => {});
      await frame();
      for (const name of tabs) {
        const tab = deep.all("button[aria-pressed]").find((each) => deep.nameOf(each) === name);
        if (tab.getAttribute("aria-pressed") === "true") continue;
        tab.click();
        await frame();
        await answered();
      }
      await answered();
    },

    next() {
      gone = new WeakSet();
      const button = unseenButton();
      return button && { name: deep.nameOf(button), spot: spotOf(button) };
    },

    async onward() {
      if (dialog()) await answered();
      const button = onward();
      if (button) gone.add(button);
      return button && spotOf(button);
    },

    /** Presses each button three times, and says what each that sends anything has queued. */
    async insist() {
      const presses = [];
      for (let button = unseenButton(); button; button = unseenButton()) {
        const name = deep.nameOf(button);
        const before = client.unanswered;
        button.click();
        await frame();
        if (client.unanswered === before && onward()) {
          button = onward();
          button.click();
          await frame();
        }
        if (client.unanswered > before) {
          for (const _ of [1, 2]) button.click();
          await frame();
          presses.push({ name, queued: client.unanswered - before, busy: button.getAttribute("aria-busy") === "true" });
        }
        client.withdrawUnsent();
        await closeDialogs();
      }
      return presses;
    },
  };
})();
