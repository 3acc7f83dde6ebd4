/** In Foundry, Tab selects the next token and Space pauses the game. */
const BUTTON_KEYS = new Set(["Tab", " ", "Enter"]);

/** Foundry cannot see into a shadow root, so it would take typing for hotkeys, and Backspace would delete a token. */
export function keepKeyFromFoundry(event: KeyboardEvent): void {
  const typing = (each: EventTarget) => each instanceof Element && each.matches("input, select, textarea, dialog");
  if (BUTTON_KEYS.has(event.key) || event.composedPath().some(typing)) event.stopPropagation();
}

/** The sender's question is not inside any of our windows. */
export function keepQuestionKeysFromFoundry(): void {
  document.body.addEventListener("keydown", (event) => {
    if (event.target instanceof Element && event.target.matches("d6-confirmation")) keepKeyFromFoundry(event);
  });
}
