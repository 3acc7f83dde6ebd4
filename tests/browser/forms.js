// Opens, touches and sends every form from inside the page, which is far quicker than from outside.
async (character) => {
  const all = (root, selector) =>
    [...root.querySelectorAll("*")].flatMap((each) => [
      ...(each.matches(selector) ? [each] : []),
      ...(each.shadowRoot ? all(each.shadowRoot, selector) : []),
    ]);
  const [stage] = all(document, "d6-stage");
  const [sheet] = all(document, "d6-sheet");
  const { client, sender, ops } = sheet.table;
  const channel = new MessageChannel();
  const tick = () => new Promise((resolve) => Object.assign(channel.port1, { onmessage: resolve }) && channel.port2.postMessage(0));
  const until = async (holds) => {
    await tick();
    while (!holds()) await new Promise((resolve) => setTimeout(resolve, 2));
  };

  let unanswered = 0;
  const query = client.query.bind(client);
  // Every form asks for the same lists, which would use up the seat's queries.
  const modules = await query("modules", {});
  client.query = async (op, args) => {
    if (op === "modules") return modules;
    unanswered++;
    return query(op, args).finally(() => unanswered--);
  };
  const quiet = () => until(() => !unanswered).then(tick);

  const send = sender.send.bind(sender);
  let sent;
  sender.send = async (_, args) => {
    sent = args;
  };
  sender.ask = async () => false;

  const open = async (dialog) => {
    stage.dispatchEvent(new CustomEvent("d6-open", { detail: { ...dialog } }));
    await tick();
    return stage.shadowRoot.querySelector("d6-form");
  };

  /** Every form that a button opens, but once for each kind of button. */
  async function findForms() {
    const [forms, others] = [new Map(), new Map()];
    const note = (event) => {
      if (event.composedPath()[0] === stage) return;
      event.stopPropagation();
      const { heading, content } = event.detail;
      const kind = content.values.slice(1, 4).map((each) => (typeof each === "object" ? Object.keys(each) : each));
      if (content.strings[0].includes("<d6-form")) forms.set(JSON.stringify([kind, content.values[4]?.join?.()]), event.detail);
      else others.set(heading, event.detail);
    };
    addEventListener("d6-open", note, { capture: true });
    addEventListener("d6-campaign", (event) => event.stopPropagation(), { capture: true });
    const isTab = (button) => button.closest('[role="group"][aria-label="Pages of the sheet"], [role="group"][aria-label="Panels"]');
    const pressAll = (root) => {
      for (const button of all(root, "button")) if (!isTab(button) && !/Export|Copy|Close|Campaign/.test(button.textContent)) button.click();
    };
    const pressOnEachPage = async (host) => {
      await quiet();
      for (const tab of all(host.shadowRoot, "button").filter(isTab)) {
        tab.click();
        await quiet();
        pressAll(host.shadowRoot);
      }
    };
    for (const op of ops) sheet.openCommand(op, character);
    for (const each of all(document, "d6-gm-tools, d6-fight")) pressAll(each.shadowRoot);
    await pressOnEachPage(sheet);
    for (const dialog of [...others.values()].filter(({ content }) => /<d6-(sessions|links)/.test(content.strings[0]))) {
      await open(dialog);
      await quiet();
      pressAll(stage.shadowRoot.querySelector(".content"));
    }
    all(document, "button").find((each) => each.textContent.trim().startsWith("Campaign")).click();
    await tick();
    await pressOnEachPage(all(document, "d6-campaign")[0]);
    removeEventListener("d6-open", note, { capture: true });
    return [...forms.values()];
  }

  async function touchAndPutBack(form) {
    const find = (selector) => [...form.shadowRoot.querySelectorAll(selector)];
    const enter = (input, value) => {
      input.value = value;
      for (const name of ["input", "change"]) input.dispatchEvent(new Event(name, { bubbles: true }));
      return form.updateComplete;
    };
    const click = (each) => {
      each.click();
      return form.updateComplete;
    };
    for (const input of find("input:not([type=file]), select, textarea, fieldset button:not([aria-label])")) {
      if (!input.isConnected || input.disabled) continue;
      const { value, options } = input;
      const removers = () => find('button[aria-label^="Remove"]');
      const had = removers().map((each) => each.ariaLabel);
      const other = options ? [...options].find((each) => !each.selected && !each.disabled && !had.includes(`Remove ${each.text}`))?.value : "2";
      if (other === undefined) continue;
      await (input.matches("button, [type=checkbox]") ? click(input) : enter(input, other));
      const added = removers().find((each) => !had.includes(each.ariaLabel) && input.closest("fieldset")?.contains(each));
      await (added ? click(added) : input.type === "checkbox" ? click(input) : enter(input, value));
    }
  }

  /** Past the form's own checks, which would hold back one that is not filled in. */
  const held = (form) => JSON.stringify(Object.entries(form.args).sort());
  const notices = (form) => all(form.shadowRoot, "d6-notices")[0].notices;
  const submit = (form) => form.shadowRoot.querySelector("footer button").click();
  const settled = async (dialog) => {
    const form = await open(dialog);
    await until(() => form.isSettled && !unanswered);
    return form;
  };

  const report = { opened: [], changed: [], typedIds: [], texts: [], accepted: [], refused: [] };
  const ready = [];
  for (const dialog of await findForms()) {
    const form = await settled(dialog);
    const name = `${dialog.heading} (${form.op})`;
    report.opened.push(name);
    report.texts.push(...all(form.shadowRoot, "p, small, legend, label > span, option").map((each) => [name, each.textContent]));
    for (const { name: field, shape, picker } of form.fields) {
      const item = shape.items || shape;
      if (!picker && !item.enum && (item.maxLength === 64 || item.pattern?.includes("a-z"))) report.typedIds.push(`${name}: ${field}`);
    }
    const isSilent = notices(form).every(({ tone }) => tone === "warning") && !all(form.shadowRoot, "output.muted").length;
    if (isSilent) ready.push(dialog);

    const untouched = held(form);
    await touchAndPutBack(form);
    sent = undefined;
    submit(form);
    const touched = sent ? held({ args: sent }) : held(form);
    if (touched !== untouched || (isSilent && !sent)) report.changed.push([name, untouched, touched]);
  }

  // These are really sent, so each meets the table as the last one left it.
  const last = ({ content }) => /release|remove|revoke|undo/.test(content.values[1]);
  for (const dialog of ready.filter((each) => !last(each))) {
    const form = await settled(dialog);
    if (notices(form).some(({ tone }) => tone !== "warning") || all(form.shadowRoot, "output.muted").length) continue;
    let answer;
    sender.send = (...command) => (answer = send(...command));
    submit(form);
    await answer.then(
      () => report.accepted.push(form.op),
      (refusal) => report.refused.push([dialog.heading, form.op, refusal.message]),
    );
    await tick();
  }
  return report;
}
