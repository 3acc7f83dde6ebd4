/** An encounter that is open backstage, made to look like a table's client so that every component can draw it. */
import { type Client, type Guards, reasonFor } from "../client/client.ts";
import type { Args, State } from "../client/messages.ts";
import { patched } from "../client/patch.ts";
import type { Op, Schema } from "../forms/schema.ts";
import type { Queries } from "../generated/schema.ts";

type Scene = Pick<State, "characters" | "landmates" | "cover" | "map" | "pins" | "modules">;

export class Backstage {
  /** The live client, but that its state is the scene's and its requests name the encounter. */
  readonly client: Client;
  private scene?: Scene;
  /** What `scene` is a view of. Which modules are on decides what pages it shows. */
  private held?: { revision: string; modules?: string[] };
  private merged?: { live: State; scene?: Scene; state: State };
  private loading = Promise.resolve();

  constructor(
    private readonly live: Client,
    private readonly schema: Schema,
    readonly encounter: string,
  ) {
    const own: Partial<Client> = {
      command: async (op, args, id?: string, guards?: Guards) => {
        const result = await live.command(op, this.addressed(op, args), id, guards);
        // It has taken, whatever becomes of the query.
        await this.refresh().catch(reasonFor);
        return result;
      },
      query: (op, args) => live.query(op, this.addressed(op, args)),
    };
    this.client = new Proxy(live, {
      get: (_, name: keyof Client) => {
        const value = name === "state" ? this.state : Object.hasOwn(own, name) ? own[name] : live[name];
        return typeof value === "function" ? value.bind(live) : value;
      },
    });
  }

  /** Resolves once the scene is as new as the live state says it is. */
  refresh(): Promise<void> {
    const load = () => this.load();
    this.loading = this.loading.then(load, load);
    return this.loading;
  }

  private async load(): Promise<void> {
    const { encounter, held, live } = this;
    const [revision, modules] = [live.state.encounters[encounter]?.revision, live.state.modules?.on];
    const since = held?.modules === modules ? held?.revision : undefined;
    if (revision === undefined || revision === since) return;
    // If this is refused, the next try asks for all of it.
    this.held = undefined;
    const answer = await live.query("encounter.view", { encounter, since });
    this.scene = patched(answer.patch ? this.scene : undefined, answer.patch ?? answer.state);
    this.held = { revision: answer.revision, modules };
    live.announce();
  }

  private get state(): State {
    const [live, scene] = [this.live.state, this.scene];
    if (this.merged?.live !== live || this.merged.scene !== scene) {
      this.merged = { live, scene, state: { ...live, combat: undefined, prompts: {}, map: undefined, ...scene } };
    }
    return this.merged.state;
  }

  /** What is about the whole table, such as undo or chat, goes to it as it is. */
  private addressed<Given extends object>(op: Op | keyof Queries, args: Given): Given {
    if (op === "preview" || op === "preview.options") {
      const tried = args as { op: Op; args?: Args };
      return { ...args, args: this.addressed(tried.op, tried.args ?? {}) };
    }
    const { commands, queries } = this.schema;
    const { backstage } = op in commands ? commands[op as Op] : queries[op as keyof Queries];
    return backstage ? { ...args, encounter: this.encounter } : args;
  }
}
