import { t } from "../base/words.ts";
import type { MapView, Pointer, Tool } from "./tool.ts";

export class Play implements Tool {
  readonly id = "play";
  readonly label = t("Play");
  readonly icon = "M6 3v16l4.5-4 3 6 2.5-1.2-3-5.8h6z";
  readonly shortcut = "v";

  constructor(private readonly view: MapView) {}

  tap({ thing }: Pointer): void {
    this.view.selection = thing ? [thing] : [];
  }
}
