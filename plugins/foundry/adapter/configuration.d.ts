import type { Agreed, Settled, TokenMarks } from "../src/canvas/ports.ts";
import type { Bookmark, Look, Pass, Place, Side } from "../src/ports.ts";
import type { Entry } from "../src/shared.ts";
import type { PointsSchema } from "./companion.ts";

type Points = typeof foundry.abstract.TypeDataModel<PointsSchema, foundry.abstract.Document.Any>;

interface Dice3d {
  addColorset(colorset: Record<string, string>): void;
  showForRoll(roll: Roll.Any, user: User, synchronize: boolean): Promise<boolean>;
}

declare module "fvtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }
  interface SettingConfig {
    "d6table.place": Partial<Place>;
    "d6table.bookmark": Partial<Bookmark>;
    "d6table.passes": Record<string, Pass | undefined>;
    "d6table.bar": string;
    "d6table.settled": Partial<Settled>;
  }
  interface DataModelConfig {
    Actor: { character: Points; landmate: Points; cover: Points };
  }
  interface FlagConfig {
    Token: { d6table: { thing?: string | null; look?: Look } & TokenMarks };
    Scene: { d6table: { [Key in keyof Agreed]: Agreed[Key] } };
    Wall: { d6table: { low?: boolean; from?: string } };
    Actor: { d6table: { thing?: string | null; players?: string[]; side?: Side; look?: Look } };
    Combat: { d6table: { follows?: boolean } };
    Combatant: { d6table: { thing?: string } };
    ChatMessage: { d6table: { entries?: Entry[] } };
  }
  namespace Hooks {
    interface HookConfig {
      /** The published types leave this out, as its shape changed in version 13. */
      getSceneControlButtons: (
        controls: Record<string, { tools: Record<string, foundry.applications.ui.SceneControls.Tool> }>,
      ) => void;
      /** Called since version 13, but not yet in the published types. */
      clientSettingChanged: (key: string) => void;
      /** As the types for version 14 have it. It has been called since 13. */
      preMoveToken: (token: TokenDocument, movement: TokenDocument.MovementOperation, options: object) => boolean;
      diceSoNiceReady: (dice3d: Dice3d) => void;
    }
  }
}

declare global {
  interface ReadyGame {
    dice3d?: Dice3d;
  }
}
