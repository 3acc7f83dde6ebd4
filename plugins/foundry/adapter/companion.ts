/** The companion system's actors. It has no code of its own, so that the components are defined only once. */
import type { App } from "../src/app.ts";
import type { Bar } from "../src/ports.ts";
import { pointsOf } from "../src/shared.ts";
import { wordKey } from "../src/text.ts";
import { bindable, boundActors, thingOfActor } from "./bindings.ts";
import { barIn } from "./world.ts";

const TYPES = ["character", "landmate", "cover"] as const;

function schema() {
  const { NumberField, SchemaField } = foundry.data.fields;
  const points = () => new NumberField({ required: true, nullable: false, integer: true, initial: 0 });
  return { points: new SchemaField({ value: points(), max: points() }) };
}

export type PointsSchema = ReturnType<typeof schema>;

/** What this seat knows of an actor's points, which for the GM includes an NPC's. A bar whose `max` is 0 is not drawn. */
function knownBar(app: App, actor: Actor): Bar | undefined {
  const id = thingOfActor(actor);
  const { table } = app.seatingFor(id);
  if (!id || !table) return undefined;
  const thing = table.thing(id);
  const points = thing && pointsOf(thing);
  return { value: points?.left ?? 0, max: points?.most ?? 0 };
}

export function registerCompanion(app: App): void {
  /** Derived data is never stored, so each browser can show the bars that it alone may see. */
  class Points extends foundry.abstract.TypeDataModel<PointsSchema, Actor> {
    static override defineSchema = schema;

    override prepareDerivedData(): void {
      Object.assign(this.points, knownBar(app, this.parent));
    }
  }

  class Sheet extends foundry.applications.sheets.ActorSheetV2 {
    static override DEFAULT_OPTIONS = {
      classes: ["d6table-window"],
      position: { width: 620, height: 700 },
      window: {
        resizable: true,
        controls: [
          { action: "portrait", icon: "fa-solid fa-image-portrait", label: wordKey("Portrait"), ownership: "OWNER" },
        ],
      },
      actions: {
        portrait(this: Sheet) {
          app.windows.portrait(bindable(this.actor));
        },
      },
    };

    private shown?: HTMLElement & { requestUpdate?(): void };

    protected override async _renderHTML() {
      this.shown ??= app.windows.sheet(() => bindable(this.actor));
      return this.shown;
    }

    /** Foundry draws a sheet again at each change to its actor, which must not close a form that is open. */
    protected override _replaceHTML(element: HTMLElement, content: HTMLElement): void {
      if (element.parentElement === content) this.shown?.requestUpdate?.();
      else content.replaceChildren(element);
    }
  }

  // Foundry stores the choice of sheet by its class's name, which minifying would change with each release.
  Object.defineProperty(Sheet, "name", { value: "D6TableSheet" });

  for (const type of TYPES) {
    CONFIG.Actor.dataModels[type] = Points;
    CONFIG.Actor.trackableAttributes[type] = { bar: ["points"], value: [] };
  }
  foundry.applications.apps.DocumentSheetConfig.registerSheet(Actor, "d6table", Sheet, {
    label: "d6table",
    types: [...TYPES],
    makeDefault: true,
  });
}

export function redrawBars(app: App): void {
  for (const actor of boundActors()) {
    const [shown, known] = [barIn(actor.system), knownBar(app, actor) ?? barIn(actor._source.system)];
    if (shown.value === known.value && shown.max === known.max) continue;
    actor.reset();
    for (const token of actor.getActiveTokens()) token.renderFlags.set({ refreshBars: true });
  }
}
