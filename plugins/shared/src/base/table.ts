import { type Client, Refusal, reasonFor } from "../client/client.ts";
import { type SeenCharacter, SHARED, type State, type Thing } from "../client/messages.ts";
import { patched } from "../client/patch.ts";
import { thingIn } from "../client/things.ts";
import { type Op, type Schema, shapeAt } from "../forms/schema.ts";
import type { Catalog } from "../generated/schema.ts";
import { Backstage } from "../gm/backstage.ts";
import { Sender } from "./sender.ts";
import { t, title } from "./words.ts";

export type Section = keyof Catalog;
type FullCatalog = Required<Catalog>;

/** No person has anything to fill in for these. */
const FOR_PROGRAMS = new Set(["dice.contribute", "seat.grant", "seat.admit", "encounter.import", "map.import"]);
/** These are given by pointing at the map, which no form could do as well. */
const ON_THE_MAP = /^(move$|(walls?|zone|door)\.|fog\.(reveal|cover)$)/;
/** These have screens of their own. */
const OWN_SCREEN = /^(portrait|journal)\./;

const NO_SCHEMA = { commands: {}, queries: {}, records: {}, $defs: {} } as Schema;

const read = async ({ address }: Client, name: string) => (await fetch(address + name)).json();
const readInFull = (client: Client) => Promise.all([read(client, "catalog.json"), read(client, "schema.json")]);

/** A map that the table is played on, as in Foundry. */
export interface Battlemap {
  targeted(): string | undefined;
  /** With several targets, of which this is one, what makes the attack a spray at them all. */
  spray(target: string): { mode: "spray"; also: string[] } | undefined;
  metresBetween(from: string, to: string): number | undefined;
}

/** A skill or a weapon, by its id, as it is dragged off a sheet. */
export interface Shortcut {
  character: string;
  name: string;
  skill?: string;
  weapon?: string;
}

/** What a component is given: a client, with the server's catalogue and schema to read its state by. */
export class Table {
  map?: Battlemap;
  /** Set by a host with a hotbar, which makes skills and weapons draggable. */
  dragShortcut?: (event: DragEvent, shortcut: Shortcut) => void;
  readonly sender: Sender;
  /** Whether the host draws `shown`. If it does not, nothing offers to go backstage. */
  hasBackstage = false;
  /** The table itself, of which this may be a view. */
  live: Table = this;
  /** In a view of an encounter backstage, its id. */
  encounter?: string;
  /** The page of the journal that the next tap on the map pins. */
  pinning?: string;
  private backstage?: { view: Table; unwatch(): void };
  private fetching?: Promise<void>;
  private overlaid?: { house?: Catalog; catalog: FullCatalog };

  constructor(
    readonly client: Client,
    private rulebook: Catalog,
    private fetched?: Schema,
  ) {
    this.sender = new Sender(client);
  }

  static async of(client: Client): Promise<Table> {
    return new Table(client, ...(await readInFull(client)));
  }

  /** For a quick first screen: only forms need the schema, and only dialogs the catalogue's descriptions. */
  static async withoutSchema(client: Client): Promise<Table> {
    return new Table(client, await read(client, "catalog-brief.json"));
  }

  /** It has no commands until `loadSchema` is done. */
  get schema(): Schema {
    return this.live.fetched ?? NO_SCHEMA;
  }

  /** Fetches what `withoutSchema` left out, and has every component drawn again. After a failure, the next call tries again. */
  loadSchema(): Promise<void> {
    const { live } = this;
    if (live.fetched) return Promise.resolve();
    live.fetching ??= readInFull(live.client).then(
      ([rulebook, schema]) => {
        [live.rulebook, live.fetched, live.overlaid] = [rulebook, schema, undefined];
        live.client.announce();
      },
      () => {
        live.fetching = undefined;
        throw new Refusal("offline", t("That could not be fetched from the server. Try again when it is back."));
      },
    );
    return live.fetching;
  }

  /** What the screen should draw: the live table, or the encounter that the GM has opened. */
  get shown(): Table {
    return this.backstage?.view ?? this;
  }

  /** It stays open until `showLive`, or until the encounter goes on stage or is discarded, from here or elsewhere. */
  async showBackstage(encounter: string): Promise<void> {
    await this.loadSchema();
    const { client, schema } = this;
    const backstage = new Backstage(client, schema, encounter);
    await backstage.refresh();
    const view = Object.assign(new Table(backstage.client, this.rulebook), { live: this, encounter });
    const follow = () => {
      if (client.state.encounters[encounter]?.on_stage === false) backstage.refresh().catch(reasonFor);
      else this.showLive();
    };
    this.backstage?.unwatch();
    this.backstage = { view, unwatch: client.watch(follow) };
    client.announce();
  }

  showLive(): void {
    this.backstage?.unwatch();
    this.backstage = undefined;
    this.client.announce();
  }

  get state(): State {
    return this.client.state;
  }

  get isGm(): boolean {
    return this.client.role === "gm";
  }

  /** The rulebook's entries, with the table's own in place of any they share an id with. */
  get catalog(): FullCatalog {
    const house = this.state.house?.catalog;
    if (!this.overlaid || this.overlaid.house !== house) {
      const sections = Object.entries(this.rulebook).map(([name, entries]) => [
        name,
        { ...entries, ...house?.[name as Section] },
      ]);
      this.overlaid = { house, catalog: patched<FullCatalog>(undefined, Object.fromEntries(sections)) };
    }
    return this.overlaid.catalog;
  }

  get attributes(): string[] {
    const { propertyNames } = shapeAt(this.schema, this.schema.records.Character ?? {}, ["attributes"]);
    return (propertyNames?.enum ?? []).map(String);
  }

  get characters(): SeenCharacter[] {
    return Object.values(this.state.characters);
  }

  get things(): Thing[] {
    const { characters, landmates, cover } = this.state;
    return [characters, landmates, cover].flatMap((each) => Object.values<Thing>(each));
  }

  thing(id?: string): Thing | undefined {
    return thingIn(this.state, id);
  }

  /** Whether this seat acts for it. The server has the last word; this only decides what to offer. */
  commands(thing?: Thing): boolean {
    if (!thing) return false;
    const mine = (each?: Thing) => each?.owners?.includes(this.client.seat) ?? false;
    return this.isGm || mine(thing) || mine(this.thing(thing.pilot));
  }

  /** Whether a campaign module is on, or with none named, any. */
  isOn(module = SHARED): boolean {
    const { on = [] } = this.state.modules ?? {};
    return module === SHARED ? on.length > 0 : on.includes(module);
  }

  /** The ids of whatever this seat knows to be waiting for the GM's approval. */
  get petitions(): string[] {
    return this.isOn() ? Object.keys(this.state.modules?.petitions ?? {}) : [];
  }

  /** The commands worth offering to this seat. */
  get ops(): Op[] {
    return Object.entries(this.schema.commands)
      .filter(([, { who, module }]) => (this.isGm || who !== "gm") && (!module || this.isOn(module)))
      .flatMap(([op]) => (FOR_PROGRAMS.has(op) || ON_THE_MAP.test(op) || OWN_SCREEN.test(op) ? [] : (op as Op)));
  }

  listedName(section: Section, id: string): string {
    return this.catalog[section][id]?.name || title(id);
  }

  /** A character's gear includes their ammunition. */
  gearName(id: string): string {
    return this.listedName(id in this.catalog.ammunition ? "ammunition" : "gear", id);
  }
}
