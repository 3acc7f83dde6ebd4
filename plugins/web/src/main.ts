import "../../shared/src/index.ts";
import "./door.ts";
import "./overlay.ts";
import "./screen.ts";
import { restoreTheme } from "./theme.ts";

restoreTheme();
