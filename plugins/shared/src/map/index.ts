/** The map's own script. Importing this defines `d6-map`. */
import "./view.ts";
