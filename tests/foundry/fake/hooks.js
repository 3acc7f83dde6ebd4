// client/hooks: `call` stops at a handler that returns false, which a promise is not. `callAll` never stops.
import { expect, strict } from "./strict.js";

const DOCUMENT = /^(preCreate|preUpdate|preDelete|create|update|delete)(Actor|Token|ActiveEffect|Combat|Combatant|ChatMessage|User|Macro|Scene|Wall)$/;
const OTHERS = /^(init|setup|ready|chatMessage|clientSettingChanged|dropCanvasData|dropActorSheetData|hotbarDrop|getSceneControlButtons|diceSoNiceReady|render(ChatLog|ChatMessageHTML|CombatTracker|Players|TokenHUD))$/;
const CANVAS = /^(canvas(Ready|Pan|TearDown)|controlToken|targetToken|preMoveToken|renderWallConfig)$/;
const handlers = {};

function on(name, handler) {
  expect(DOCUMENT.test(name) || CANVAS.test(name) || OTHERS.test(name), `Foundry has no hook called ${name}`);
  handlers[name] = [...(handlers[name] ?? []), handler];
}

export const Hooks = strict("Hooks", {
  on,
  once: on,
  call: (name, ...details) => (handlers[name] ?? []).every((handler) => handler(...details) !== false),
  callAll(name, ...details) {
    for (const handler of handlers[name] ?? []) handler(...details);
  },
});
