// The live page: all that the single file does, and then its own parts.

import "./opening.js";
import "../main.js";
import { picture } from "../canvas.js";
import { dropErasedNames } from "./erased.js";
import { wireFirstView } from "./first_view.js";
import { follow, onTakenIn } from "./following.js";
import { wirePanels } from "./panels.js";

wirePanels();
wireFirstView();
dropErasedNames();
onTakenIn(dropErasedNames);
// Loading the rest must not hold up the first picture.
picture().network.once("afterDrawing", () => setTimeout(follow));
