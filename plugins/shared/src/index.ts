/** Importing this defines every `d6-` element, but for those that fetch their own script. */
import "./first-screen.ts";
import "./dialogs.ts";
