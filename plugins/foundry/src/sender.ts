import type { Host } from "./ports.ts";
import { type Args, type Client, type Commands, Press, Refusal, Sender, type Sending, t } from "./shared.ts";

/** The click being handled, if it was on one of Foundry's own controls: the tracker, a HUD, a tool or a macro. */
let pressed: { press: Press; control?: HTMLElement } | undefined;

export function noticeFoundryPresses(): void {
  const notice = (event: MouseEvent) => {
    const path = event.composedPath().filter((each) => each instanceof HTMLElement);
    if (path.some(({ localName }) => localName.startsWith("d6-"))) return;
    pressed = { press: new Press(event, path), control: path.find((each) => each.matches("button, [data-action]")) };
    setTimeout(() => {
      pressed = undefined;
    });
  };
  addEventListener("click", notice, { capture: true });
}

/** The shared sender, with Foundry's own controls made to wait as ours do, and its Self roll mode kept to its word. */
export class FoundrySender extends Sender {
  constructor(
    client: Client,
    private readonly host: Host,
  ) {
    super(client);
  }

  override async send<Op extends keyof Commands>(op: Op, args: Commands[Op], how?: Sending): Promise<Args | undefined> {
    const { host } = this;
    if ("visibility" in args && args.visibility === "gm" && host.rollMode() === "self" && !host.user.isGm) {
      throw new Refusal(
        "forbidden",
        t("Nothing was rolled. The GM sees every roll at this table, so choose a roll mode other than Self."),
      );
    }
    const sent = super.send(op, args, how);
    if (!pressed) return sent;
    const { press, control } = pressed;
    control?.classList.add("d6table-waiting");
    return press.waitFor(sent).finally(() => control?.classList.remove("d6table-waiting"));
  }
}
