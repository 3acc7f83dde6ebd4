import "../../shared/src/first-screen.ts";
import "./door.ts";
import "./screen.ts";
import { restoreTheme } from "./theme.ts";

restoreTheme();
