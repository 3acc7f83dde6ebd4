/** The rulebook's script, which `loading.ts` fetches when it is first wanted. */
import "./explanation.ts";
import "./rulebook.ts";

export { addGlossary } from "./library.ts";
