// client/applications/ux/drag-drop and client/applications/ui/hotbar: a drag is JSON in `text/plain`, and a hook may take it.
import { classes, create } from "./database.js";
import { Document } from "./documents.js";
import { Hooks } from "./hooks.js";
import { expect } from "./strict.js";

// common/documents/macro
class Macro extends Document {
  static fields = { name: "", type: "chat", author: null, img: "icons/svg/dice-target.svg", command: "" };
  static async create(data) {
    expect(data.name, "A macro needs a name");
    expect(data.type !== "script" || game.user.can("MACRO_SCRIPT"), "You may not make script macros");
    return (await create("Macro", null, [{ author: game.user.id, ...data }]))[0];
  }
  get isAuthor() {
    return this.author === game.user.id;
  }
  execute() {
    expect(this.type === "script", "This would be posted to chat");
    return new Function(`return (async () => { ${this.command}\n })()`)();
  }
}
classes.Macro = Macro;

export function onDrop(element, handle) {
  element.addEventListener("dragover", (event) => event.preventDefault());
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    handle(JSON.parse(event.dataTransfer.getData("text/plain")), event);
  });
}

export function acceptDrops() {
  onDrop(document.querySelector("#board"), (data, event) => {
    const point = canvas.canvasCoordinatesFromClient({ x: event.clientX, y: event.clientY });
    Hooks.call("dropCanvasData", canvas, { ...data, ...point }, event);
  });
  for (const slot of [1, 2, 3]) {
    const run = () => game.macros.get(game.user._source.hotbar[slot]).execute();
    const button = Object.assign(document.createElement("button"), { textContent: `Slot ${slot}`, onclick: run });
    document.querySelector("#hotbar").append(button);
    // The slot is read from the element's dataset, so it comes as a string.
    onDrop(button, (data) => expect(!Hooks.call("hotbarDrop", {}, data, String(slot)), `There is no ${data.type} document`));
  }
}

// client/applications/apps/file-picker. `choose` is the user's click on a file.
export class FilePicker {
  static implementation = FilePicker;
  static choose;
  constructor({ type, callback }) {
    expect(type === "image" && game.user.can("FILES_BROWSE"), "This picker would show nothing");
    this.callback = callback;
  }
  render({ force }) {
    if (force) FilePicker.choose = this.callback;
  }
}
